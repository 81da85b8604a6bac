/* The natives behind the memory, pool and collector beans. There are two pools, the heap and the class metadata, and
 * two collectors. A bean is told from its fellows by its name. */
#include "base/texts.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "libcore/system/handles.h"
#include "libcore/system/process.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/stack.h"
#include "runtime/string.h"

#define MEMORY "sun/management/MemoryImpl"
#define POOL "sun/management/MemoryPoolImpl"
#define MANAGER "sun/management/MemoryManagerImpl"
#define COLLECTOR "sun/management/GarbageCollectorImpl"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"

#define HEAP_POOL "Heap"
#define METADATA_POOL "Metadata"
#define MINOR_COLLECTOR "Minor"
#define FULL_COLLECTOR "Full"

static bool receiver_is_named(Thread *self, const uint32_t *arguments, const char *name) {
    SCOPED_ARENA(arena);
    const Field *field = class_find_field(self->top_frame->method->class, "name", "Ljava/lang/String;");
    return text_equals(string_to_utf8(&arena, value_as_object(field_get(field, argument_object(arguments, 0)))), name);
}

/* Each is made by a constructor that takes its name and then, for a pool, whether it is the heap and that it has no
 * thresholds. */
static Value beans_new(Thread *self, const char *interface, Method *constructor, const char *const *names,
                       size_t count) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Handles beans = {0};
    Class *component = constructor ? boot_class_named(self, interface) : NULL;
    if (!component) return NO_VALUE;
    for (size_t i = 0; i < count; i++) {
        Object *name = string_from_utf8(self, names[i]);
        int64_t none = -1;
        Object *bean =
            name ? invoke_constructor(self, constructor, name, text_equals(names[i], HEAP_POOL), none, none) : NULL;
        if (!bean) return NO_VALUE;
        handles_add(self, &arena, &beans, bean);
    }
    return value_object(handles_to_array(self, component, &beans));
}

static Value pools_new(Thread *self, bool includes_metadata) {
    static const char *const names[] = {HEAP_POOL, METADATA_POOL};
    Method *constructor = boot_method_named(self, "L" POOL ";", "<init>", "(Ljava/lang/String;ZJJ)V");
    return beans_new(self, "Ljava/lang/management/MemoryPoolMXBean;", constructor, names, 1 + includes_metadata);
}

NATIVE(all_pools) {
    return pools_new(self, true);
}

NATIVE(collected_pools) {
    return pools_new(self, receiver_is_named(self, arguments, FULL_COLLECTOR));
}

/* All of them, or a pool's. Only a full collection frees metadata. */
NATIVE(collectors) {
    static const char *const names[] = {MINOR_COLLECTOR, FULL_COLLECTOR};
    Method *constructor = boot_method_named(self, "L" EXTENDED_COLLECTOR ";", "<init>", "(Ljava/lang/String;)V");
    if (!constructor) { /* jdk.management is not among the app's modules */
        exception_take(self);
        constructor = boot_method_named(self, "L" COLLECTOR ";", "<init>", "(Ljava/lang/String;)V");
    }
    bool is_for_metadata =
        !method_is_static(self->top_frame->method) && receiver_is_named(self, arguments, METADATA_POOL);
    return beans_new(self, "Ljava/lang/management/MemoryManagerMXBean;", constructor, names + is_for_metadata,
                     COUNT_OF(names) - is_for_metadata);
}

static Value usage_new(Thread *self, bool is_heap, bool is_peak) {
    Method *constructor = boot_method_named(self, "Ljava/lang/management/MemoryUsage;", "<init>", "(JJJJ)V");
    if (!constructor) return NO_VALUE;
    /* Freed metadata is kept for reuse, so this is its peak as well. */
    size_t used_bytes = metadata_space_used_bytes(), committed_bytes = align_up(used_bytes, PAGE_BYTES);
    size_t initial_bytes = 0, maximum_bytes = METADATA_RESERVED_BYTES;
    if (is_heap) {
        HeapStatistics heap = heap_statistics();
        initial_bytes = process_options()->initial_heap_bytes;
        used_bytes = is_peak ? heap.peak_used_bytes : heap.used_bytes;
        committed_bytes = MAX(heap.committed_bytes, used_bytes);
        maximum_bytes = heap.maximum_bytes;
    }
    return value_object(invoke_constructor(self, constructor, (int64_t)initial_bytes, (int64_t)used_bytes,
                                           (int64_t)committed_bytes, (int64_t)maximum_bytes));
}

NATIVE(memory_usage) {
    return usage_new(self, argument_int(arguments, 1), false);
}

NATIVE(pool_usage) {
    return usage_new(self, receiver_is_named(self, arguments, HEAP_POOL), false);
}

NATIVE(pool_peak_usage) {
    return usage_new(self, receiver_is_named(self, arguments, HEAP_POOL), true);
}

NATIVE(reset_pool_peak) {
    if (receiver_is_named(self, arguments, HEAP_POOL)) heap_reset_peak();
    return NO_VALUE;
}

NATIVE(collection_count) {
    HeapStatistics heap = heap_statistics();
    return value_long((int64_t)(receiver_is_named(self, arguments, FULL_COLLECTOR)
                                    ? heap.collections[COLLECTION_FULL].count
                                    : heap.collections[COLLECTION_STICKY].count));
}

NATIVE(collection_time) {
    HeapStatistics heap = heap_statistics();
    bool is_full = receiver_is_named(self, arguments, FULL_COLLECTOR);
    return value_long((int64_t)(is_full ? heap.collections[COLLECTION_FULL].nanoseconds
                                        : heap.collections[COLLECTION_STICKY].nanoseconds) /
                      NS_PER_MS);
}

NATIVE(is_verbose) {
    return value_int(process_options()->verbose_gc);
}

NATIVE(set_verbose) {
    bool is_a_change = argument_int(arguments, 1) != process_options()->verbose_gc;
    return is_a_change ? throw_unsupported(self, "changing -verbose:gc while an app runs") : NO_VALUE;
}

NATIVE_METHODS(memory_bean_natives) = {
    {MEMORY, "getMemoryPools0", NULL, all_pools},
    {MEMORY, "getMemoryManagers0", NULL, collectors},
    {MEMORY, "getMemoryUsage0", NULL, memory_usage},
    {MEMORY, "setVerboseGC", NULL, set_verbose},
    {"sun/management/VMManagementImpl", "getVerboseGC", NULL, is_verbose},
    {MANAGER, "getMemoryPools0", NULL, collected_pools},
    {POOL, "getMemoryManagers0", NULL, collectors},
    {POOL, "getUsage0", NULL, pool_usage},
    {POOL, "getPeakUsage0", NULL, pool_peak_usage},
    {POOL, "resetPeakUsage0", NULL, reset_pool_peak},
    {POOL, "getCollectionUsage0", NULL, native_nothing}, /* null is how a pool says that it keeps none */
    {COLLECTOR, "getCollectionCount", NULL, collection_count},
    {COLLECTOR, "getCollectionTime", NULL, collection_time},
    {EXTENDED_COLLECTOR, "getLastGcInfo", NULL, native_nothing}, /* likewise */
    {EXTENDED_COLLECTOR, "setNotificationEnabled", NULL, native_unsupported},
};
