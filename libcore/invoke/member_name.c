#include "libcore/invoke/member_name.h"

#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/reflection_objects.h"

uint32_t member_name_flags(const Object *member_name) {
    return OBJECT_FIELD(uint32_t, member_name, FIELD_MEMBER_NAME_FLAGS);
}

MemberReferenceKind member_name_kind(const Object *member_name) {
    return member_name_flags(member_name) >> MEMBER_KIND_SHIFT & MEMBER_KIND_MASK;
}

/* NULL unless it is resolved, and has one of the flags. */
static void *target_if(const Object *member_name, uint32_t flags) {
    MetadataId target = OBJECT_FIELD(MetadataId, member_name, FIELD_MEMBER_NAME_TARGET);
    return target && (member_name_flags(member_name) & flags) ? metadata_at(target) : NULL;
}

Method *member_name_method(const Object *member_name) {
    return target_if(member_name, MEMBER_IS_METHOD | MEMBER_IS_CONSTRUCTOR);
}

static void set_target(Object *member_name, const Class *class, const void *target, uint32_t flags,
                       MemberReferenceKind kind) {
    object_set_object(member_name, FIELD_MEMBER_NAME_CLASS, class_mirror(class));
    OBJECT_FIELD(uint32_t, member_name, FIELD_MEMBER_NAME_FLAGS) = flags | kind << MEMBER_KIND_SHIFT;
    OBJECT_FIELD(MetadataId, member_name, FIELD_MEMBER_NAME_TARGET) = metadata_id(target);
}

void member_name_set_field(Object *member_name, const Field *field, bool is_setter) {
    MemberReferenceKind kind = field_is_static(field) ? REFERENCE_GET_STATIC : REFERENCE_GET_FIELD;
    if (is_setter) kind += REFERENCE_PUT_FIELD - REFERENCE_GET_FIELD;
    uint32_t flags =
        field->access_flags | MEMBER_IS_FIELD | (field_is_trusted_final(field) ? MEMBER_IS_TRUSTED_FINAL : 0);
    set_target(member_name, field->class, field, flags, kind);
}

/* A call that needs no dispatch becomes a special one, as the library expects. */
static MemberReferenceKind effective_kind(const Class *named, const Method *method, MemberReferenceKind kind) {
    if (method_is_static(method)) return REFERENCE_INVOKE_STATIC;
    bool is_fixed = (method->access_flags & (ACC_PRIVATE | ACC_FINAL)) || (method->class->access_flags & ACC_FINAL);
    if (is_fixed || kind == REFERENCE_INVOKE_SPECIAL || method_is_constructor(method)) return REFERENCE_INVOKE_SPECIAL;
    return class_is_interface(named) && class_is_interface(method->class) ? REFERENCE_INVOKE_INTERFACE
                                                                          : REFERENCE_INVOKE_VIRTUAL;
}

void member_name_set_call(Object *member_name, const Class *named, const Method *method, MemberReferenceKind kind) {
    kind = effective_kind(named, method, kind);
    uint32_t flags = method_modifiers(method);
    if (method_is_signature_polymorphic(method)) flags = (flags & ~ACC_VARARGS) | ACC_SYNTHETIC;
    flags |= method_is_constructor(method) ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD;
    if (method->is_caller_sensitive) flags |= MEMBER_IS_CALLER_SENSITIVE;
    /* An interface's method that is called through a class counts as that class's. */
    bool is_inherited = kind == REFERENCE_INVOKE_VIRTUAL && class_is_interface(method->class);
    set_target(member_name, is_inherited ? named : method->class, method, flags, kind);
}

void member_name_set_method(Object *member_name, const Method *method) {
    member_name_set_call(member_name, method->class, method, REFERENCE_INVOKE_VIRTUAL);
}

/* init(MemberName self, Object reflected). It leaves a signature-polymorphic method for Java code to deal with. */
NATIVE(init_from_reflected) {
    Object *member_name = argument_object(arguments, 0);
    const Object *reflected = argument_object(arguments, 1);
    if (object_class(reflected) == known_class(CLASS_REFLECT_FIELD)) {
        member_name_set_field(member_name, reflection_field_of(reflected), false);
    } else if (!method_is_signature_polymorphic(reflection_method_of(reflected))) {
        member_name_set_method(member_name, reflection_method_of(reflected));
    }
    return NO_VALUE;
}

static bool expand_text(Thread *self, Handle member_name, KnownField field, const char *text) {
    return object_get_object(handle_get(member_name), field) || reflection_set_text(self, member_name, field, text);
}

static Value expand_to(Thread *self, Handle member_name, const Class *class, const char *name, const char *descriptor) {
    if (!object_get_object(handle_get(member_name), FIELD_MEMBER_NAME_CLASS))
        object_set_object(handle_get(member_name), FIELD_MEMBER_NAME_CLASS, class_mirror(class));
    return value_int(expand_text(self, member_name, FIELD_MEMBER_NAME_NAME, name) &&
                     expand_text(self, member_name, FIELD_MEMBER_NAME_TYPE, descriptor));
}

/* Fills in what is null. The type becomes a descriptor, which Java code parses when it needs to. */
NATIVE(expand) {
    SCOPED_ARENA(arena);
    Handle member_name = argument_handle(arguments, 0);
    const Method *method = member_name_method(handle_get(member_name));
    if (method) return expand_to(self, member_name, method->class, method->name, method_descriptor(&arena, method));
    const Field *field = target_if(handle_get(member_name), MEMBER_IS_FIELD);
    if (field) return expand_to(self, member_name, field->class, field->name, field->descriptor);
    return value_int(throw_new(self, CLASS_INTERNAL_ERROR, "nothing to expand"));
}

static const Field *field_argument(Thread *self, const uint32_t *arguments, bool is_static) {
    const Field *field = target_if(argument_object(arguments, 0), MEMBER_IS_FIELD);
    if (field && field_is_static(field) == is_static) return field;
    throw_new(self, CLASS_INTERNAL_ERROR, is_static ? "static field required" : "non-static field required");
    return NULL;
}

NATIVE(object_field_offset) {
    const Field *field = field_argument(self, arguments, false);
    return field ? value_long(field->offset_bytes) : NO_VALUE;
}

NATIVE(static_field_offset) {
    const Field *field = field_argument(self, arguments, true);
    return field ? value_long(field->offset_bytes) : NO_VALUE;
}

NATIVE(static_field_base) {
    const Field *field = field_argument(self, arguments, true);
    return field ? value_object(class_mirror(field->class)) : NO_VALUE;
}

/* For the library's assertions: {Long index, target}, where the index is negative for a call with no dispatch. */
NATIVE(get_vm_info) {
    HANDLE_SCOPE(self);
    const Field *field = target_if(argument_object(arguments, 0), MEMBER_IS_FIELD);
    const Method *method = member_name_method(argument_object(arguments, 0));
    MemberReferenceKind kind = member_name_kind(argument_object(arguments, 0));
    int64_t index = field ? (int64_t)field->offset_bytes : -1;
    if (method && (kind == REFERENCE_INVOKE_VIRTUAL || kind == REFERENCE_INVOKE_INTERFACE))
        index = method->vtable_index;

    Handle boxed_index = handle_new(self, box_new(self, 'J', value_long(index)));
    Object *info = handle_get(boxed_index) ? array_new_of(self, known_class(CLASS_OBJECT), 2) : NULL;
    if (!info) return NO_VALUE;
    array_set_object(info, 0, handle_get(boxed_index));
    array_set_object(info, 1, field ? class_mirror(field->class) : argument_object(arguments, 0));
    return value_object(info);
}

#define NATIVES "java/lang/invoke/MethodHandleNatives"
NATIVE_METHODS(member_name_natives) = {
    {NATIVES, "registerNatives", NULL, native_nothing},
    {NATIVES, "getNamedCon", NULL, native_nothing},
    {NATIVES, "init", NULL, init_from_reflected},
    {NATIVES, "expand", NULL, expand},
    {NATIVES, "objectFieldOffset", NULL, object_field_offset},
    {NATIVES, "staticFieldOffset", NULL, static_field_offset},
    {NATIVES, "staticFieldBase", NULL, static_field_base},
    {NATIVES, "getMemberVMInfo", NULL, get_vm_info},
};
