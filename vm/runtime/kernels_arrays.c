/* The kernels that copy array elements. */
#include "runtime/elements.h"
#include "runtime/kernels.h"
#include "runtime/object.h"

void kernel_move_primitives(const Array *source, int64_t source_offset, Array *target, int64_t target_offset,
                            int64_t size_bytes) {
    if (object_layout(&source->object)->element_shift == 0) {
        memmove(target->elements + target_offset, source->elements + source_offset, (size_t)size_bytes);
    } else {
        elements_move(target->elements + target_offset, source->elements + source_offset, (size_t)size_bytes);
    }
}

int32_t kernel_try_to_copy(const Object *source, int32_t source_index, Object *target, int32_t target_index,
                           int32_t count) {
    const Class *source_class = object_class(source), *target_class = object_class(target);
    if (!class_is_array(source_class)) return false;
    bool has_references = source_class->layout.kind == LAYOUT_REFERENCE_ARRAY;
    if (source_class != target_class &&
        (!has_references || !class_is_array(target_class) || !class_is_assignable(source_class, target_class))) {
        return false;
    }
    if ((source_index | target_index | count) < 0 || count > array_length(source) - source_index ||
        count > array_length(target) - target_index) {
        return false;
    }
    unsigned shift = source_class->layout.element_shift;
    kernel_move_primitives((const Array *)source, (int64_t)source_index << shift, (Array *)target,
                           (int64_t)target_index << shift, (int64_t)count << shift);
    if (has_references) barrier_mark_range(ARRAY_ELEMENTS(Ref, target) + target_index, (size_t)count);
    return true;
}
