/* Finds the reference slots in an object. These inline into each collector's loop, and its visitor into them. */
#pragma once

#include "gc/embedder.h"

static inline bool layout_is_reference(const ObjectLayout *layout) {
    return layout->kind >= LAYOUT_SOFT_REFERENCE;
}

/* The addresses from `start` to `last`, inclusive. */
typedef struct {
    uintptr_t start, last;
} SlotRange;

#define EVERY_SLOT ((SlotRange){0, UINTPTR_MAX})

static ALWAYS_INLINE void slots_visit_run(Ref *first, size_t count, SlotRange range, RootVisitor *visit,
                                          void *context) {
    Ref *end = (Ref *)MIN((uintptr_t)(first + count), range.last);
    if ((uintptr_t)first < range.start) first = (Ref *)range.start;
    for (Ref *slot = first; slot < end; slot++) visit(slot, context);
}

/* Visits the object's slots that lie in `range`, except for a Reference's referent. */
static ALWAYS_INLINE void slots_visit_strong(Object *object, SlotRange range, RootVisitor *visit, void *context) {
    const ObjectLayout *layout = object_layout(object);
    if (layout_is_array(layout)) {
        Array *array = (Array *)object;
        if (layout->kind == LAYOUT_REFERENCE_ARRAY) {
            slots_visit_run((Ref *)array->elements, (size_t)array->length, range, visit, context);
        }
        return;
    }
    const uint32_t *offsets = layout->reference_offsets;
    for (uint32_t i = 0, count = layout->reference_count; i < count; i++) {
        Ref *slot = (Ref *)((uint8_t *)object + offsets[i]);
        if ((uintptr_t)slot >= range.start && (uintptr_t)slot <= range.last) visit(slot, context);
    }
    if (LIKELY(layout->kind == LAYOUT_INSTANCE)) return;
    if (layout->kind == LAYOUT_MIRROR) {
        Ref *statics = (Ref *)((uint8_t *)object + layout->instance_bytes);
        slots_visit_run(statics, ((Mirror *)object)->static_reference_count, range, visit, context);
    } else {
        slots_visit_run(&((ReferenceObject *)object)->discovered, 1, range, visit, context);
    }
}

static ALWAYS_INLINE void slots_visit_referent(Object *object, SlotRange range, RootVisitor *visit, void *context) {
    if (UNLIKELY(layout_is_reference(object_layout(object)))) {
        slots_visit_run(&((ReferenceObject *)object)->referent, 1, range, visit, context);
    }
}

static ALWAYS_INLINE void slots_visit_all(Object *object, SlotRange range, RootVisitor *visit, void *context) {
    slots_visit_strong(object, range, visit, context);
    slots_visit_referent(object, range, visit, context);
}
