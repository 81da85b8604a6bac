/* A thread of the VM. While it is runnable it may touch the heap, and a collection waits for it to reach a safepoint.
 * Before anything that can block, it leaves that state. Records are reused, never freed, so waking a thread that has
 * just ended is harmless. Every function that takes `self` needs it runnable, unless it says otherwise. */
#pragma once

#include "base/error.h"
#include "gc/heap.h"
#include "runtime/handle.h"

typedef struct Monitor Monitor;
typedef struct PendingDefinition PendingDefinition;

enum { ARGUMENT_WORD_LIMIT = 256 }; /* 255, and an appendix from linking */

/* Bits of Thread.status. */
enum {
    THREAD_RUNNABLE = 1,
    THREAD_MUST_STOP = 2,
    THREAD_MUST_THROW = 4, /* see runtime/intrusion.h */
    THREAD_IS_SUSPENDED = 8,
};

/* Values of java.lang.Thread.threadStatus. */
typedef enum {
    JAVA_THREAD_RUNNABLE = 0x5,
    JAVA_THREAD_TERMINATED = 0x2,
    JAVA_THREAD_BLOCKED = 0x401,
    JAVA_THREAD_SLEEPING = 0xe1,
    JAVA_THREAD_WAITING = 0x191,
    JAVA_THREAD_WAITING_TIMED = 0x1a1,
    JAVA_THREAD_PARKED = 0x291,
    JAVA_THREAD_PARKED_TIMED = 0x2a1,
} JavaThreadStatus;

/* Stack in which the interpreter places frames, downwards from `end`. */
typedef struct {
    uintptr_t start, end;
} FrameChunk;

struct Thread {
    const void *jni_functions; /* first, so that a Thread * is the thread's JNIEnv *; vm/jni sets it */
    uint32_t status;           /* atomic */
    uint32_t lock_id;          /* names it in lock words; never 0 */
    AllocationBuffer allocation;
    Frame *top_frame;
    uintptr_t stack_limit; /* Java calls stop here; C code has a reserve below it */
    uintptr_t entry_limit; /* compiled prologues test this: stack_limit, or all ones if it must stop or throw */
    int32_t ticks;         /* counts down as code runs; below 0, the running method is sampled */
    Value slow_values[3];  /* see compiled_calls.def */
    Ref exception;         /* pending, or 0 */
    Ref sent_exception;    /* by Thread.stop, and not thrown yet */
    Ref peer;              /* its java.lang.Thread */
    HandleStack handles;
    FrameChunk spare_chunk; /* what an interpreted caller of compiled code is not using, or none */

    uint32_t park_permit; /* futex */
    uint32_t wakeups;     /* futex: counts notifications and interrupts */
    bool is_notified;
    bool is_daemon;
    bool is_ending;
    bool is_apps_own;                     /* started in the main thread group or below it */
    Thread *next_waiter;                  /* in a monitor's wait set */
    Monitor *awaited;                     /* the monitor that it is entering or waiting on, or NULL */
    uint32_t hash_state;                  /* of the identity-hash generator */
    int32_t native_id;                    /* the kernel's */
    uint32_t critical_depth;              /* open JNI critical regions */
    void *jni_locals;                     /* vm/jni's own state for this thread */
    uint64_t blocked_count, waited_count; /* how often it has entered those states */
    PendingDefinition *pending_definitions;
    Thread *next; /* among the live threads, or the spare records */
    HandleBlock first_handles;
    uint32_t call_words[ARGUMENT_WORD_LIMIT]; /* the interpreter's scratch; never held across a safepoint */
};

static inline Handle handle_new(Thread *self, const Object *object) {
    return handle_stack_push(&self->handles, object);
}

/* Since it started. The thread is the calling one, or stopped. */
static inline uint64_t thread_allocated_bytes(const Thread *thread) {
    return thread->allocation.allocated_bytes - (uint64_t)(thread->allocation.end - thread->allocation.next);
}

/* NULL on a thread that the VM does not know. */
Thread *thread_current(void);

/* Safepoints */

/* Lets collections run without this thread, which must not touch the heap until thread_enter_vm. */
void thread_leave_vm(Thread *self);
/* Waits out a collection. Raw object pointers from before thread_leave_vm are stale. Keeps errno. */
void thread_enter_vm(Thread *self);

static inline bool thread_must_stop(const Thread *self) {
    return __atomic_load_n(&self->status, __ATOMIC_RELAXED) & THREAD_MUST_STOP;
}

/* May collect. */
static inline void thread_poll(Thread *self) {
    if (UNLIKELY(thread_must_stop(self))) {
        thread_leave_vm(self);
        thread_enter_vm(self);
    }
}

/* Sets entry_limit, which a request to stop leaves raised, back to what it should be. */
void thread_renew_entry_limit(Thread *self);

/* Returns when every other thread is out of the VM. May collect first, when another thread got there before.
 * Until world_resume, the caller may read any thread's stack but must not allocate an object or run Java. */
void world_stop(Thread *self);
void world_resume(Thread *self);
/* The live threads, linked by `next`. The world is stopped. */
Thread *world_threads(void);

/* Life cycle */

/* Makes the calling native thread a runnable VM thread, with no peer yet. Fails when there are too many threads. */
MUST_CHECK Thread *thread_attach(Error *error);
/* Tells an attached thread how far down its stack goes, when that is not what pthread_getattr_np would say. */
void thread_set_stack(Thread *self, uintptr_t lowest_address);
/* Works that out again, after thread_set_default_stack_bytes. */
void thread_find_stack(Thread *self);
/* Makes `peer` this thread's live java.lang.Thread. */
void thread_bind_peer(Thread *self, Object *peer);
/* Gives an attached thread a new peer. `name` and `group` may hold null. May collect. */
MUST_CHECK bool thread_create_peer(Thread *self, Handle name, Handle group, bool is_daemon);
/* The same for a daemon of the VM's own, in the system group. */
MUST_CHECK bool thread_create_system_peer(Thread *self, const char *name);
/* Dispatches a pending exception as uncaught, runs Thread.exit, wakes joiners, and gives up the record. */
void thread_detach(Thread *self);
/* Thread.start0. Throws OutOfMemoryError when the system refuses. May collect. */
MUST_CHECK bool thread_start(Thread *self, Handle peer);
/* The running thread behind a java.lang.Thread, or NULL. */
Thread *thread_of_peer(const Object *peer);
/* Waits until no thread but `self` is a non-daemon. May collect. */
void thread_await_non_daemons(Thread *self);
/* The stack size for new threads that ask for none. */
void thread_set_default_stack_bytes(size_t size_bytes);
/* The stack that a thread needs for `java_bytes` of Java frames. */
size_t thread_stack_bytes_for(size_t java_bytes);
/* In the child of a fork, whose parent had this one thread: renews its identity and its hash generator. */
void thread_after_fork(Thread *self);

/* Of the threads that have a peer. */
typedef struct {
    int64_t started;
    int32_t live, daemons, peak;
    uint64_t ended_allocated_bytes; /* by all the threads that have ended */
} ThreadCounts;

ThreadCounts thread_counts(void);
void thread_reset_peak_count(void);

/* The class library's reference daemons are not started until a collection first has work for them, so that a
 * booted VM has one thread and can fork. While this is on, starting a thread only records it. */
void thread_hold_back_starts(bool hold);
/* For a VM that runs an app's code and will still fork: the recorded threads stay as they are, and any other that
 * `is_daemon` picks is recorded too. NULL ends that. */
void thread_hold_back_daemons(bool (*is_daemon)(const Object *peer));
/* Really starts the recorded threads, if any are left. May collect. */
void thread_start_held_back(Thread *self);

/* Blocking. All of these may collect. Times are in nanoseconds, and FOREVER is no time limit. */

#define FOREVER INT64_MAX

/* Throws InterruptedException. */
MUST_CHECK bool thread_sleep(Thread *self, int64_t duration_ns);
void thread_park(Thread *self, int64_t duration_ns);
void thread_unpark(Thread *target);
/* Wakes the target from sleep, wait or park. Java code has already set its `interrupted` field. */
void thread_interrupt(Thread *target);
