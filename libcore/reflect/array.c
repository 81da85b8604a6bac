/* The natives of java.lang.reflect.Array. */
#include "libcore/reflect/conversion.h"
#include "runtime/class_loading.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"

enum { DIMENSION_LIMIT = 255 };

static bool check_array(Thread *self, const Object *array) {
    if (!array) return throw_null_pointer(self);
    return class_is_array(object_class(array)) ||
           throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array");
}

static char element_type(const Object *array) {
    return object_class(array)->descriptor[1];
}

static bool check_primitive_array(Thread *self, const Object *array) {
    if (!check_array(self, array)) return false;
    return !type_is_reference(element_type(array)) ||
           throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array of primitive type");
}

/* NULL with an exception pending if the index is out of bounds. */
static void *element_address(Thread *self, Object *array, int32_t index) {
    if ((uint32_t)index >= (uint32_t)array_length(array)) {
        throw_without_message(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION);
        return NULL;
    }
    return ARRAY_ELEMENTS(uint8_t, array) + ((size_t)index << object_layout(array)->element_shift);
}

NATIVE(get_length) {
    const Object *array = argument_object(arguments, 0);
    return check_array(self, array) ? value_int(array_length(array)) : NO_VALUE;
}

NATIVE(get_boxed) {
    Object *array = argument_object(arguments, 0);
    if (!check_array(self, array)) return NO_VALUE;
    const void *element = element_address(self, array, argument_int(arguments, 1));
    if (!element) return NO_VALUE;
    char type = element_type(array);
    return value_object(box_new(self, type, value_load(element, type)));
}

static Value get_primitive(Thread *self, const uint32_t *arguments, char type) {
    Object *array = argument_object(arguments, 0);
    if (!check_primitive_array(self, array)) return NO_VALUE;
    const void *element = element_address(self, array, argument_int(arguments, 1));
    if (!element) return NO_VALUE;
    Value value = value_load(element, element_type(array));
    return primitive_widen(self, &value, element_type(array), type) ? value : NO_VALUE;
}

NATIVE(set_boxed) {
    Object *array = argument_object(arguments, 0);
    const Object *boxed = argument_object(arguments, 2);
    if (!check_array(self, array)) return NO_VALUE;
    char type = element_type(array);
    if (!boxed && !type_is_reference(type))
        return value_int(throw_without_message(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION));
    void *element = element_address(self, array, argument_int(arguments, 1));
    if (!element) return NO_VALUE;

    Value value = value_object(boxed);
    if (!type_is_reference(type)) {
        if (!primitive_unbox(self, boxed, type, &value)) return NO_VALUE;
    } else if (boxed && !object_is_instance(boxed, object_class(array)->component)) {
        return value_int(throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "array element type mismatch"));
    }
    value_store(element, type, value);
    return NO_VALUE;
}

static Value set_primitive(Thread *self, const uint32_t *arguments, char type) {
    Object *array = argument_object(arguments, 0);
    if (!check_primitive_array(self, array)) return NO_VALUE;
    void *element = element_address(self, array, argument_int(arguments, 1));
    Value value = type_word_count(type) == 2 ? argument_wide(arguments, 2) : value_int(argument_int(arguments, 2));
    if (element && primitive_widen(self, &value, type, element_type(array)))
        value_store(element, element_type(array), value);
    return NO_VALUE;
}

/* The class of arrays with `added` more dimensions than `element`. May collect. */
static Class *array_class_over(Thread *self, Class *element, size_t added) {
    if (element->descriptor[0] == 'V' || strspn(element->descriptor, "[") + added > DIMENSION_LIMIT) {
        throw_without_message(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION);
        return NULL;
    }
    for (size_t i = 0; element && i < added; i++) element = class_array_of(self, element);
    return element;
}

static bool check_length(Thread *self, int32_t length) {
    return length >= 0 || throw_new(self, CLASS_NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
}

NATIVE(new_array) {
    if (!argument_object(arguments, 0)) return value_int(throw_null_pointer(self));
    int32_t length = argument_int(arguments, 1);
    if (!check_length(self, length)) return NO_VALUE;
    Class *element = argument_class(arguments, 0);
    Class *class = element->array_class ? element->array_class : array_class_over(self, element, 1);
    return class ? value_object(array_new(self, class, length)) : NO_VALUE;
}

NATIVE(new_nested_array) {
    const Object *dimensions = argument_object(arguments, 1);
    if (!argument_object(arguments, 0) || !dimensions) return value_int(throw_null_pointer(self));
    size_t count = (size_t)array_length(dimensions);
    if (count == 0 || count > DIMENSION_LIMIT)
        return value_int(throw_without_message(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION));

    int32_t lengths[DIMENSION_LIMIT];
    memcpy(lengths, ARRAY_ELEMENTS(int32_t, dimensions), count * sizeof *lengths);
    for (size_t i = 0; i < count; i++) {
        if (!check_length(self, lengths[i])) return NO_VALUE;
    }
    Class *class = array_class_over(self, argument_class(arguments, 0), count);
    return class ? value_object(array_new_nested(self, class, lengths, count)) : NO_VALUE;
}

#define DEFINE_ACCESSORS(name, type)                 \
    NATIVE(get_##name) {                             \
        return get_primitive(self, arguments, type); \
    }                                                \
    NATIVE(set_##name) {                             \
        return set_primitive(self, arguments, type); \
    }
DEFINE_ACCESSORS(boolean, 'Z')
DEFINE_ACCESSORS(byte, 'B')
DEFINE_ACCESSORS(char, 'C')
DEFINE_ACCESSORS(short, 'S')
DEFINE_ACCESSORS(int, 'I')
DEFINE_ACCESSORS(long, 'J')
DEFINE_ACCESSORS(float, 'F')
DEFINE_ACCESSORS(double, 'D')

#define ARRAY "java/lang/reflect/Array"
NATIVE_METHODS(array_natives) = {
    {ARRAY, "getLength", NULL, get_length},
    {ARRAY, "newArray", NULL, new_array},
    {ARRAY, "multiNewArray", NULL, new_nested_array},
    {ARRAY, "get", NULL, get_boxed},
    {ARRAY, "set", NULL, set_boxed},
    {ARRAY, "getBoolean", NULL, get_boolean},
    {ARRAY, "setBoolean", NULL, set_boolean},
    {ARRAY, "getByte", NULL, get_byte},
    {ARRAY, "setByte", NULL, set_byte},
    {ARRAY, "getChar", NULL, get_char},
    {ARRAY, "setChar", NULL, set_char},
    {ARRAY, "getShort", NULL, get_short},
    {ARRAY, "setShort", NULL, set_short},
    {ARRAY, "getInt", NULL, get_int},
    {ARRAY, "setInt", NULL, set_int},
    {ARRAY, "getLong", NULL, get_long},
    {ARRAY, "setLong", NULL, set_long},
    {ARRAY, "getFloat", NULL, get_float},
    {ARRAY, "setFloat", NULL, set_float},
    {ARRAY, "getDouble", NULL, get_double},
    {ARRAY, "setDouble", NULL, set_double},
};
