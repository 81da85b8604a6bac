/* The system's clocks, in the units that natives use. */
#pragma once

#include "runtime/thread.h"

#include <time.h>

enum { NS_PER_MS = 1000 * 1000, NS_PER_SECOND = 1000 * NS_PER_MS };

/* -1 if there is no such clock, as for a thread that has ended. */
static inline int64_t clock_read_ns(clockid_t clock) {
    struct timespec time;
    return clock_gettime(clock, &time) == 0 ? time.tv_sec * NS_PER_SECOND + time.tv_nsec : -1;
}

/* `duration_ms` is not negative. One too long to count is FOREVER. */
static inline int64_t duration_ns_of_ms(int64_t duration_ms) {
    return duration_ms < FOREVER / NS_PER_MS ? duration_ms * NS_PER_MS : FOREVER;
}
