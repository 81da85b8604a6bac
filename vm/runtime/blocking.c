/* Sleeping, parking and interrupting. */
#include "runtime/contention.h"
#include "runtime/exception.h"
#include "runtime/futex.h"
#include "runtime/intrusion.h"
#include "runtime/object.h"
#include "runtime/thread_internal.h"

/* Values of Thread.park_permit. */
enum { NO_PERMIT, PERMIT, PARKED };

void thread_set_java_status(Thread *self, JavaThreadStatus status) {
    if (!self->peer) return;
    contention_note_change(self);
    self->blocked_count += status == JAVA_THREAD_BLOCKED;
    self->waited_count += (status & JAVA_THREAD_ANY_WAIT) != 0;
    __atomic_store_n(&OBJECT_FIELD(int32_t, ref_decode(self->peer), FIELD_THREAD_STATUS), status, __ATOMIC_RELEASE);
}

static bool *interrupt_flag(const Thread *self) {
    return &OBJECT_FIELD(bool, ref_decode(self->peer), FIELD_THREAD_INTERRUPTED);
}

static bool is_interrupted(const Thread *self) {
    return self->peer && __atomic_load_n(interrupt_flag(self), __ATOMIC_SEQ_CST);
}

bool thread_check_interrupt(Thread *self, const char *message) {
    if (!is_interrupted(self)) return intrusion_check(self);
    __atomic_store_n(interrupt_flag(self), false, __ATOMIC_SEQ_CST);
    return intrusion_check(self) && throw_class(self, known_class(CLASS_INTERRUPTED_EXCEPTION), message);
}

void thread_await_notification(Thread *self, int64_t duration_ns) {
    int64_t deadline_ns = deadline_after(duration_ns);
    for (;;) {
        uint32_t seen = __atomic_load_n(&self->wakeups, __ATOMIC_SEQ_CST);
        if (__atomic_load_n(&self->is_notified, __ATOMIC_SEQ_CST) || is_interrupted(self)) return;
        if (deadline_ns != FOREVER && monotonic_now_ns() >= deadline_ns) return;
        thread_wait_on(self, &self->wakeups, seen, deadline_ns);
    }
}

void thread_notify(Thread *target) {
    __atomic_store_n(&target->is_notified, true, __ATOMIC_SEQ_CST);
    futex_announce(&target->wakeups);
}

bool thread_sleep(Thread *self, int64_t duration_ns) {
    thread_set_java_status(self, JAVA_THREAD_SLEEPING);
    thread_await_notification(self, duration_ns);
    thread_set_java_status(self, JAVA_THREAD_RUNNABLE);
    return thread_check_interrupt(self, "sleep interrupted");
}

void thread_park(Thread *self, int64_t duration_ns) {
    if (__atomic_exchange_n(&self->park_permit, PARKED, __ATOMIC_SEQ_CST) != PERMIT && duration_ns > 0 &&
        !is_interrupted(self)) {
        int64_t deadline_ns = deadline_after(duration_ns);
        thread_set_java_status(self, duration_ns == FOREVER ? JAVA_THREAD_PARKED : JAVA_THREAD_PARKED_TIMED);
        /* A signal must not end a timed park early: some callers take its return for the time being up. */
        do {
            thread_wait_on(self, &self->park_permit, PARKED, deadline_ns);
        } while (__atomic_load_n(&self->park_permit, __ATOMIC_SEQ_CST) == PARKED && monotonic_now_ns() < deadline_ns);
        thread_set_java_status(self, JAVA_THREAD_RUNNABLE);
    }
    __atomic_store_n(&self->park_permit, NO_PERMIT, __ATOMIC_SEQ_CST);
}

void thread_unpark(Thread *target) {
    if (__atomic_exchange_n(&target->park_permit, PERMIT, __ATOMIC_SEQ_CST) == PARKED) {
        futex_wake(&target->park_permit, 1);
    }
}

void thread_interrupt(Thread *target) {
    futex_announce(&target->wakeups);
    thread_unpark(target);
}
