#include "libcore/management/collection_info.h"

#include "libcore/management/memory_beans.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "libcore/system/process.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/string.h"

#define BUILDER "com/sun/management/internal/GcInfoBuilder"
#define USAGE "Ljava/lang/management/MemoryUsage;"

/* As on HotSpot, a collection has one attribute beyond the standard ones. */
enum { ATTRIBUTE_COUNT = 1, COLLECTOR_THREAD_COUNT = 1 };

/* Holds null if that throws. */
static Handle usages_new(Thread *self, const Usage *usages) {
    Class *component = boot_class_named(self, USAGE);
    Handle array = handle_new(self, component ? array_new_of(self, component, POOL_COUNT) : NULL);
    for (size_t pool = 0; handle_get(array) && pool < POOL_COUNT; pool++) {
        const Object *usage = pool_usage_new(self, pool, usages[pool]);
        if (!usage) return handle_new(self, NULL);
        array_set_object(handle_get(array), (int32_t)pool, usage);
    }
    return array;
}

static Object *attributes_new(Thread *self) {
    HANDLE_SCOPE(self);
    Handle thread_count = handle_new(self, box_new(self, 'I', value_int(COLLECTOR_THREAD_COUNT)));
    Object *array = handle_get(thread_count) ? array_new_of(self, known_class(CLASS_OBJECT), ATTRIBUTE_COUNT) : NULL;
    if (array) array_set_object(array, 0, handle_get(thread_count));
    return array;
}

static int64_t uptime_ms_at(uint64_t nanoseconds) {
    return process_uptime_at_ns((int64_t)nanoseconds) / NS_PER_MS;
}

static Object *info_new(Thread *self, Handle builder, const CollectionReport *report) {
    HANDLE_SCOPE(self);
    Method *constructor = boot_method_named(self, "Lcom/sun/management/GcInfo;", "<init>",
                                            "(L" BUILDER ";JJJ[" USAGE "[" USAGE "[Ljava/lang/Object;)V");
    if (!constructor) return NULL;
    Handle before = usages_new(self, report->before);
    if (!handle_get(before)) return NULL;
    Handle after = usages_new(self, report->after);
    const Object *attributes = handle_get(after) ? attributes_new(self) : NULL;
    if (!attributes) return NULL;
    return invoke_constructor(self, constructor, handle_get(builder), (int64_t)report->number,
                              uptime_ms_at(report->start_nanoseconds), uptime_ms_at(report->end_nanoseconds),
                              handle_get(before), handle_get(after), attributes);
}

Object *collection_info_new(Thread *self, Handle collector, const CollectionReport *report) {
    HANDLE_SCOPE(self);
    Method *getter = boot_method_named(self, "L" EXTENDED_COLLECTOR ";", "getGcInfoBuilder", "()L" BUILDER ";");
    const Object *builder = getter ? value_as_object(invoke_method(self, getter, handle_get(collector))) : NULL;
    return builder ? info_new(self, handle_new(self, builder), report) : NULL;
}

/* (GarbageCollectorMXBean collector, ...) */
NATIVE(last_info) {
    HANDLE_SCOPE(self);
    CollectionReport report = heap_last_collection(collector_of_bean(argument_object(arguments, 1)));
    if (!report.number) return NO_VALUE;
    return value_object(info_new(self, handle_new(self, argument_object(arguments, 0)), &report));
}

NATIVE(attribute_count) {
    return value_int(ATTRIBUTE_COUNT);
}

/* (GarbageCollectorMXBean collector, int count, String[] names, char[] types, String[] descriptions) */
NATIVE(describe_attributes) {
    ARRAY_ELEMENTS(uint16_t, argument_object(arguments, 4))[0] = 'I';
    const Object *name = string_from_utf8(self, "GcThreadCount");
    if (!name) return NO_VALUE;
    array_set_object(argument_object(arguments, 3), 0, name);
    const Object *description = string_from_utf8(self, "Number of GC threads");
    if (description) array_set_object(argument_object(arguments, 5), 0, description);
    return NO_VALUE;
}

NATIVE_METHODS(collection_info_natives) = {
    {BUILDER, "getLastGcInfo0", NULL, last_info},
    {BUILDER, "getNumGcExtAttributes", NULL, attribute_count},
    {BUILDER, "fillGcAttributeInfo", NULL, describe_attributes},
};
