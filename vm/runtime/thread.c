/* A thread's life: attaching, starting and ending, in step with its java.lang.Thread. */
#include "runtime/exception.h"
#include "runtime/futex.h"
#include "runtime/intrusion.h"
#include "runtime/invoke.h"
#include "runtime/monitor.h"
#include "runtime/object.h"
#include "runtime/string.h"
#include "runtime/thread_internal.h"
#include "runtime/thread_stacks.h"
#include "runtime/upcalls.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/resource.h>

enum { NORMAL_PRIORITY = 5 };

/* Below the limit for Java frames: the translator, the verifier, and JDK natives with 64 KiB buffers run there. */
#ifdef __SANITIZE_ADDRESS__
#define NATIVE_RESERVE_BYTES (512 * KIB)
#else
#define NATIVE_RESERVE_BYTES (192 * KIB)
#endif

static __thread Thread *current __attribute__((tls_model("initial-exec")));
static size_t default_java_stack_bytes = 1 * MIB;
static uint32_t non_daemon_count; /* futex */
static uint32_t apps_own_count;
static ThreadCounts counts;
static pthread_mutex_t counts_lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t hash_seed;
static bool holds_back_starts;
static bool (*is_held_back_daemon)(const Object *peer);

Thread *thread_current(void) {
    return current;
}

void thread_set_default_stack_bytes(size_t size_bytes) {
    default_java_stack_bytes = size_bytes;
}

size_t thread_stack_bytes_for(size_t java_bytes) {
    /* Three times the size, so that a recursion which fits in HotSpot's small frames fits here too, also if it goes to
     * and fro between compiled code and the interpreter. */
    return align_up(3 * MIN(java_bytes, 2 * GIB) + NATIVE_RESERVE_BYTES, PAGE_BYTES);
}

void thread_set_stack(Thread *self, uintptr_t lowest_address) {
    self->stack_limit = lowest_address + NATIVE_RESERVE_BYTES;
    thread_renew_entry_limit(self);
}

/* pthread_getattr_np would read /proc for this one. The program's name is the last thing on that stack. */
static uintptr_t initial_stack_bottom(void) {
    const char *program = (const char *)getauxval(AT_EXECFN);
    uintptr_t top = align_up((uintptr_t)program + strlen(program) + sizeof(void *), PAGE_BYTES);
    uintptr_t wanted_bytes =
        top - (uintptr_t)__builtin_frame_address(0) + thread_stack_bytes_for(default_java_stack_bytes);
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_STACK, &limit) == 0);
    return top - MIN(wanted_bytes, limit.rlim_cur);
}

static uintptr_t pthread_stack_bottom(void) {
    pthread_attr_t attributes;
    void *bottom = NULL;
    size_t size_bytes = 0;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    pthread_attr_getstack(&attributes, &bottom, &size_bytes);
    pthread_attr_destroy(&attributes);
    return (uintptr_t)bottom;
}

static void take_identity(Thread *self) {
    current = self;
    self->native_id = gettid();
    self->hash_state = hash_word(__atomic_add_fetch(&hash_seed, 1, __ATOMIC_RELAXED)) | 1;
}

void thread_find_stack(Thread *self) {
    thread_set_stack(self, self->native_id == getpid() ? initial_stack_bottom() : pthread_stack_bottom());
}

Thread *thread_attach(Error *error) {
    world_lock(NULL);
    Thread *self = world_add_thread();
    world_unlock();
    if (!self) {
        error_set(error, "too many threads");
        return NULL;
    }
    take_identity(self);
    thread_find_stack(self);
    thread_enter_vm(self);
    return self;
}

void thread_after_fork(Thread *self) {
    CHECK(getrandom(&hash_seed, sizeof hash_seed, 0) == sizeof hash_seed);
    take_identity(self);
}

static void count_thread(const Thread *thread, int32_t change) {
    pthread_mutex_lock(&counts_lock);
    counts.started += change > 0;
    counts.live += change;
    if (thread->is_daemon) counts.daemons += change;
    counts.peak = MAX(counts.peak, counts.live);
    pthread_mutex_unlock(&counts_lock);
}

ThreadCounts thread_counts(void) {
    pthread_mutex_lock(&counts_lock);
    ThreadCounts copy = counts;
    pthread_mutex_unlock(&counts_lock);
    return copy;
}

void thread_reset_peak_count(void) {
    pthread_mutex_lock(&counts_lock);
    counts.peak = counts.live;
    pthread_mutex_unlock(&counts_lock);
}

void thread_bind_peer(Thread *self, Object *peer) {
    self->peer = ref_encode(peer);
    self->is_daemon = OBJECT_FIELD(bool, peer, FIELD_THREAD_DAEMON);
    count_thread(self, 1);
    if (!self->is_daemon) __atomic_fetch_add(&non_daemon_count, 1, __ATOMIC_SEQ_CST);
    thread_set_java_status(self, JAVA_THREAD_RUNNABLE);
    __atomic_store_n(&OBJECT_FIELD(Thread *, peer, FIELD_THREAD_NATIVE), self, __ATOMIC_RELEASE);
}

static void unbind_peer(Thread *self) {
    Object *peer = ref_decode(self->peer);
    if (self->is_apps_own) __atomic_fetch_sub(&apps_own_count, 1, __ATOMIC_SEQ_CST); /* while it is still alive */
    __atomic_store_n(&OBJECT_FIELD(Thread *, peer, FIELD_THREAD_NATIVE), NULL, __ATOMIC_RELEASE);
    count_thread(self, -1);
    if (!self->is_daemon) {
        __atomic_fetch_sub(&non_daemon_count, 1, __ATOMIC_SEQ_CST);
        futex_wake(&non_daemon_count, INT_MAX);
    }
}

void thread_drop_peer(Thread *self) {
    unbind_peer(self);
    self->peer = 0;
    counts = (ThreadCounts){0};
}

Thread *thread_of_peer(const Object *peer) {
    return __atomic_load_n(&OBJECT_FIELD(Thread *, peer, FIELD_THREAD_NATIVE), __ATOMIC_ACQUIRE);
}

bool thread_create_peer(Thread *self, Handle name, Handle group, bool is_daemon) {
    Object *peer = object_new(self, known_class(CLASS_THREAD));
    if (!peer) return false;
    if (!handle_get(group)) handle_set(group, ref_decode(VM->main_thread_group));
    /* The constructor takes these from the current thread, which is the very one that it is making. */
    OBJECT_FIELD(int32_t, peer, FIELD_THREAD_PRIORITY) = NORMAL_PRIORITY;
    OBJECT_FIELD(bool, peer, FIELD_THREAD_DAEMON) = is_daemon;
    thread_bind_peer(self, peer);
    invoke(self, handle_get(name) ? METHOD_THREAD_NEW_NAMED : METHOD_THREAD_NEW_UNNAMED, peer, handle_get(group),
           handle_get(name));
    OBJECT_FIELD(bool, ref_decode(self->peer), FIELD_THREAD_DAEMON) = is_daemon; /* the constructor has cleared it */
    /* System.initPhase1 adds the first thread to its group. */
    if (!exception_is_pending(self) && VM->main_thread) {
        invoke(self, METHOD_THREAD_GROUP_ADD, handle_get(group), ref_decode(self->peer));
    }
    return !exception_is_pending(self);
}

bool thread_create_system_peer(Thread *self, const char *name) {
    HANDLE_SCOPE(self);
    Handle text = handle_new(self, string_from_utf8(self, name));
    Handle group = handle_new(self, object_get_object(ref_decode(VM->main_thread_group), FIELD_THREAD_GROUP_PARENT));
    return handle_get(text) && thread_create_peer(self, text, group, true);
}

static void dispatch_uncaught_exception(Thread *self) {
    invoke(self, METHOD_THREAD_DISPATCH_UNCAUGHT, ref_decode(self->peer), exception_take(self));
    if (!exception_is_pending(self)) return;
    SCOPED_ARENA(arena);
    const Object *name = object_get_object(ref_decode(self->peer), FIELD_THREAD_NAME);
    dprintf(STDERR_FILENO, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            class_name(&arena, object_class(exception_take(self))), name ? string_to_utf8(&arena, name) : "");
}

static void end_peer(Thread *self) {
    self->is_ending = true;
    intrusion_dismiss(self);
    if (exception_is_pending(self)) dispatch_uncaught_exception(self);
    invoke(self, METHOD_THREAD_EXIT, ref_decode(self->peer));
    exception_take(self);
    jni_thread_ending(self);
    monitor_enter(self, ref_decode(self->peer));
    thread_set_java_status(self, JAVA_THREAD_TERMINATED);
    unbind_peer(self);
    CHECK(monitor_notify(self, ref_decode(self->peer), true) && monitor_exit(self, ref_decode(self->peer)));
}

void thread_detach(Thread *self) {
    if (self->peer) {
        end_peer(self);
    } else {
        jni_thread_ending(self);
    }
    world_lock(self);
    heap_retire_buffer(&self->allocation);
    pthread_mutex_lock(&counts_lock);
    counts.ended_allocated_bytes += thread_allocated_bytes(self);
    pthread_mutex_unlock(&counts_lock);
    self->allocation = (AllocationBuffer){0};
    current = NULL;
    world_remove_thread(self);
    world_unlock();
}

void thread_await_non_daemons(Thread *self) {
    uint32_t own = self->peer && !self->is_daemon && thread_of_peer(ref_decode(self->peer)) == self;
    for (uint32_t count; (count = __atomic_load_n(&non_daemon_count, __ATOMIC_SEQ_CST)) > own;) {
        thread_wait_on(self, &non_daemon_count, count, FOREVER);
    }
}

static size_t stack_bytes_of(const Object *peer) {
    int64_t asked_bytes = OBJECT_FIELD(int64_t, peer, FIELD_THREAD_STACK_SIZE);
    return thread_stack_bytes_for(asked_bytes > 0 ? MAX((size_t)asked_bytes, 64 * KIB) : default_java_stack_bytes);
}

/* glibc keeps its record of a thread, which is less than a page, at the very top of the stack. pthread_getattr_np would
 * call malloc, and a thread's first call of that makes an arena, which costs more than the thread did. */
static uintptr_t started_stack_bottom(const Object *peer) {
    return align_up((uintptr_t)pthread_self(), PAGE_BYTES) + PAGE_BYTES - stack_bytes_of(peer);
}

static void *run_started_thread(void *record) {
    Thread *self = record;
    take_identity(self);
    thread_enter_vm(self);
    thread_set_stack(self, started_stack_bottom(ref_decode(self->peer)));
    /* Thread.stop can come before the start. */
    if (!OBJECT_FIELD(bool, ref_decode(self->peer), FIELD_THREAD_STILLBORN)) {
        invoke_virtual(self, METHOD_THREAD_RUN, ref_decode(self->peer));
    }
    thread_detach(self);
    thread_stacks_trim_own();
    return NULL;
}

/* The class library keeps its own threads outside the main group. */
static bool is_in_main_group(const Object *peer) {
    const Object *group = object_get_object(peer, FIELD_THREAD_GROUP);
    while (group && ref_encode(group) != VM->main_thread_group)
        group = object_get_object(group, FIELD_THREAD_GROUP_PARENT);
    return group;
}

/* The caller holds the world lock. */
static bool spawn(Object *peer) {
    Thread *thread = world_add_thread();
    if (!thread) return false;
    int32_t old_status = OBJECT_FIELD(int32_t, peer, FIELD_THREAD_STATUS);
    thread_bind_peer(thread, peer);
    thread->is_apps_own = runtime_options.on_app_thread && is_in_main_group(peer);
    if (thread->is_apps_own) runtime_options.on_app_thread(__atomic_add_fetch(&apps_own_count, 1, __ATOMIC_SEQ_CST));
    bool is_started = thread_stacks_start(run_started_thread, thread, stack_bytes_of(peer));
    if (!is_started) {
        unbind_peer(thread);
        OBJECT_FIELD(int32_t, peer, FIELD_THREAD_STATUS) = old_status;
        world_remove_thread(thread);
    }
    return is_started;
}

static int32_t held_back_count(void) {
    return VM->held_back_threads ? array_length(ref_decode(VM->held_back_threads)) : 0;
}

static bool hold_back(Thread *self, Handle peer) {
    for (bool is_recorded = false; !is_recorded;) {
        HANDLE_SCOPE(self);
        int32_t count = held_back_count();
        Handle threads = handle_new(self, array_new_of(self, known_class(CLASS_OBJECT), count + 1));
        if (!handle_get(threads)) return false;
        world_lock(self);
        is_recorded = count == held_back_count(); /* or else another thread has just recorded one */
        for (int32_t i = 0; is_recorded && i < count; i++) {
            array_set_object(handle_get(threads), i, array_get_object(ref_decode(VM->held_back_threads), i));
        }
        array_set_object(handle_get(threads), count, handle_get(peer));
        if (is_recorded) VM->held_back_threads = ref_encode(handle_get(threads));
        world_unlock();
    }
    OBJECT_FIELD(int32_t, handle_get(peer), FIELD_THREAD_STATUS) = JAVA_THREAD_WAITING;
    return true;
}

bool thread_start(Thread *self, Handle peer) {
    if (holds_back_starts || (is_held_back_daemon && is_held_back_daemon(handle_get(peer))))
        return hold_back(self, peer);
    world_lock(self);
    bool is_started = spawn(handle_get(peer));
    world_unlock();
    return is_started || throw_new(self, CLASS_OUT_OF_MEMORY_ERROR,
                                   "unable to create native thread: possibly out of memory or process/resource "
                                   "limits reached");
}

void thread_hold_back_starts(bool hold) {
    holds_back_starts = hold;
}

void thread_hold_back_daemons(bool (*is_daemon)(const Object *peer)) {
    is_held_back_daemon = is_daemon;
}

void thread_start_held_back_locked(void) {
    if (holds_back_starts || is_held_back_daemon || !VM->held_back_threads) return;
    const Object *threads = ref_decode(VM->held_back_threads);
    for (int32_t i = 0; i < array_length(threads); i++) {
        Object *peer = array_get_object(threads, i);
        /* If the system refuses one, the next collection tries again. */
        if (!thread_of_peer(peer) && !spawn(peer)) return;
    }
    VM->held_back_threads = 0;
}

void thread_start_held_back(Thread *self) {
    world_lock(self);
    thread_start_held_back_locked();
    world_unlock();
}
