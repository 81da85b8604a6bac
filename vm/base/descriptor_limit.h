/* How many files this process may have open. */
#pragma once

#include <sys/resource.h>

/* Raises the soft limit to the hard one, if it can. */
static inline void descriptor_limit_raise(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}
