/* Making objects, and reading and writing their fields and elements. */
#pragma once

#include "gc/barrier.h"
#include "runtime/class.h"

/* Allocation. These may collect, and return NULL with an exception pending. */

/* Initialises the class and runs no constructor. An abstract class is an InstantiationError. */
MUST_CHECK Object *object_new(Thread *self, Class *class);
/* A negative length is a NegativeArraySizeException. */
MUST_CHECK Object *array_new(Thread *self, Class *array_class, int32_t length);
MUST_CHECK Object *array_new_of(Thread *self, Class *component, int32_t length);
/* `array_class` has at least `dimension_count` dimensions. `lengths` is not in the heap. */
MUST_CHECK Object *array_new_nested(Thread *self, Class *array_class, const int32_t *lengths, size_t dimension_count);
/* A byte[] with a copy of bytes that are not in the heap. */
MUST_CHECK Object *array_from_bytes(Thread *self, Bytes bytes);
/* A shallow copy. It does not ask whether the class is Cloneable. */
MUST_CHECK Object *object_clone(Thread *self, Handle original);
/* Zeroed, with its header set. For an array or a mirror, the caller sets its size at once. */
MUST_CHECK Object *object_allocate(Thread *self, const Class *class, size_t size_bytes);
/* The same for a small object that the program believes it has already. It goes beyond a full heap rather than fail. */
MUST_CHECK Object *object_allocate_surely(Thread *self, const Class *class, size_t size_bytes);
MUST_CHECK bool object_register_finalizer(Thread *self, Object *object);

/* System.gc. */
void collect_garbage(Thread *self);
/* Collects if unloadable metadata has grown enough since the last time, which the heap alone would not notice. */
void collect_for_metadata(Thread *self);
/* Native memory that objects own, such as direct buffers, presses on the collector likewise. The first may collect. */
void note_native_allocation(Thread *self, size_t size_bytes);
void note_native_free(size_t size_bytes);
/* Waits until a collection has left references in VM->pending_references. May collect. */
void await_pending_references(Thread *self);

/* Fields by offset */

static inline void *object_address(const Object *object, size_t offset_bytes) {
    return (uint8_t *)object + offset_bytes;
}

/* These take the first character of the descriptor. A store of a reference marks its card. */
Value value_load(const void *address, char type);
void value_store(void *address, char type, Value value);
/* These honour `volatile`. `object` is ignored for a static field. */
Value field_get(const Field *field, const Object *object);
void field_set(const Field *field, Object *object, Value value);

/* Known fields. For a static field, `object` is its class's mirror. */

#define OBJECT_FIELD(Type, object, field) (*(Type *)object_address(object, VM->known_field_offsets[field]))

static inline Object *object_get_object(const Object *object, KnownField field) {
    return ref_decode(OBJECT_FIELD(Ref, object, field));
}

static inline void object_set_object(Object *object, KnownField field, const Object *value) {
    barrier_store(&OBJECT_FIELD(Ref, object, field), ref_encode(value));
}

/* Arrays. The index is in bounds, and a stored object is of a fitting class. */

#define ARRAY_ELEMENTS(Type, array) ((Type *)((Array *)(array))->elements)

static inline int32_t array_length(const Object *array) {
    return ((const Array *)array)->length;
}

static inline Object *array_get_object(const Object *array, int32_t index) {
    return ref_decode(ARRAY_ELEMENTS(Ref, array)[index]);
}

static inline void array_set_object(Object *array, int32_t index, const Object *value) {
    barrier_store(&ARRAY_ELEMENTS(Ref, array)[index], ref_encode(value));
}

/* Boxes */

/* The primitive type of which the object is a box, or 0. */
char box_type(const Object *object);
/* `type` is one of "ZBCSIJFD". */
Class *box_class(char type);
/* `object` is a box. */
Value box_value(const Object *object);
/* A new box; for a reference type, the reference itself; for 'V', NULL. May collect. */
MUST_CHECK Object *box_new(Thread *self, char type, Value value);
