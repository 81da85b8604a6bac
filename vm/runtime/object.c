#include "runtime/object.h"

#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"

enum { ARRAY_LENGTH_LIMIT = INT32_MAX - 2 }; /* HotSpot's */

Object *object_new(Thread *self, Class *class) {
    if (UNLIKELY(!class->can_allocate)) {
        if (class->access_flags & (ACC_ABSTRACT | ACC_INTERFACE) || class->layout.kind == LAYOUT_MIRROR) {
            SCOPED_ARENA(arena);
            KnownClass error =
                class->layout.kind == LAYOUT_MIRROR ? CLASS_ILLEGAL_ACCESS_ERROR : CLASS_INSTANTIATION_ERROR;
            throw_new(self, error, "%s", class_name(&arena, class));
            return NULL;
        }
        if (!class_initialize(self, class)) return NULL;
    }
    return object_allocate(self, class, class->layout.instance_bytes);
}

static bool check_length(Thread *self, int32_t length) {
    return length >= 0 || throw_new(self, CLASS_NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
}

Object *array_new(Thread *self, Class *array_class, int32_t length) {
    if (UNLIKELY((uint32_t)length > ARRAY_LENGTH_LIMIT)) {
        if (check_length(self, length)) {
            exception_note_out_of_memory();
            throw_new(self, CLASS_OUT_OF_MEMORY_ERROR, "Requested array size exceeds VM limit");
        }
        return NULL;
    }
    Object *array = object_allocate(self, array_class, layout_array_bytes(&array_class->layout, length));
    if (array) ((Array *)array)->length = length;
    return array;
}

Object *array_new_of(Thread *self, Class *component, int32_t length) {
    Class *array_class = class_array_of(self, component);
    return array_class ? array_new(self, array_class, length) : NULL;
}

static Object *new_dimensions(Thread *self, Class *array_class, const int32_t *lengths, size_t dimension_count) {
    Object *fresh = array_new(self, array_class, lengths[0]);
    if (!fresh || dimension_count == 1) return fresh;
    HANDLE_SCOPE(self);
    Handle array = handle_new(self, fresh);
    for (int32_t i = 0; i < lengths[0]; i++) {
        Object *inner = new_dimensions(self, array_class->component, lengths + 1, dimension_count - 1);
        if (!inner) return NULL;
        array_set_object(handle_get(array), i, inner);
    }
    return handle_get(array);
}

Object *array_new_nested(Thread *self, Class *array_class, const int32_t *lengths, size_t dimension_count) {
    for (size_t i = 0; i < dimension_count; i++) {
        if (!check_length(self, lengths[i])) return NULL;
    }
    return new_dimensions(self, array_class, lengths, dimension_count);
}

Object *array_from_bytes(Thread *self, Bytes bytes) {
    Object *array = array_new_of(self, primitive_class('B'), (int32_t)MIN(bytes.size, INT32_MAX));
    if (array && bytes.size) memcpy(ARRAY_ELEMENTS(uint8_t, array), bytes.bytes, bytes.size);
    return array;
}

bool object_register_finalizer(Thread *self, Object *object) {
    invoke(self, METHOD_FINALIZER_REGISTER, object);
    return !exception_is_pending(self);
}

Object *object_clone(Thread *self, Handle original) {
    const Class *class = object_class(handle_get(original));
    size_t size_bytes = object_size_bytes(handle_get(original));
    Object *copy = object_allocate(self, class, size_bytes);
    if (!copy) return NULL;
    memcpy(copy + 1, handle_get(original) + 1, size_bytes - sizeof(Object));
    if (class->layout.kind != LAYOUT_PRIMITIVE_ARRAY) barrier_mark_range((Ref *)copy, size_bytes / sizeof(Ref));
    if (!class->has_finalizer) return copy;
    HANDLE_SCOPE(self);
    Handle finalizable = handle_new(self, copy);
    return object_register_finalizer(self, copy) ? handle_get(finalizable) : NULL;
}

#define LOAD(Type, address) __atomic_load_n((const Type *)(address), __ATOMIC_ACQUIRE)
#define STORE(Type, address, value) __atomic_store_n((Type *)(address), (Type)(value), __ATOMIC_RELEASE)

Value value_load(const void *address, char type) {
    switch (type) {
    case 'Z': return value_int(LOAD(uint8_t, address));
    case 'B': return value_int(LOAD(int8_t, address));
    case 'C': return value_int(LOAD(uint16_t, address));
    case 'S': return value_int(LOAD(int16_t, address));
    case 'J':
    case 'D': return value_long(LOAD(int64_t, address));
    default: return value_int(LOAD(int32_t, address));
    }
}

void value_store(void *address, char type, Value value) {
    switch (type) {
    case 'Z': STORE(uint8_t, address, value.bits & 1); break;
    case 'B': STORE(uint8_t, address, value.bits); break;
    case 'C':
    case 'S': STORE(uint16_t, address, value.bits); break;
    case 'I':
    case 'F': STORE(uint32_t, address, value.bits); break;
    case 'J':
    case 'D': STORE(uint64_t, address, value.bits); break;
    default: barrier_store(address, value.as_ref);
    }
}

static void *field_address(const Field *field, const Object *object) {
    return object_address(field_is_static(field) ? class_mirror(field->class) : object, field->offset_bytes);
}

Value field_get(const Field *field, const Object *object) {
    return value_load(field_address(field, object), field->descriptor[0]);
}

void field_set(const Field *field, Object *object, Value value) {
    value_store(field_address(field, object), field->descriptor[0], value);
    if (field->access_flags & ACC_VOLATILE) __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static const struct Box {
    char type;
    KnownClass class;
    KnownField value;
} boxes[] = {
    {'I', CLASS_INTEGER, FIELD_INTEGER_VALUE},     {'J', CLASS_LONG, FIELD_LONG_VALUE},
    {'Z', CLASS_BOOLEAN, FIELD_BOOLEAN_VALUE},     {'D', CLASS_DOUBLE, FIELD_DOUBLE_VALUE},
    {'C', CLASS_CHARACTER, FIELD_CHARACTER_VALUE}, {'B', CLASS_BYTE, FIELD_BYTE_VALUE},
    {'S', CLASS_SHORT, FIELD_SHORT_VALUE},         {'F', CLASS_FLOAT, FIELD_FLOAT_VALUE},
};

static const struct Box *box_of_object(const Object *object) {
    for (size_t i = 0; object && i < COUNT_OF(boxes); i++) {
        if (object_class(object) == known_class(boxes[i].class)) return &boxes[i];
    }
    return NULL;
}

char box_type(const Object *object) {
    const struct Box *box = box_of_object(object);
    return box ? box->type : '\0';
}

Class *box_class(char type) {
    const struct Box *box = boxes;
    while (box->type != type) box++;
    return known_class(box->class);
}

Value box_value(const Object *object) {
    const struct Box *box = box_of_object(object);
    return value_load(&OBJECT_FIELD(uint8_t, object, box->value), box->type);
}

Object *box_new(Thread *self, char type, Value value) {
    for (const struct Box *box = boxes; box < boxes + COUNT_OF(boxes); box++) {
        if (box->type != type) continue;
        Object *object = object_new(self, known_class(box->class));
        if (object) value_store(&OBJECT_FIELD(uint8_t, object, box->value), type, value);
        return object;
    }
    return type == 'V' ? NULL : value_as_object(value);
}
