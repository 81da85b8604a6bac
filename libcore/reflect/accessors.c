#include "libcore/reflect/accessors.h"

#include "libcore/reflect/conversion.h"
#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"
#include "runtime/resolve.h"

/* This many calls through a native take about as long as generating a class does. */
enum { NATIVE_CALL_LIMIT = 20000 };

bool accessors_prefer_native(Thread *self) {
    Class *factory = known_class(CLASS_REFLECTION_FACTORY);
    if (!class_initialize(self, factory)) return false;
    OBJECT_FIELD(int32_t, class_mirror(factory), FIELD_REFLECTION_FACTORY_INFLATION_THRESHOLD) = NATIVE_CALL_LIMIT;
    return true;
}

/* Checks `values`, an Object[] or null, against the Class[] `types`, and writes them out as argument words. It collects
 * only in throwing. */
static bool unpack_arguments(Thread *self, const Object *types, const Object *values, uint32_t *words) {
    int32_t count = values ? array_length(values) : 0;
    if (count != array_length(types))
        return throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "wrong number of arguments");
    for (int32_t i = 0; i < count; i++) {
        const Class *type = class_of_mirror(array_get_object(types, i));
        const Object *argument = array_get_object(values, i);
        Value value = value_object(argument);
        if (class_is_primitive(type)) {
            if (!primitive_unbox(self, argument, type->descriptor[0], &value)) return false;
        } else if (argument && !object_is_instance(argument, type)) {
            return throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "argument type mismatch");
        }
        *words++ = (uint32_t)value.bits;
        if (type_word_count(type->descriptor[0]) == 2) *words++ = (uint32_t)(value.bits >> 32);
    }
    return true;
}

static Value blame_target(Thread *self) {
    throw_wrapped(self, CLASS_INVOCATION_TARGET_EXCEPTION);
    return NO_VALUE;
}

/* invoke0(Method method, Object receiver, Object[] arguments) */
NATIVE(invoke_reflected_method) {
    Method *method = reflection_method_of(argument_object(arguments, 0));
    if (!class_initialize(self, method->class)) return NO_VALUE;

    uint32_t words[ARGUMENT_WORD_LIMIT], *parameter_words = words;
    if (!method_is_static(method)) {
        const Object *receiver = argument_object(arguments, 1);
        if (!receiver) return value_int(throw_null_pointer(self));
        if (!object_is_instance(receiver, method->class)) {
            throw_new(self, CLASS_ILLEGAL_ARGUMENT_EXCEPTION, "object is not an instance of declaring class");
            return NO_VALUE;
        }
        if (!(method->access_flags & ACC_PRIVATE)) method = method_select(self, object_class(receiver), method);
        if (!method) return blame_target(self);
        *parameter_words++ = ref_encode(receiver);
    }

    const Object *reflected = argument_object(arguments, 0);
    char return_type = class_of_mirror(object_get_object(reflected, FIELD_REFLECT_METHOD_RETURN_TYPE))->descriptor[0];
    const Object *types = object_get_object(reflected, FIELD_REFLECT_METHOD_PARAMETER_TYPES);
    if (!unpack_arguments(self, types, argument_object(arguments, 2), parameter_words)) return NO_VALUE;
    Value result = invoke_words(self, method, words);
    if (exception_is_pending(self)) return blame_target(self);
    return value_object(box_new(self, return_type, result));
}

/* newInstance0(Constructor constructor, Object[] arguments). Java code has refused abstract classes. */
NATIVE(invoke_reflected_constructor) {
    HANDLE_SCOPE(self);
    Method *constructor = reflection_method_of(argument_object(arguments, 0));
    Object *fresh = object_new(self, constructor->class);
    if (!fresh) return NO_VALUE;
    Handle instance = handle_new(self, fresh);

    uint32_t words[ARGUMENT_WORD_LIMIT];
    words[0] = ref_encode(fresh);
    const Object *types = object_get_object(argument_object(arguments, 0), FIELD_REFLECT_CONSTRUCTOR_PARAMETER_TYPES);
    if (!unpack_arguments(self, types, argument_object(arguments, 1), words + 1)) return NO_VALUE;
    invoke_words(self, constructor, words);
    return exception_is_pending(self) ? blame_target(self) : value_object(handle_get(instance));
}

NATIVE_METHODS(accessor_natives) = {
    {"jdk/internal/reflect/NativeMethodAccessorImpl", "invoke0", NULL, invoke_reflected_method},
    {"jdk/internal/reflect/NativeConstructorAccessorImpl", "newInstance0", NULL, invoke_reflected_constructor},
};
