/* The natives behind ThreadMXBean. It names threads by their java.lang.Thread ids. */
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "libcore/system/stack_trace.h"
#include "libcore/system/thread_snapshot.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"

#define MANAGEMENT "sun/management/VMManagementImpl"
#define THREADS "sun/management/ThreadImpl"
#define THREAD_INFO "Ljava/lang/management/ThreadInfo;"

static const ThreadSnapshot *find_by_id(const ThreadSnapshots *threads, int64_t id) {
    VECTOR_FOR_EACH (thread, threads) {
        if (thread_snapshot_id(thread) == id) return thread;
    }
    return NULL;
}

/* Counts */

static ThreadCounts count_threads(Thread *self) {
    thread_start_held_back(self);
    return thread_counts();
}

NATIVE(started_count) {
    return value_long(count_threads(self).started);
}

NATIVE(live_count) {
    return value_int(count_threads(self).live);
}

NATIVE(peak_count) {
    return value_int(count_threads(self).peak);
}

NATIVE(daemon_count) {
    return value_int(count_threads(self).daemons);
}

NATIVE(reset_peak_count) {
    thread_reset_peak_count();
    return NO_VALUE;
}

/* Processor time and allocation */

typedef enum { ALLOCATED_BYTES, USER_TIME, TOTAL_TIME } Gauge; /* the times are numbered as the kernel's clocks */

/* The kernel's name for a clock of one thread of this process. */
static clockid_t thread_clock(int32_t native_id, Gauge kind) {
    enum { OF_ONE_THREAD = 4 };
    return (clockid_t)(~(uint32_t)native_id << 3 | OF_ONE_THREAD | kind);
}

static int64_t reading_of(const ThreadSnapshot *thread, Gauge kind) {
    if (!thread) return -1;
    if (kind == ALLOCATED_BYTES) return (int64_t)thread->allocated_bytes;
    return thread->native_id ? clock_read_ns(thread_clock(thread->native_id, kind)) : 0; /* it has yet to run */
}

/* The id 0 is the calling thread. */
static Value read_gauge(Thread *self, int64_t id, Gauge kind) {
    if (!id && kind == ALLOCATED_BYTES) return value_long((int64_t)thread_allocated_bytes(self));
    if (!id) return value_long(clock_read_ns(thread_clock(self->native_id, kind)));
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    ThreadSnapshots threads = threads_snapshot(self, &arena, (SnapshotRequest){0});
    return value_long(reading_of(find_by_id(&threads, id), kind));
}

/* (long[] ids, long[] readings) */
static Value read_gauges(Thread *self, const uint32_t *arguments, Gauge kind) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    ThreadSnapshots threads = threads_snapshot(self, &arena, (SnapshotRequest){0});
    Object *ids = argument_object(arguments, 0), *readings = argument_object(arguments, 1);
    for (int32_t i = 0; i < array_length(ids); i++) {
        ARRAY_ELEMENTS(int64_t, readings)[i] = reading_of(find_by_id(&threads, ARRAY_ELEMENTS(int64_t, ids)[i]), kind);
    }
    return NO_VALUE;
}

NATIVE(total_time) {
    return read_gauge(self, argument_long(arguments, 0), TOTAL_TIME);
}

NATIVE(user_time) {
    return read_gauge(self, argument_long(arguments, 0), USER_TIME);
}

NATIVE(total_times) {
    return read_gauges(self, arguments, TOTAL_TIME);
}

NATIVE(user_times) {
    return read_gauges(self, arguments, USER_TIME);
}

NATIVE(allocated_by_one) {
    return read_gauge(self, argument_long(arguments, 0), ALLOCATED_BYTES);
}

NATIVE(allocated_by_each) {
    return read_gauges(self, arguments, ALLOCATED_BYTES);
}

NATIVE(allocated_by_all) {
    world_stop(self);
    uint64_t size_bytes = thread_counts().ended_allocated_bytes;
    for (const Thread *thread = world_threads(); thread; thread = thread->next)
        size_bytes += thread_allocated_bytes(thread);
    world_resume(self);
    return value_long((int64_t)size_bytes);
}

NATIVE(is_measuring) {
    return value_int(true);
}

/* ThreadInfo */

NATIVE(is_measuring_contention) {
    return value_int(contention_is_measured());
}

NATIVE(measure_contention) {
    contention_measure(self, argument_int(arguments, 0));
    return NO_VALUE;
}

/* May collect. */
static Object *monitor_depths_new(Thread *self, const ThreadSnapshot *thread) {
    Object *depths = array_new_of(self, primitive_class('I'), (int32_t)thread->monitors.count);
    for (size_t i = 0; depths && i < thread->monitors.count; i++)
        ARRAY_ELEMENTS(int32_t, depths)[i] = thread->monitor_depths[i];
    return depths;
}

/* May collect. */
static Object *thread_info_new(Thread *self, const ThreadSnapshots *threads, const ThreadSnapshot *thread) {
    enum { SUSPENDED = 0x100000, IN_NATIVE = 0x400000 };
    Method *constructor = boot_method_named(self, THREAD_INFO, "<init>",
                                            "(Ljava/lang/Thread;ILjava/lang/Object;Ljava/lang/Thread;JJJJ"
                                            "[Ljava/lang/StackTraceElement;[Ljava/lang/Object;[I[Ljava/lang/Object;)V");
    if (!constructor) return NULL;
    HANDLE_SCOPE(self);
    Handle trace = handle_new(self, stack_trace_new(self, thread->frames.items, thread->frames.count));
    if (!handle_get(trace)) return NULL;
    Handle monitors = handle_new(self, handles_to_array(self, known_class(CLASS_OBJECT), &thread->monitors));
    if (!handle_get(monitors)) return NULL;
    Handle depths = handle_new(self, monitor_depths_new(self, thread));
    if (!handle_get(depths)) return NULL;
    Object *synchronizers = handles_to_array(self, known_class(CLASS_OBJECT), &thread->synchronizers);
    if (!synchronizers) return NULL;
    const ThreadSnapshot *owner = threads_find_owner(threads, thread);
    return invoke_constructor(
        self, constructor, handle_get(thread->peer),
        thread->status | (thread->is_in_jni ? IN_NATIVE : 0) | (thread->is_suspended ? SUSPENDED : 0),
        handle_get(thread->awaited), owner ? handle_get(owner->peer) : NULL, (int64_t)thread->blocked_count,
        thread->times.blocked_ms, (int64_t)thread->waited_count, thread->times.waited_ms, handle_get(trace),
        handle_get(monitors), handle_get(depths), synchronizers);
}

/* A ThreadInfo[], with null for an id that no live thread has. With no ids, it has every thread. May collect. */
static Object *thread_infos_new(Thread *self, Handle ids, SnapshotRequest request) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Class *class = boot_class_named(self, THREAD_INFO);
    if (!class) return NULL;
    ThreadSnapshots threads = threads_snapshot(self, &arena, request);
    Handles infos = {0};
    size_t count = handle_get(ids) ? (size_t)array_length(handle_get(ids)) : threads.count;
    for (size_t i = 0; i < count; i++) {
        const ThreadSnapshot *thread =
            handle_get(ids) ? find_by_id(&threads, ARRAY_ELEMENTS(int64_t, handle_get(ids))[i]) : &threads.items[i];
        Object *info = thread ? thread_info_new(self, &threads, thread) : NULL;
        if (exception_is_pending(self)) return NULL;
        handles_add(self, &arena, &infos, info);
    }
    return handles_to_array(self, class, &infos);
}

/* (long[] ids, maxDepth or -1, ThreadInfo[] result) */
NATIVE(fill_thread_infos) {
    Object *infos =
        thread_infos_new(self, argument_handle(arguments, 0), (SnapshotRequest){.depth_limit = arguments[1]});
    for (int32_t i = 0; infos && i < array_length(infos); i++) {
        array_set_object(argument_object(arguments, 2), i, array_get_object(infos, i));
    }
    return NO_VALUE;
}

/* (long[] ids, lockedMonitors, lockedSynchronizers, maxDepth) */
NATIVE(dump_threads) {
    SnapshotRequest request = {
        .wants_monitors = arguments[1], .wants_synchronizers = arguments[2], .depth_limit = arguments[3]};
    return value_object(thread_infos_new(self, argument_handle(arguments, 0), request));
}

/* Deadlocks */

static const ThreadSnapshot *blocker_of(const ThreadSnapshots *threads, const ThreadSnapshot *thread,
                                        bool monitors_only) {
    bool is_parked = thread->status == JAVA_THREAD_PARKED || thread->status == JAVA_THREAD_PARKED_TIMED;
    return thread->status == JAVA_THREAD_BLOCKED || (is_parked && !monitors_only) ? threads_find_owner(threads, thread)
                                                                                  : NULL;
}

static bool waits_for_itself(const ThreadSnapshots *threads, const ThreadSnapshot *thread, bool monitors_only) {
    const ThreadSnapshot *blocker = thread;
    for (size_t step = 0; blocker && step < threads->count; step++) {
        blocker = blocker_of(threads, blocker, monitors_only);
        if (blocker == thread) return true;
    }
    return false;
}

/* Null when there are none. */
static Value find_deadlocked(Thread *self, bool monitors_only) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    ThreadSnapshots threads = threads_snapshot(self, &arena, (SnapshotRequest){0});
    Handles peers = {0};
    VECTOR_FOR_EACH (thread, &threads) {
        if (waits_for_itself(&threads, thread, monitors_only)) VECTOR_PUSH_IN(&arena, &peers, thread->peer);
    }
    return peers.count ? value_object(handles_to_array(self, known_class(CLASS_THREAD), &peers)) : NO_VALUE;
}

NATIVE(deadlocked_on_monitors) {
    return find_deadlocked(self, true);
}

NATIVE(deadlocked) {
    return find_deadlocked(self, false);
}

NATIVE_METHODS(thread_bean_natives) = {
    {MANAGEMENT, "getTotalThreadCount", NULL, started_count},
    {MANAGEMENT, "getLiveThreadCount", NULL, live_count},
    {MANAGEMENT, "getPeakThreadCount", NULL, peak_count},
    {MANAGEMENT, "getDaemonThreadCount", NULL, daemon_count},
    {MANAGEMENT, "isThreadCpuTimeEnabled", NULL, is_measuring},
    {MANAGEMENT, "isThreadContentionMonitoringEnabled", NULL, is_measuring_contention},
    {MANAGEMENT, "isThreadAllocatedMemoryEnabled", NULL, is_measuring},
    {THREADS, "setThreadContentionMonitoringEnabled0", NULL, measure_contention},
    {THREADS, "resetContentionTimes0", NULL, native_nothing}, /* starting does */
    {THREADS, "resetPeakThreadCount0", NULL, reset_peak_count},
    {THREADS, "setThreadCpuTimeEnabled0", NULL, native_nothing}, /* the kernel counts regardless */
    {THREADS, "getThreadTotalCpuTime0", NULL, total_time},
    {THREADS, "getThreadTotalCpuTime1", NULL, total_times},
    {THREADS, "getThreadUserCpuTime0", NULL, user_time},
    {THREADS, "getThreadUserCpuTime1", NULL, user_times},
    {THREADS, "setThreadAllocatedMemoryEnabled0", NULL, native_nothing}, /* and so does the heap */
    {THREADS, "getThreadAllocatedMemory0", NULL, allocated_by_one},
    {THREADS, "getThreadAllocatedMemory1", NULL, allocated_by_each},
    {THREADS, "getTotalThreadAllocatedMemory", NULL, allocated_by_all},
    {THREADS, "getThreadInfo1", NULL, fill_thread_infos},
    {THREADS, "dumpThreads0", NULL, dump_threads},
    {THREADS, "findMonitorDeadlockedThreads0", NULL, deadlocked_on_monitors},
    {THREADS, "findDeadlockedThreads0", NULL, deadlocked},
};
