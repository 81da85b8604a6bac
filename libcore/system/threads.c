/* The natives of java.lang.Thread. */
#include "arch/x86_64/cpu.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "libcore/system/stack_trace.h"
#include "libcore/system/thread_snapshot.h"
#include "runtime/exception.h"
#include "runtime/intrusion.h"
#include "runtime/monitor.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <sched.h>
#include <sys/prctl.h>

NATIVE(current_thread) {
    return (Value){.bits = self->peer};
}

NATIVE(start) {
    return value_int(thread_start(self, argument_handle(arguments, 0)));
}

NATIVE(yield) {
    thread_leave_vm(self);
    sched_yield();
    thread_enter_vm(self);
    return NO_VALUE;
}

NATIVE(spin_wait) {
    cpu_pause();
    return NO_VALUE;
}

NATIVE(sleep_for) {
    int64_t duration_ms = argument_long(arguments, 0);
    if (duration_ms < 0)
        return value_int(throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "timeout value is negative"));
    if (!thread_sleep(self, duration_ns_of_ms(duration_ms)) || duration_ms) return NO_VALUE;
    return yield(self, arguments);
}

NATIVE(holds_lock) {
    const Object *object = argument_object(arguments, 0);
    return value_int(object ? monitor_is_held(self, object) : throw_null_pointer(self));
}

NATIVE(interrupt) {
    Thread *target = thread_of_peer(argument_object(arguments, 0));
    if (target) thread_interrupt(target);
    return NO_VALUE;
}

/* As in HotSpot, a thread names only itself, and the first one keeps the process's name. */
NATIVE(set_native_name) {
    if (arguments[0] != self->peer || self->peer == VM->main_thread) return NO_VALUE;
    SCOPED_ARENA(arena);
    prctl(PR_SET_NAME, string_to_utf8(&arena, argument_object(arguments, 1)));
    return NO_VALUE;
}

NATIVE(stop) {
    if (arguments[0] == self->peer) return value_int(throw_object(self, argument_object(arguments, 1)));
    intrusion_send(self, argument_handle(arguments, 0), argument_handle(arguments, 1));
    return NO_VALUE;
}

NATIVE(suspend) {
    intrusion_suspend(self, argument_handle(arguments, 0), true);
    return NO_VALUE;
}

NATIVE(resume) {
    intrusion_suspend(self, argument_handle(arguments, 0), false);
    return NO_VALUE;
}

NATIVE(all_threads) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    ThreadSnapshots threads = threads_snapshot(self, &arena, (SnapshotRequest){0});
    Handles peers = {0};
    VECTOR_FOR_EACH (thread, &threads) VECTOR_PUSH_IN(&arena, &peers, thread->peer);
    return value_object(handles_to_array(self, known_class(CLASS_THREAD), &peers));
}

/* The trace of a thread that is not alive is null. */
NATIVE(dump_threads) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Handle peers = argument_handle(arguments, 0);
    ThreadSnapshots threads = threads_snapshot(self, &arena, (SnapshotRequest){.depth_limit = BACKTRACE_DEPTH_LIMIT});
    Class *trace_class = boot_class_named(self, "[Ljava/lang/StackTraceElement;");
    Object *fresh = trace_class ? array_new_of(self, trace_class, array_length(handle_get(peers))) : NULL;
    if (!fresh) return NO_VALUE;
    Handle traces = handle_new(self, fresh);
    for (int32_t i = 0; i < array_length(handle_get(peers)); i++) {
        const ThreadSnapshot *thread = threads_find_peer(&threads, array_get_object(handle_get(peers), i));
        if (!thread) continue;
        Object *trace = stack_trace_new(self, thread->frames.items, thread->frames.count);
        if (!trace) return NO_VALUE;
        array_set_object(handle_get(traces), i, trace);
    }
    return value_object(handle_get(traces));
}

/* A group counts a thread that is held back, but would leave it out of the list. */
NATIVE(enumerate) {
    thread_start_held_back(self);
    return native_run_bytecode(self);
}

NATIVE_METHODS(thread_natives) = {
    {"java/lang/Thread", "registerNatives", NULL, native_nothing},
    {"java/lang/Thread", "currentThread", NULL, current_thread},
    {"java/lang/Thread", "start0", NULL, start},
    {"java/lang/Thread", "yield", NULL, yield},
    {"java/lang/Thread", "sleep", "(J)V", sleep_for},
    {"java/lang/Thread", "holdsLock", NULL, holds_lock},
    {"java/lang/Thread", "interrupt0", NULL, interrupt},
    {"java/lang/Thread", "clearInterruptEvent", NULL, native_nothing}, /* for Windows */
    {"java/lang/Thread", "setNativeName", NULL, set_native_name},
    {"java/lang/Thread", "setPriority0", NULL, native_nothing}, /* HotSpot ignores priorities on Linux too */
    {"java/lang/Thread", "stop0", NULL, stop},
    {"java/lang/Thread", "suspend0", NULL, suspend},
    {"java/lang/Thread", "resume0", NULL, resume},
    {"java/lang/Thread", "getThreads", NULL, all_threads},
    {"java/lang/Thread", "dumpThreads", NULL, dump_threads},
    {"java/lang/Thread", "onSpinWait", NULL, spin_wait},
    {"java/lang/ThreadGroup", "enumerate", "([Ljava/lang/Thread;IZ)I", enumerate},
    {"sun/management/ThreadImpl", "getThreads", NULL, all_threads},
};
