/* What System, Runtime and jdk.internal.misc.VM ask about the process that they run in. */
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "libcore/system/platform_string.h"
#include "libcore/system/process.h"
#include "runtime/loader.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/stack.h"

static Value set_stream(KnownField field, const uint32_t *arguments) {
    object_set_object(class_mirror(known_class(CLASS_SYSTEM)), field, argument_object(arguments, 0));
    return NO_VALUE;
}

NATIVE(set_in) {
    return set_stream(FIELD_SYSTEM_IN, arguments);
}

NATIVE(set_out) {
    return set_stream(FIELD_SYSTEM_OUT, arguments);
}

NATIVE(set_err) {
    return set_stream(FIELD_SYSTEM_ERR, arguments);
}

NATIVE(current_time_millis) {
    return value_long(clock_read_ns(CLOCK_REALTIME) / NS_PER_MS);
}

NATIVE(nano_time) {
    return value_long(clock_read_ns(CLOCK_MONOTONIC));
}

/* The nanoseconds since a given second, or -1 if that is 2^32 seconds away or more. */
NATIVE(nano_time_adjustment) {
    int64_t now_ns = clock_read_ns(CLOCK_REALTIME), seconds = now_ns / NS_PER_SECOND - argument_long(arguments, 0);
    if (seconds > UINT32_MAX || seconds < -(int64_t)UINT32_MAX) return value_long(-1);
    return value_long(seconds * NS_PER_SECOND + now_ns % NS_PER_SECOND);
}

NATIVE(available_processors) {
    return value_int(process_processor_count());
}

NATIVE(free_memory) {
    HeapStatistics heap = heap_statistics();
    return value_long((int64_t)(heap.committed_bytes - MIN(heap.used_bytes, heap.committed_bytes)));
}

NATIVE(total_memory) {
    return value_long((int64_t)heap_statistics().committed_bytes);
}

NATIVE(max_memory) {
    return value_long((int64_t)heap_statistics().maximum_bytes);
}

NATIVE(collect) {
    if (!process_options()->disable_explicit_gc) collect_garbage(self);
    return NO_VALUE;
}

NATIVE(halt) {
    thread_leave_vm(self);
    process_exit_from(self, argument_int(arguments, 0));
}

NATIVE(runtime_arguments) {
    const Texts *options = &process_options()->vm_arguments;
    return value_object(platform_string_array_new(self, options->items, options->count));
}

NATIVE(latest_user_defined_loader) {
    for (StackWalk walk = stack_walk_start(self); stack_walk_next(&walk);) {
        const Class *class = walk.method->class;
        if (class->loader != VM->boot_loader && class->loader != VM->platform_loader && !class->skips_access_checks) {
            return value_object(loader_object(class->loader));
        }
    }
    return NO_VALUE;
}

NATIVE(always_true) {
    return value_int(true);
}

/* No lane count is better than another: the vector API runs as plain Java. */
NATIVE(maximum_lane_count) {
    return value_int(-1);
}

NATIVE_METHODS(system_natives) = {
    {"java/lang/System", "registerNatives", NULL, native_nothing},
    {"java/lang/System", "setIn0", NULL, set_in},
    {"java/lang/System", "setOut0", NULL, set_out},
    {"java/lang/System", "setErr0", NULL, set_err},
    {"java/lang/System", "currentTimeMillis", NULL, current_time_millis},
    {"java/lang/System", "nanoTime", NULL, nano_time},
    {"java/lang/Runtime", "availableProcessors", NULL, available_processors},
    {"java/lang/Runtime", "freeMemory", NULL, free_memory},
    {"java/lang/Runtime", "totalMemory", NULL, total_memory},
    {"java/lang/Runtime", "maxMemory", NULL, max_memory},
    {"java/lang/Runtime", "gc", NULL, collect},
    {"java/lang/Shutdown", "beforeHalt", NULL, native_nothing},
    {"java/lang/Shutdown", "halt0", NULL, halt},
    {"java/util/concurrent/atomic/AtomicLong", "VMSupportsCS8", NULL, always_true},
    {"jdk/internal/misc/VM", "initialize", NULL, native_nothing},
    {"jdk/internal/misc/VM", "getNanoTimeAdjustment", NULL, nano_time_adjustment},
    {"jdk/internal/misc/VM", "getRuntimeArguments", NULL, runtime_arguments},
    {"jdk/internal/misc/VM", "latestUserDefinedLoader0", NULL, latest_user_defined_loader},
    {"sun/management/VMManagementImpl", "getVmArguments0", NULL, runtime_arguments},
    {"sun/management/VMManagementImpl", "getAvailableProcessors", NULL, available_processors},
    {"jdk/internal/perf/Perf", "highResCounter", NULL, nano_time},
    {"jdk/internal/vm/vector/VectorSupport", "registerNatives", NULL, native_nothing},
    {"jdk/internal/vm/vector/VectorSupport", "getMaxLaneCount", NULL, maximum_lane_count},

    /* These answer as HotSpot does with -Xshare:off. */
    {"jdk/internal/misc/CDS", "isDumpingClassList0", NULL, native_nothing},
    {"jdk/internal/misc/CDS", "isDumpingArchive0", NULL, native_nothing},
    {"jdk/internal/misc/CDS", "isSharingEnabled0", NULL, native_nothing},
    {"jdk/internal/misc/CDS", "initializeFromArchive", NULL, native_nothing},
    {"jdk/internal/misc/CDS", "getRandomSeedForDumping", NULL, native_nothing},
    {"jdk/internal/misc/CDS", "logLambdaFormInvoker", NULL, native_unsupported},
    {"jdk/internal/misc/CDS", "defineArchivedModules", NULL, native_unsupported},
    {"jdk/internal/misc/CDS", "dumpClassList", NULL, native_unsupported},
    {"jdk/internal/misc/CDS", "dumpDynamicArchive", NULL, native_unsupported},
};
