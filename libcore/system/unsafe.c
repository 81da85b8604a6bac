/* What Unsafe asks of the runtime: layouts, initialisation, parking and fences. Java code has checked for null. */
#include "libcore/system/unsafe.h"

#include "base/texts.h"
#include "libcore/system/by_name.h"
#include "libcore/system/clock.h"
#include "runtime/code/assumptions.h"
#include "runtime/exception.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"
#include "runtime/stack.h"
#include "runtime/string.h"

#include <stdlib.h>

static const Field *argument_field(Thread *self, const uint32_t *arguments, bool is_static) {
    const Field *field = reflection_field_of(argument_object(arguments, 1));
    if (field_is_static(field) == is_static) return field;
    throw_without_message(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION);
    return NULL;
}

NATIVE(instance_field_offset) {
    const Field *field = argument_field(self, arguments, false);
    return field ? value_long(field->offset_bytes) : NO_VALUE;
}

/* Reflection refuses to set a static field, unless a program has changed the modifiers of its Field. */
static bool is_only_for_reading(const Thread *self, const Object *reflected) {
    if (!(OBJECT_FIELD(int32_t, reflected, FIELD_REFLECT_FIELD_MODIFIERS) & ACC_FINAL)) return false;
    for (StackWalk walk = stack_walk_start(self); stack_walk_next(&walk);) {
        const char *caller = walk.method->class->descriptor;
        if (!text_equals(caller, "Ljdk/internal/misc/Unsafe;"))
            return text_after(caller, "Ljdk/internal/reflect/") != NULL;
    }
    return false;
}

NATIVE(static_field_offset) {
    const Field *field = argument_field(self, arguments, true);
    if (!field) return NO_VALUE;
    if (field->access_flags & ACC_FINAL && !is_only_for_reading(self, argument_object(arguments, 1)))
        assumptions_note_final_store(self, (Field *)field);
    return value_long(field->offset_bytes);
}

NATIVE(static_field_base) {
    const Field *field = argument_field(self, arguments, true);
    return field ? value_object(class_mirror(field->class)) : NO_VALUE;
}

NATIVE(named_field_offset) {
    SCOPED_ARENA(arena);
    const char *name = string_to_utf8(&arena, argument_object(arguments, 2));
    const Field *field = class_find_declared_field(argument_class(arguments, 1), name, NULL);
    return value_long(field ? field->offset_bytes : throw_without_message(self, CLASS_INTERNAL_ERROR));
}

static bool check_array_class(Thread *self, const Class *class) {
    /* HotSpot means to throw an InvalidClassException from a package that has none. */
    return class_is_array(class) || throw_new(self, CLASS_NO_CLASS_DEF_FOUND_ERROR, "java/lang/InvalidClassException");
}

NATIVE(array_base_offset) {
    return check_array_class(self, argument_class(arguments, 1)) ? value_int(offsetof(Array, elements)) : NO_VALUE;
}

NATIVE(array_index_scale) {
    const Class *class = argument_class(arguments, 1);
    return check_array_class(self, class) ? value_int(1 << class->layout.element_shift) : NO_VALUE;
}

NATIVE(should_be_initialized) {
    return value_int(!class_is_initialized(argument_class(arguments, 1)));
}

NATIVE(ensure_initialized) {
    return value_int(class_initialize(self, argument_class(arguments, 1)));
}

static COLD bool throw_not_instantiable(Thread *self, const Class *class) {
    SCOPED_ARENA(arena);
    const char *name = class_is_primitive(class) ? NULL : class_name(&arena, class);
    if (class == known_class(CLASS_CLASS)) return throw_named(self, "Ljava/lang/IllegalAccessException;", name);
    return throw_class(self, known_class(CLASS_INSTANTIATION_EXCEPTION), name);
}

NATIVE(allocate_instance) {
    if (!arguments[1]) return value_int(throw_null_pointer(self));
    Class *class = argument_class(arguments, 1);
    if (class->access_flags & (ACC_ABSTRACT | ACC_INTERFACE) || class->descriptor[0] != 'L' ||
        class == known_class(CLASS_CLASS)) {
        return value_int(throw_not_instantiable(self, class));
    }
    return value_object(object_new(self, class));
}

NATIVE(throw_exception) {
    return value_int(arguments[1] ? throw_object(self, argument_object(arguments, 1)) : throw_null_pointer(self));
}

/* The time is a deadline in milliseconds since the epoch, or else nanoseconds from now with 0 for no limit. */
NATIVE(park) {
    int64_t time = argument_long(arguments, 2), duration_ns = time ? MAX(time, 0) : FOREVER;
    if (argument_int(arguments, 1)) {
        int64_t deadline_ns = duration_ns_of_ms(MAX(time, 0)), now_ns = clock_read_ns(CLOCK_REALTIME);
        duration_ns = MAX(deadline_ns - now_ns, 0);
    }
    thread_park(self, duration_ns);
    return value_int(intrusion_check(self));
}

NATIVE(unpark) {
    const Object *peer = argument_object(arguments, 1);
    Thread *target = object_is_instance(peer, known_class(CLASS_THREAD)) ? thread_of_peer(peer) : NULL;
    if (target) thread_unpark(target);
    return NO_VALUE;
}

NATIVE(ordering_fence) {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    return NO_VALUE;
}

NATIVE(full_fence) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return NO_VALUE;
}

NATIVE(load_average) {
    return value_int(getloadavg(ARRAY_ELEMENTS(double, ref_decode_nonnull(arguments[1])), argument_int(arguments, 2)));
}

NATIVE_METHODS(unsafe_natives) = {
    {UNSAFE, "registerNatives", NULL, native_nothing},
    {UNSAFE, "objectFieldOffset0", NULL, instance_field_offset},
    {UNSAFE, "objectFieldOffset1", NULL, named_field_offset},
    {UNSAFE, "staticFieldOffset0", NULL, static_field_offset},
    {UNSAFE, "staticFieldBase0", NULL, static_field_base},
    {UNSAFE, "arrayBaseOffset0", NULL, array_base_offset},
    {UNSAFE, "arrayIndexScale0", NULL, array_index_scale},
    {UNSAFE, "shouldBeInitialized0", NULL, should_be_initialized},
    {UNSAFE, "ensureClassInitialized0", NULL, ensure_initialized},
    {UNSAFE, "allocateInstance", NULL, allocate_instance},
    {UNSAFE, "throwException", NULL, throw_exception},
    {UNSAFE, "park", NULL, park},
    {UNSAFE, "unpark", NULL, unpark},
    {UNSAFE, "loadFence", NULL, ordering_fence},
    {UNSAFE, "storeFence", NULL, ordering_fence},
    {UNSAFE, "loadLoadFence", NULL, ordering_fence},
    {UNSAFE, "storeStoreFence", NULL, ordering_fence},
    {UNSAFE, "fullFence", NULL, full_fence},
    {UNSAFE, "getLoadAverage0", NULL, load_average},
};
