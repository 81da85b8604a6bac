/* Forking, for a template or an app's own zygote. The process has one thread. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Once, before the process is confined. It holds for its children too. */
MUST_CHECK bool forking_prepare(Error *error);
/* Just before the first fork. */
void forking_settle_malloc(void);
/* The new process is the supervisor's child, so the supervisor sees its end, and it outlives this one. */
pid_t forking_make_sibling(void);
/* The same for a template, whose child also leads a new session. */
pid_t forking_make_leader(void);
/* Uses up the free chunks, so that a child's allocations lie together on fresh pages, and copy none of these. */
void forking_fill_malloc_gaps(void);
