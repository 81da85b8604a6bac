#include "runtime/contention.h"

#include "runtime/futex.h"
#include "runtime/object.h"

enum { NANOSECONDS_PER_MILLISECOND = 1000000 };

typedef struct {
    int64_t thread_id; /* a lock_id is used again when its thread has ended */
    int64_t started_ns, last_change_ns, blocked_ns, waited_ns;
} Account;

static SPARSE Account accounts[UINT16_MAX + 1]; /* by lock_id */
static int64_t started_ns;                      /* 0 while nothing is measured */

void contention_measure(Thread *self, bool is_wanted) {
    world_stop(self);
    if (is_wanted != contention_is_measured()) started_ns = is_wanted ? monotonic_now_ns() : 0;
    world_resume(self);
}

bool contention_is_measured(void) {
    return started_ns != 0;
}

/* Charges the time since the last change to the status that the thread has had. */
static const Account *settle(const Thread *thread) {
    const Object *peer = ref_decode_nonnull(thread->peer);
    int64_t id = OBJECT_FIELD(int64_t, peer, FIELD_THREAD_ID), now_ns = monotonic_now_ns();
    Account *account = &accounts[thread->lock_id];
    if (account->thread_id != id || account->started_ns != started_ns) {
        *account = (Account){.thread_id = id, .started_ns = started_ns, .last_change_ns = started_ns};
    }
    int32_t status = OBJECT_FIELD(int32_t, peer, FIELD_THREAD_STATUS);
    if (status == JAVA_THREAD_BLOCKED) account->blocked_ns += now_ns - account->last_change_ns;
    if (status & JAVA_THREAD_ANY_WAIT) account->waited_ns += now_ns - account->last_change_ns;
    account->last_change_ns = now_ns;
    return account;
}

void contention_note_change(const Thread *thread) {
    if (contention_is_measured()) settle(thread);
}

ContentionTimes contention_times(const Thread *thread) {
    if (!contention_is_measured()) return (ContentionTimes){-1, -1};
    const Account *account = settle(thread);
    return (ContentionTimes){account->blocked_ns / NANOSECONDS_PER_MILLISECOND,
                             account->waited_ns / NANOSECONDS_PER_MILLISECOND};
}
