#include "runtime/collector_thread.h"

#include "runtime/futex.h"
#include "runtime/thread_internal.h"

#include <pthread.h>

/* An app is idle while it uses less than one part in this many of a processor. */
enum { IDLE_SHARE = 50 };

/* These change only while the world is stopped, or on the thread itself while it is runnable. */
static bool is_allowed, is_started;
static bool is_watching; /* the app has collected since the heap was last trimmed */
static uint32_t wakeups; /* futex */

static int64_t process_time_ns(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * NANOSECONDS_PER_SECOND + used.tv_nsec;
}

static void try_to_finish(CollectionCause cause) {
    (void)cause;
    heap_try_to_finish_marking();
}

static void supply_pages(Thread *self) {
    for (PageRun pages; (pages = heap_next_pages_to_supply()).size_bytes;) {
        thread_leave_vm(self);
        heap_supply_pages(pages);
        thread_enter_vm(self);
    }
}

static void mark(Thread *self) {
    for (supply_pages(self); heap_is_marking(); supply_pages(self)) {
        if (!heap_mark_a_while()) collect_with(self, try_to_finish, CAUSE_BACKGROUND);
        thread_poll(self);
    }
}

/* Returns true if the app was idle for the whole of the delay. */
static bool await_work(Thread *self) {
    uint32_t seen = wakeups;
    int64_t delay_ns = is_watching ? (int64_t)heap_idle_delay_nanoseconds() : 0;
    is_watching = delay_ns > 0;
    int64_t deadline_ns = is_watching ? deadline_after(delay_ns) : FOREVER, used_ns = process_time_ns();
    thread_wait_on(self, &wakeups, seen, deadline_ns);
    return monotonic_now_ns() >= deadline_ns && process_time_ns() - used_ns < delay_ns / IDLE_SHARE;
}

static void *run(void *record) {
    Thread *self = record;
    pthread_setname_np(pthread_self(), "HeapTaskDaemon");
    self->native_id = gettid();
    thread_enter_vm(self);
    for (;;) {
        mark(self);
        if (!await_work(self) || heap_is_marking()) continue;
        collect_with(self, heap_collect_partially, CAUSE_IDLE);
        mark(self);
        is_watching = false;
    }
    return NULL;
}

void collector_thread_allow(void) {
    is_allowed = true;
}

void collector_thread_notify(void) {
    bool has_work = heap_is_marking() || heap_wants_pages();
    if (!is_allowed || (!has_work && (is_watching || !heap_idle_delay_nanoseconds()))) return;
    /* If the system refuses, the app's own pauses do the marking, and the next collection tries again. */
    if (!is_started) is_started = world_start_own_thread(run, thread_stack_bytes_for(64 * KIB));
    is_watching = is_started;
    futex_announce(&wakeups);
}
