/* The natives of java.lang.Class that say what a class itself is. */
#include "runtime/class_details.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"
#include "runtime/string.h"

NATIVE(is_instance) {
    return value_int(object_is_instance(argument_object(arguments, 1), argument_class(arguments, 0)));
}

NATIVE(is_assignable_from) {
    if (!argument_object(arguments, 1)) return value_int(throw_null_pointer(self));
    return value_int(class_is_assignable(argument_class(arguments, 1), argument_class(arguments, 0)));
}

NATIVE(is_interface) {
    return value_int(class_is_interface(argument_class(arguments, 0)));
}

NATIVE(is_array) {
    return value_int(class_is_array(argument_class(arguments, 0)));
}

NATIVE(is_primitive) {
    return value_int(class_is_primitive(argument_class(arguments, 0)));
}

NATIVE(is_hidden) {
    return value_int(argument_class(arguments, 0)->is_hidden);
}

NATIVE(is_record) {
    return value_int(class_is_record(argument_class(arguments, 0)));
}

NATIVE(init_class_name) {
    SCOPED_ARENA(arena);
    const Object *name = string_intern_utf8(self, class_name(&arena, argument_class(arguments, 0)));
    if (name) object_set_object(argument_object(arguments, 0), FIELD_CLASS_NAME, name);
    return value_object(name);
}

NATIVE(get_superclass) {
    const Class *class = argument_class(arguments, 0);
    return class->super && !class_is_interface(class) ? value_object(class_mirror(class->super)) : NO_VALUE;
}

NATIVE(get_interfaces) {
    const Class *class = argument_class(arguments, 0);
    return value_object(reflection_class_array(self, class->interfaces, class->interface_count));
}

static int32_t class_modifiers(const Class *class) {
    if (class_is_primitive(class)) return ACC_PUBLIC | ACC_FINAL | ACC_ABSTRACT;
    if (class_is_array(class)) {
        int32_t visibility = class_modifiers(class_element(class)) & (ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED);
        return visibility | ACC_FINAL | ACC_ABSTRACT;
    }
    const DexClassAttributes *attributes = class_attributes(class);
    return (uint16_t)(attributes->is_inner ? attributes->inner_access_flags : class->access_flags) &
           ~(ACC_SUPER | ACC_MODULE);
}

NATIVE(get_modifiers) {
    return value_int(class_modifiers(argument_class(arguments, 0)));
}

NATIVE(get_generic_signature) {
    const char *signature = class_attributes(argument_class(arguments, 0))->signature;
    return signature ? value_object(string_from_utf8(self, signature)) : NO_VALUE;
}

NATIVE(get_signers) {
    HANDLE_SCOPE(self);
    const Object *signers = object_get_object(argument_object(arguments, 0), FIELD_CLASS_SIGNERS);
    return signers ? value_object(object_clone(self, handle_new(self, signers))) : NO_VALUE;
}

NATIVE(set_signers) {
    if (argument_class(arguments, 0)->unit)
        object_set_object(argument_object(arguments, 0), FIELD_CLASS_SIGNERS, argument_object(arguments, 1));
    return NO_VALUE;
}

#define CLASS "java/lang/Class"
NATIVE_METHODS(class_natives) = {
    {CLASS, "registerNatives", NULL, native_nothing},
    {CLASS, "isInstance", NULL, is_instance},
    {CLASS, "isAssignableFrom", NULL, is_assignable_from},
    {CLASS, "isInterface", NULL, is_interface},
    {CLASS, "isArray", NULL, is_array},
    {CLASS, "isPrimitive", NULL, is_primitive},
    {CLASS, "isHidden", NULL, is_hidden},
    {CLASS, "isRecord0", NULL, is_record},
    {CLASS, "initClassName", NULL, init_class_name},
    {CLASS, "getSuperclass", NULL, get_superclass},
    {CLASS, "getInterfaces0", NULL, get_interfaces},
    {CLASS, "getModifiers", NULL, get_modifiers},
    {CLASS, "getGenericSignature0", NULL, get_generic_signature},
    {CLASS, "getSigners", NULL, get_signers},
    {CLASS, "setSigners", NULL, set_signers},
};
