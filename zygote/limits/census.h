/* Which processes belong to which session. An app's programs stay in its session, even as orphans, but the kernel has
 * no list of a session's members: so all of /proc is listed, seldom, and once for all apps. */
#pragma once

#include "base/vector.h"

#include <sys/types.h>

typedef VECTOR(pid_t) Pids;

typedef struct {
    pid_t pid, session;
} CensusEntry;

/* A zeroed one is ready for use. */
typedef struct {
    VECTOR(CensusEntry) entries; /* by rising pid, without the sessions' leaders */
    long newest_pid;
    int64_t taken_us, cost_us;
} Census;

/* Appends the session's processes but for its leader, by rising pid. Unless `must_be_fresh`, one that is only a few
 * milliseconds old may be missing. */
void census_list(Census *census, pid_t session, bool must_be_fresh, Pids *members);
