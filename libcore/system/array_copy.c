/* System.arraycopy, with HotSpot's order of checks and its messages. */
#include "runtime/exception.h"
#include "runtime/kernels.h"
#include "runtime/natives.h"
#include "runtime/object.h"

typedef struct {
    Object *source, *target;
    int32_t source_index, target_index, count;
} ArrayCopy;

static bool holds_references(const Class *array_class) {
    return array_class->layout.kind == LAYOUT_REFERENCE_ARRAY;
}

static const char *element_kind(Arena *arena, const Class *array_class) {
    return holds_references(array_class) ? "object array" : class_name(arena, array_class->component);
}

static COLD bool throw_type_mismatch(Thread *self, const char *source, const char *target) {
    return throw_new(self, CLASS_ARRAY_STORE_EXCEPTION, "arraycopy: type mismatch: can not copy %s[] into %s[]", source,
                     target);
}

static COLD bool throw_wrong_classes(Thread *self, const Class *source, const Class *target) {
    SCOPED_ARENA(arena);
    if (class_is_array(source) && class_is_array(target)) {
        return throw_type_mismatch(self, element_kind(&arena, source), element_kind(&arena, target));
    }
    bool is_source = !class_is_array(source);
    return throw_new(self, CLASS_ARRAY_STORE_EXCEPTION, "arraycopy: %s type %s is not an array",
                     is_source ? "source" : "destination", class_name(&arena, is_source ? source : target));
}

static COLD bool throw_wrong_element(Thread *self, const Class *source, const Class *target) {
    SCOPED_ARENA(arena);
    const char *source_name = class_name(&arena, source), *target_name = class_name(&arena, target);
    if (!class_is_assignable(target, source)) return throw_type_mismatch(self, source_name, target_name);
    return throw_new(self, CLASS_ARRAY_STORE_EXCEPTION,
                     "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                     "destination array, %s",
                     source_name, target_name);
}

static COLD bool throw_bad_index(Thread *self, const char *role, int64_t index, const Object *array) {
    SCOPED_ARENA(arena);
    return throw_new(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION,
                     "arraycopy: %s index %ld out of bounds for %s[%d]", role, index,
                     element_kind(&arena, object_class(array)), array_length(array));
}

static bool check_range(Thread *self, ArrayCopy copy) {
    if (copy.source_index < 0) return throw_bad_index(self, "source", copy.source_index, copy.source);
    if (copy.target_index < 0) return throw_bad_index(self, "destination", copy.target_index, copy.target);
    if (copy.count < 0) {
        return throw_new(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "arraycopy: length %d is negative",
                         copy.count);
    }
    int64_t source_end = (int64_t)copy.source_index + copy.count, target_end = (int64_t)copy.target_index + copy.count;
    if (source_end > array_length(copy.source)) return throw_bad_index(self, "last source", source_end, copy.source);
    return target_end <= array_length(copy.target) ||
           throw_bad_index(self, "last destination", target_end, copy.target);
}

/* The arrays differ. What comes before an element that does not fit is copied. */
static NO_INLINE bool copy_checking_elements(Thread *self, ArrayCopy copy) {
    const Class *bound = object_class(copy.target)->component;
    const Ref *from = ARRAY_ELEMENTS(Ref, copy.source) + copy.source_index;
    Ref *to = ARRAY_ELEMENTS(Ref, copy.target) + copy.target_index;
    for (int32_t i = 0; i < copy.count; i++) {
        Ref element = __atomic_load_n(&from[i], __ATOMIC_RELAXED);
        if (element && !object_is_instance(ref_decode_nonnull(element), bound)) {
            return throw_wrong_element(self, object_class(copy.source)->component, bound);
        }
        barrier_store(&to[i], element);
    }
    return true;
}

static bool copy_array(Thread *self, ArrayCopy copy) {
    if (!copy.source || !copy.target) return throw_null_pointer(self);
    if (kernel_try_to_copy(copy.source, copy.source_index, copy.target, copy.target_index, copy.count)) return true;
    const Class *source = object_class(copy.source), *target = object_class(copy.target);
    if (holds_references(source) ? !holds_references(target) : source != target || !class_is_array(source)) {
        return throw_wrong_classes(self, source, target);
    }
    return check_range(self, copy) && copy_checking_elements(self, copy);
}

NATIVE(array_copy) {
    copy_array(self, (ArrayCopy){.source = argument_object(arguments, 0),
                                 .source_index = argument_int(arguments, 1),
                                 .target = argument_object(arguments, 2),
                                 .target_index = argument_int(arguments, 3),
                                 .count = argument_int(arguments, 4)});
    return NO_VALUE;
}

NATIVE_METHODS(array_copy_natives) = {
    {"java/lang/System", "arraycopy", NULL, array_copy},
};
