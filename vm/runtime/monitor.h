/* Object locks and identity hashes, which share the lock word.
 *
 *   | 00 | recursions: 14 | owner's lock_id: 16 |   thin; all zero when unlocked
 *   | 01 | monitor index: 30                    |   fat: contended, waited on, or both locked and hashed
 *   | 1  identity hash: 31                      |   unlocked
 *
 * Every change is a compare-and-swap, so any thread may inflate a lock that another holds. Idle monitors are deflated
 * before each collection. */
#pragma once

#include "gc/embedder.h"
#include "runtime/thread.h"

#define LOCK_WORD_FAT 0x40000000U
enum { LOCK_RECURSION_SHIFT = 16, LOCK_ONE_RECURSION = 1 << LOCK_RECURSION_SHIFT };

/* For a lock that is recursive or fat. These return false where they would have to wait, wake, inflate or throw. They
 * leave the vector registers alone, so a stub need not save those. */
bool monitor_enter_at_once(const Thread *self, Object *object);
bool monitor_exit_at_once(const Thread *self, Object *object);

void monitor_enter_slowly(Thread *self, Object *object);
MUST_CHECK bool monitor_exit_slowly(Thread *self, Object *object);

/* It looks first, since a swap that fails costs as much as one that works. */
static inline bool lock_word_swap(Object *object, uint32_t expected, uint32_t desired) {
    return __atomic_load_n(&object->lock_word, __ATOMIC_RELAXED) == expected &&
           __atomic_compare_exchange_n(&object->lock_word, &expected, desired, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

static inline bool monitor_try_enter_thin(const Thread *self, Object *object) {
    return lock_word_swap(object, 0, self->lock_id);
}

static inline bool monitor_try_exit_thin(const Thread *self, Object *object) {
    return lock_word_swap(object, self->lock_id, 0);
}

/* May collect. */
static inline void monitor_enter(Thread *self, Object *object) {
    if (!monitor_try_enter_thin(self, object)) monitor_enter_slowly(self, object);
}

/* These three throw IllegalMonitorStateException unless the thread holds the lock, and collect only in throwing. */
static inline MUST_CHECK bool monitor_exit(Thread *self, Object *object) {
    return monitor_try_exit_thin(self, object) || monitor_exit_slowly(self, object);
}
MUST_CHECK bool monitor_notify(Thread *self, Object *object, bool all);
/* Also throws InterruptedException. May collect. */
MUST_CHECK bool monitor_wait(Thread *self, Object *object, int64_t duration_ns);

bool monitor_is_held(const Thread *self, const Object *object);
/* The lock_id of the thread that holds it, or 0. */
uint32_t monitor_owner(const Object *object);
Object *monitor_object(const Monitor *monitor);
/* Never collects. */
int32_t object_identity_hash(Thread *self, Object *object);

/* The world is stopped for these. */
void monitors_deflate_idle(void);
void monitors_visit(RootVisitor *visit, void *context);
