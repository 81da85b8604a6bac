/* Looks through an app's preloaded heap for what its children could not share, and names the field that holds it. */
#pragma once

#include "libcore/app_zygote/open_files.h"
#include "runtime/thread.h"

/* Fails on a running thread, a file that may not stay open, or a random generator that is not the JDK's own. Otherwise
 * gives the JDK's own, as an Object[], for each child to seed. May collect. */
MUST_CHECK bool audit_heap(Thread *self, OpenFiles *files, Handle generators, Error *error);
