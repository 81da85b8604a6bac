/* The compiler's thread is known to the collector but has no java.lang.Thread, so Java cannot see it and nothing waits
 * for it at exit. It ends when it has been idle for a moment, and gives its memory back. */
#include "jit/queue.h"

#include "base/memory.h"
#include "jit/compile.h"
#include "runtime/futex.h"
#include "runtime/loader.h"
#include "runtime/profile_file.h"
#include "runtime/thread_internal.h"

#include <pthread.h>

enum {
    HEAT_HALF_LIFE_LOG2 = 12, /* in samples */
    IDLE_NS = 200 * 1000 * 1000,
    /* Beyond this, the compiler uses no more processor time than the app itself has. */
    FREE_PROCESSOR_NS = 10 * 1000 * 1000,
    THRIFT_PAUSE_NS = 5 * 1000 * 1000,
};

QueueOptions queue_options;

/* Under the runtime lock */
static VECTOR(Target *) waiting;
static bool has_thread, is_asleep, is_draining;

static uint32_t wakeups; /* futex */
static uint32_t epoch;
static int64_t ended_threads_ns;

/* Order */

static uint32_t heat_now(const Target *target) {
    uint32_t age = epoch - target->heat_epoch;
    return age < 32 ? target->heat >> age : 0;
}

void queue_add_heat(Target *target, uint32_t clock) {
    if (epoch != clock >> HEAT_HALF_LIFE_LOG2) epoch = clock >> HEAT_HALF_LIFE_LOG2;
    target->heat = heat_now(target) + 1;
    target->heat_epoch = epoch;
}

void queue_add(Target *target) {
    VECTOR_PUSH(&waiting, target);
}

void queue_remove(const Target *target) {
    VECTOR_FOR_EACH (entry, &waiting) {
        if (*entry == target) *entry = waiting.items[--waiting.count];
    }
}

static Target *take_hottest(void) {
    RUNTIME_LOCK_SCOPE();
    Target *hottest = NULL;
    VECTOR_FOR_EACH (entry, &waiting) {
        if (!hottest || heat_now(*entry) > heat_now(hottest)) hottest = *entry;
    }
    if (!hottest) return NULL;
    queue_remove(hottest);
    hottest->state = TARGET_COMPILING;
    return hottest;
}

/* The thread */

static int64_t processor_time_ns(clockid_t clock) {
    struct timespec used;
    clock_gettime(clock, &used);
    return used.tv_sec * NANOSECONDS_PER_SECOND + used.tv_nsec;
}

static bool may_compile(void) {
    int64_t own_ns = ended_threads_ns + processor_time_ns(CLOCK_THREAD_CPUTIME_ID);
    return queue_options.is_unsparing || own_ns < FREE_PROCESSOR_NS ||
           2 * own_ns < FREE_PROCESSOR_NS + processor_time_ns(CLOCK_PROCESS_CPUTIME_ID);
}

/* Returns when there is more work, or at the deadline. */
static void await_work(Thread *self, int64_t deadline_ns) {
    runtime_lock();
    uint32_t seen = wakeups;
    bool sleeps = is_asleep = !waiting.count && !is_draining;
    runtime_unlock();
    if (sleeps) thread_wait_on(self, &wakeups, seen, deadline_ns);
}

static void work_until_idle(Thread *self) {
    for (int64_t deadline_ns = deadline_after(IDLE_NS); monotonic_now_ns() < deadline_ns;) {
        if (!may_compile()) {
            thread_wait_on(self, &wakeups, wakeups, deadline_after(THRIFT_PAUSE_NS));
            continue;
        }
        Target *target = take_hottest();
        if (target) {
            queue_options.compile(self, target, true);
            deadline_ns = deadline_after(IDLE_NS);
            thread_poll(self);
        } else if (__atomic_load_n(&is_draining, __ATOMIC_RELAXED)) {
            return;
        } else {
            await_work(self, deadline_ns);
        }
    }
}

/* What is queued meanwhile starts another thread, at its next sample. */
static void *run(void *record) {
    Thread *self = record;
    pthread_setname_np(pthread_self(), "Compiler");
    self->native_id = gettid();
    thread_enter_vm(self);
    work_until_idle(self);
    thread_leave_vm(self);
    world_lock(NULL);
    world_remove_thread(self);
    world_unlock();
    ended_threads_ns += processor_time_ns(CLOCK_THREAD_CPUTIME_ID);
    runtime_lock();
    has_thread = is_asleep = false;
    runtime_unlock();
    if (profile_on_idle) profile_on_idle();
    memory_release_unused();
    return NULL;
}

static bool start_thread(Thread *self) {
    world_lock(self);
    bool is_started = world_start_own_thread(run, COMPILER_STACK_BYTES);
    world_unlock();
    return is_started;
}

/* Returns false if the system refuses a thread. */
static bool rouse_thread(Thread *self) {
    if (__atomic_load_n(&has_thread, __ATOMIC_RELAXED) && !__atomic_load_n(&is_asleep, __ATOMIC_RELAXED)) return true;
    runtime_lock();
    bool had_thread = has_thread, was_asleep = is_asleep;
    has_thread = true;
    is_asleep = false;
    runtime_unlock();
    if (was_asleep) futex_announce(&wakeups);
    if (had_thread || start_thread(self)) return true;
    RUNTIME_LOCK_SCOPE();
    has_thread = false;
    return false;
}

void queue_serve(Thread *self) {
    if (!queue_options.is_in_foreground && rouse_thread(self)) return;
    for (Target *target; (target = take_hottest()) != NULL;) queue_options.compile(self, target, false);
}

static void set_draining(bool drains) {
    RUNTIME_LOCK_SCOPE();
    __atomic_store_n(&is_draining, drains, __ATOMIC_RELAXED);
}

void queue_drain(Thread *self) {
    set_draining(true);
    futex_announce(&wakeups);
    for (Target *target; (target = take_hottest()) != NULL;) queue_options.compile(self, target, false);
    while (__atomic_load_n(&has_thread, __ATOMIC_ACQUIRE))
        thread_wait_on(self, &wakeups, wakeups, deadline_after(THRIFT_PAUSE_NS));
    set_draining(false);
    ended_threads_ns = 0; /* a fork's clock starts again */
}
