/* Waiting on a word of memory, which is what all blocking in the VM comes down to. */
#pragma once

#include "runtime/thread.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS_PER_SECOND = 1000000000 };

static inline int64_t monotonic_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

static inline int64_t deadline_after(int64_t duration_ns) {
    int64_t deadline_ns = FOREVER;
    if (duration_ns == FOREVER || __builtin_add_overflow(monotonic_now_ns(), duration_ns, &deadline_ns)) return FOREVER;
    return deadline_ns;
}

/* Sleeps while `*word` is `expected`, at most until the deadline. It may return for no reason. */
static inline void futex_wait(uint32_t *word, uint32_t expected, int64_t deadline_ns) {
    struct timespec deadline = {deadline_ns / NANOSECONDS_PER_SECOND, deadline_ns % NANOSECONDS_PER_SECOND};
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline_ns == FOREVER ? NULL : &deadline, NULL,
            FUTEX_BITSET_MATCH_ANY);
}

static inline void futex_wake(uint32_t *word, int count) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, count);
}

/* For a word that counts events: its waiters read it, test their condition, and then wait for it to change. */
static inline void futex_announce(uint32_t *events) {
    __atomic_fetch_add(events, 1, __ATOMIC_SEQ_CST);
    futex_wake(events, INT_MAX);
}

/* futex_wait, out of the VM. May collect. */
static inline void thread_wait_on(Thread *self, uint32_t *word, uint32_t expected, int64_t deadline_ns) {
    thread_leave_vm(self);
    futex_wait(word, expected, deadline_ns);
    thread_enter_vm(self);
}
