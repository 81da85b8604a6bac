/* The natives behind the memory, pool and collector beans. There is a pool for each space and one for class metadata,
 * and a collector for each kind of collection. A bean is told from its fellows by its name. */
#include "libcore/management/memory_beans.h"

#include "base/texts.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "libcore/system/handles.h"
#include "libcore/system/process.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/string.h"

#define MEMORY "sun/management/MemoryImpl"
#define MANAGER "sun/management/MemoryManagerImpl"
#define COLLECTOR "sun/management/GarbageCollectorImpl"

/* Managers are numbered as kinds of collection are. */
enum { IMAGE_MANAGER = COLLECTION_KIND_COUNT, MANAGER_COUNT };

#define ONLY(number) (1U << (number))
#define ANY_COLLECTION (ONLY(COLLECTION_KIND_COUNT) - 1)

static const char *const pool_names[POOL_COUNT] = {
    [SPACE_IMAGE] = "Image Space",
    [SPACE_ZYGOTE] = "Zygote Space",
    [SPACE_NURSERY] = "Nursery",
    [SPACE_OLD] = "Old Space",
    [SPACE_LARGE_OBJECT] = "Large Object Space",
    [METADATA_POOL] = "Metadata",
};

static const char *const manager_names[MANAGER_COUNT] = {
    [COLLECTION_STICKY] = "Sticky",
    [COLLECTION_PARTIAL] = "Partial",
    [COLLECTION_FULL] = "Full",
    [IMAGE_MANAGER] = "Image Manager",
};

static const uint32_t managers_of[POOL_COUNT] = {
    [SPACE_IMAGE] = ONLY(IMAGE_MANAGER),   [SPACE_ZYGOTE] = ONLY(COLLECTION_FULL),
    [SPACE_NURSERY] = ANY_COLLECTION,      [SPACE_OLD] = ONLY(COLLECTION_PARTIAL) | ONLY(COLLECTION_FULL),
    [SPACE_LARGE_OBJECT] = ANY_COLLECTION, [METADATA_POOL] = ONLY(COLLECTION_PARTIAL) | ONLY(COLLECTION_FULL),
};

/* -Xmx covers only the app's own spaces, so only those add up to the heap. */
static bool is_heap(size_t pool) {
    return pool == SPACE_NURSERY || pool == SPACE_OLD || pool == SPACE_LARGE_OBJECT;
}

static size_t bean_among(const Object *bean, const char *const *names, size_t count) {
    SCOPED_ARENA(arena);
    const Field *field = class_find_field(object_class(bean), "name", "Ljava/lang/String;");
    const char *name = string_to_utf8(&arena, value_as_object(field_get(field, bean)));
    size_t number = 0;
    while (number < count - 1 && !text_equals(name, names[number])) number++;
    return number;
}

size_t pool_of_bean(const Object *bean) {
    return bean_among(bean, pool_names, POOL_COUNT);
}

CollectionKind collector_of_bean(const Object *bean) {
    return (CollectionKind)bean_among(bean, manager_names, COLLECTION_KIND_COUNT);
}

const char *collector_name(CollectionKind kind) {
    return manager_names[kind];
}

/* Making beans */

static Object *pool_new(Thread *self, size_t pool) {
    /* A threshold of -1 is not supported. As on HotSpot, the nursery has none for usage, since it is always filling. */
    int64_t usage_threshold = pool >= SPACE_OLD ? 0 : -1, collection_threshold = is_heap(pool) ? 0 : -1;
    Method *constructor = boot_method_named(self, "L" POOL ";", "<init>", "(Ljava/lang/String;ZJJ)V");
    Object *name = constructor ? string_from_utf8(self, pool_names[pool]) : NULL;
    return name ? invoke_constructor(self, constructor, name, is_heap(pool), usage_threshold, collection_threshold)
                : NULL;
}

static Object *manager_new(Thread *self, size_t manager) {
    const char *class = manager == IMAGE_MANAGER ? "L" MANAGER ";" : "L" EXTENDED_COLLECTOR ";";
    Method *constructor = boot_method_named(self, class, "<init>", "(Ljava/lang/String;)V");
    if (!constructor && manager != IMAGE_MANAGER) { /* jdk.management is not among the app's modules */
        exception_take(self);
        constructor = boot_method_named(self, "L" COLLECTOR ";", "<init>", "(Ljava/lang/String;)V");
    }
    Object *name = constructor ? string_from_utf8(self, manager_names[manager]) : NULL;
    return name ? invoke_constructor(self, constructor, name) : NULL;
}

/* `wanted` has a bit for each. */
static Value beans_new(Thread *self, const char *interface, Object *(*bean_new)(Thread *, size_t), uint32_t wanted) {
    HANDLE_SCOPE(self);
    SCOPED_ARENA(arena);
    Handles beans = {0};
    Class *component = boot_class_named(self, interface);
    if (!component) return NO_VALUE;
    for (; wanted; wanted &= wanted - 1) {
        Object *bean = bean_new(self, (size_t)__builtin_ctz(wanted));
        if (!bean) return NO_VALUE;
        handles_add(self, &arena, &beans, bean);
    }
    return value_object(handles_to_array(self, component, &beans));
}

#define POOL_BEAN "Ljava/lang/management/MemoryPoolMXBean;"
#define MANAGER_BEAN "Ljava/lang/management/MemoryManagerMXBean;"

NATIVE(all_pools) {
    return beans_new(self, POOL_BEAN, pool_new, ONLY(POOL_COUNT) - 1);
}

NATIVE(all_managers) {
    return beans_new(self, MANAGER_BEAN, manager_new, ONLY(MANAGER_COUNT) - 1);
}

NATIVE(pools_of_manager) {
    size_t manager = bean_among(argument_object(arguments, 0), manager_names, MANAGER_COUNT);
    uint32_t pools = 0;
    for (size_t pool = 0; pool < POOL_COUNT; pool++) pools |= managers_of[pool] & ONLY(manager) ? ONLY(pool) : 0;
    return beans_new(self, POOL_BEAN, pool_new, pools);
}

NATIVE(managers_of_pool) {
    return beans_new(self, MANAGER_BEAN, manager_new, managers_of[pool_of_bean(argument_object(arguments, 0))]);
}

/* Usage */

enum { UNDEFINED = -1 };

static Value usage_new(Thread *self, size_t initial_bytes, size_t used_bytes, size_t committed_bytes,
                       int64_t maximum_bytes) {
    Method *constructor = boot_method_named(self, "Ljava/lang/management/MemoryUsage;", "<init>", "(JJJJ)V");
    if (!constructor) return NO_VALUE;
    committed_bytes = MAX(committed_bytes, used_bytes);
    if (maximum_bytes != UNDEFINED) maximum_bytes = MAX(maximum_bytes, (int64_t)committed_bytes);
    return value_object(invoke_constructor(self, constructor, (int64_t)initial_bytes, (int64_t)used_bytes,
                                           (int64_t)committed_bytes, maximum_bytes));
}

static HeapSpace measure(size_t pool) {
    if (pool != METADATA_POOL) return heap_space((SpaceKind)pool);
    Usage usage = heap_metadata_usage();
    return (HeapSpace){.used_bytes = usage.used_bytes,
                       .peak_used_bytes = metadata_space_used_bytes(),
                       .committed_bytes = usage.committed_bytes};
}

Usage pool_usage(size_t pool) {
    HeapSpace space = measure(pool);
    return (Usage){space.used_bytes, space.committed_bytes};
}

/* Any of the old and large objects may take all of the heap. */
Object *pool_usage_new(Thread *self, size_t pool, Usage usage) {
    int64_t maximum_bytes = pool == METADATA_POOL ? (int64_t)METADATA_RESERVED_BYTES : UNDEFINED;
    if (pool == SPACE_OLD || pool == SPACE_LARGE_OBJECT) maximum_bytes = (int64_t)heap_statistics().maximum_bytes;
    return value_as_object(usage_new(self, 0, usage.used_bytes, usage.committed_bytes, maximum_bytes));
}

/* (boolean isHeap) */
NATIVE(memory_usage) {
    if (argument_int(arguments, 1)) {
        HeapStatistics heap = heap_statistics();
        return usage_new(self, process_options()->initial_heap_bytes, heap.used_bytes, heap.committed_bytes,
                         (int64_t)heap.maximum_bytes);
    }
    size_t used_bytes = 0, committed_bytes = 0;
    for (size_t pool = 0; pool < POOL_COUNT; pool++) {
        if (is_heap(pool)) continue;
        HeapSpace space = measure(pool);
        used_bytes += space.used_bytes;
        committed_bytes += space.committed_bytes;
    }
    return usage_new(self, 0, used_bytes, committed_bytes, UNDEFINED);
}

NATIVE(pool_current_usage) {
    size_t pool = pool_of_bean(argument_object(arguments, 0));
    return value_object(pool_usage_new(self, pool, pool_usage(pool)));
}

NATIVE(pool_peak_usage) {
    size_t pool = pool_of_bean(argument_object(arguments, 0));
    HeapSpace space = measure(pool);
    return value_object(
        pool_usage_new(self, pool, (Usage){MAX(space.peak_used_bytes, space.used_bytes), space.committed_bytes}));
}

/* Null is how a pool says that it keeps none. */
NATIVE(pool_collection_usage) {
    size_t pool = pool_of_bean(argument_object(arguments, 0));
    if (!is_heap(pool)) return NO_VALUE;
    HeapSpace space = measure(pool);
    return value_object(pool_usage_new(self, pool, (Usage){space.used_after_collection_bytes, space.committed_bytes}));
}

NATIVE(reset_pool_peak) {
    size_t pool = pool_of_bean(argument_object(arguments, 0));
    if (is_heap(pool)) heap_reset_peak((SpaceKind)pool);
    return NO_VALUE;
}

/* Collectors */

static CollectionTotals receivers_totals(const uint32_t *arguments) {
    return heap_statistics().collections[collector_of_bean(argument_object(arguments, 0))];
}

NATIVE(collection_count) {
    return value_long((int64_t)receivers_totals(arguments).count);
}

NATIVE(collection_time) {
    return value_long((int64_t)receivers_totals(arguments).nanoseconds / NS_PER_MS);
}

NATIVE(is_verbose) {
    return value_int(heap_is_verbose());
}

NATIVE(set_verbose) {
    heap_set_verbose(argument_int(arguments, 1));
    return NO_VALUE;
}

NATIVE_METHODS(memory_bean_natives) = {
    {MEMORY, "getMemoryPools0", NULL, all_pools},
    {MEMORY, "getMemoryManagers0", NULL, all_managers},
    {MEMORY, "getMemoryUsage0", NULL, memory_usage},
    {MEMORY, "setVerboseGC", NULL, set_verbose},
    {"sun/management/VMManagementImpl", "getVerboseGC", NULL, is_verbose},
    {MANAGER, "getMemoryPools0", NULL, pools_of_manager},
    {POOL, "getMemoryManagers0", NULL, managers_of_pool},
    {POOL, "getUsage0", NULL, pool_current_usage},
    {POOL, "getPeakUsage0", NULL, pool_peak_usage},
    {POOL, "resetPeakUsage0", NULL, reset_pool_peak},
    {POOL, "getCollectionUsage0", NULL, pool_collection_usage},
    {COLLECTOR, "getCollectionCount", NULL, collection_count},
    {COLLECTOR, "getCollectionTime", NULL, collection_time},
};
