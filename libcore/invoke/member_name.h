/* java.lang.invoke.MemberName, as the VM fills it in. Its `clazz` keeps its target's class loaded. */
#pragma once

#include "runtime/class.h"

/* JVMS 5.4.3.5. */
typedef enum {
    REFERENCE_GET_FIELD = 1,
    REFERENCE_GET_STATIC,
    REFERENCE_PUT_FIELD,
    REFERENCE_PUT_STATIC,
    REFERENCE_INVOKE_VIRTUAL,
    REFERENCE_INVOKE_STATIC,
    REFERENCE_INVOKE_SPECIAL,
    REFERENCE_NEW_INVOKE_SPECIAL,
    REFERENCE_INVOKE_INTERFACE,
} MemberReferenceKind;

/* MemberName.flags: the member's modifiers in the low half, then these, then the reference kind. */
enum {
    MEMBER_IS_METHOD = 1 << 16,
    MEMBER_IS_CONSTRUCTOR = 1 << 17,
    MEMBER_IS_FIELD = 1 << 18,
    MEMBER_IS_CALLER_SENSITIVE = 1 << 20,
    MEMBER_IS_TRUSTED_FINAL = 1 << 21,
    MEMBER_KIND_SHIFT = 24,
    MEMBER_KIND_MASK = 0xf,
};

/* None of these collects. The setters store the class, flags and target, and leave the name and type to
 * MethodHandleNatives.expand. */

/* For a stack frame or a reflected method. */
void member_name_set_method(Object *member_name, const Method *method);
/* For a method that was found in `named`, to be called in the way that `kind` says. */
void member_name_set_call(Object *member_name, const Class *named, const Method *method, MemberReferenceKind kind);
void member_name_set_field(Object *member_name, const Field *field, bool is_setter);

/* The method that it has resolved to, or NULL. */
Method *member_name_method(const Object *member_name);
uint32_t member_name_flags(const Object *member_name);
MemberReferenceKind member_name_kind(const Object *member_name);
