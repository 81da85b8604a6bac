/* Finding a class's fields and methods, and what their DEX file says of them. */
#include "runtime/class_internal.h"
#include "runtime/dex_unit.h"

enum { LINE_UNKNOWN = -1, LINE_NATIVE = -2 };

const DexFile *class_dex(const Class *class) {
    return &class->unit->dex;
}

uint32_t method_proto_index(const Method *method) {
    return method->unit->dex.methods[method->method_index].proto_index;
}

const char *method_shorty(const Method *method) {
    return dex_method_shorty(&method->unit->dex, method->method_index);
}

const DexCode *method_code(const Method *method) {
    return method->instructions ? (const DexCode *)((const uint8_t *)method->instructions - offsetof(DexCode, insns))
                                : NULL;
}

uint32_t method_modifiers(const Method *method) {
    return access_flags_of_java_method(method->access_flags);
}

bool method_is_signature_polymorphic(const Method *method) {
    return (method->access_flags & (ACC_NATIVE | ACC_VARARGS)) == (ACC_NATIVE | ACC_VARARGS) &&
           (method->class == known_class(CLASS_METHOD_HANDLE) || method->class == known_class(CLASS_VAR_HANDLE));
}

int32_t method_line_number(const Method *method, uint32_t pc_units) {
    if (method->access_flags & ACC_NATIVE) return LINE_NATIVE;
    const DexCode *code = method_code(method);
    return code ? dex_code_line(&method->unit->dex, code, pc_units) : LINE_UNKNOWN;
}

Field *class_find_declared_field(const Class *class, const char *name, const char *descriptor) {
    for (uint32_t i = 0; i < class->field_count; i++) {
        Field *field = &class->fields[i];
        if (strcmp(field->name, name) == 0 && (!descriptor || strcmp(field->descriptor, descriptor) == 0)) return field;
    }
    return NULL;
}

Field *class_find_field(const Class *class, const char *name, const char *descriptor) {
    for (; class; class = class->super) {
        Field *field = class_find_declared_field(class, name, descriptor);
        /* A class's own interfaces come before its superclass, and subinterfaces before what they extend. */
        uint32_t inherited_count = class->super ? class->super->itable_count : 0;
        for (uint32_t i = class->itable_count; !field && i > inherited_count; i--) {
            field = class_find_declared_field(class->itable[i - 1].interface, name, descriptor);
        }
        if (field) return field;
    }
    return NULL;
}

Field *class_field_by_index(const Class *class, uint32_t field_index) {
    for (uint32_t i = 0; i < class->field_count; i++) {
        if (class->fields[i].field_index == field_index) return &class->fields[i];
    }
    return NULL;
}

Method *class_method_by_index(const Class *class, uint32_t method_index) {
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (class->methods[i].method_index == method_index) return &class->methods[i];
    }
    return NULL;
}

Signature signature_of_reference(const DexFile *dex, uint32_t method_index) {
    const char *name = dex_method_name(dex, method_index);
    return (Signature){name, hash_text(name), dex, dex->methods[method_index].proto_index, NULL};
}

Signature signature_of_method(const Method *method) {
    return (Signature){method->name, method->name_hash, &method->unit->dex, method_proto_index(method), NULL};
}

static Signature signature_of_text(const char *name, const char *descriptor) {
    return (Signature){.name = name, .name_hash = hash_text(name), .descriptor = descriptor};
}

static bool has_name(const Method *method, const Signature *signature) {
    return method->name_hash == signature->name_hash &&
           (method->name == signature->name || strcmp(method->name, signature->name) == 0);
}

bool method_has_signature(const Method *method, const Signature *signature) {
    if (!has_name(method, signature)) return false;
    const DexFile *dex = &method->unit->dex;
    if (signature->dex)
        return dex_proto_equals(dex, method_proto_index(method), signature->dex, signature->proto_index);
    return !signature->descriptor || dex_proto_matches(dex, method_proto_index(method), signature->descriptor);
}

static Method *find_declared(const Class *class, const Signature *signature) {
    for (uint32_t i = 0; i < class->method_count; i++) {
        if (method_has_signature(&class->methods[i], signature)) return &class->methods[i];
    }
    return NULL;
}

static Method *find_polymorphic(const Class *class, const Signature *signature) {
    if (class != known_class(CLASS_METHOD_HANDLE) && class != known_class(CLASS_VAR_HANDLE)) return NULL;
    Signature any_type = {.name = signature->name, .name_hash = signature->name_hash};
    Method *method = find_declared(class, &any_type);
    return method && method_is_signature_polymorphic(method) ? method : NULL;
}

Method *class_find_declared_method(const Class *class, const char *name, const char *descriptor) {
    Signature signature = signature_of_text(name, descriptor);
    return find_declared(class, &signature);
}

static Method *find_in_interface(const Class *interface, const Signature *signature) {
    for (uint32_t i = 0; i < interface->vtable_count; i++) {
        Method *method = class_vtable_method(interface, i);
        if (method_has_signature(method, signature)) return method;
    }
    return NULL;
}

static bool is_redeclared(const Class *interface, const InterfaceEntry *later, size_t count,
                          const Signature *signature) {
    for (size_t i = 0; i < count; i++) {
        if (class_find_interface(later[i].interface, interface) && find_in_interface(later[i].interface, signature)) {
            return true;
        }
    }
    return false;
}

Method *itable_find_signature(const InterfaceEntry *itable, size_t count, const Signature *signature, Method **rival) {
    Method *chosen = NULL;
    if (rival) *rival = NULL;
    for (size_t i = 0; i < count; i++) {
        Method *method = find_in_interface(itable[i].interface, signature);
        if (!method || is_redeclared(itable[i].interface, itable + i + 1, count - i - 1, signature)) continue;
        if (!chosen || (chosen->access_flags & ACC_ABSTRACT && !(method->access_flags & ACC_ABSTRACT))) {
            chosen = method;
        } else if (rival && !(method->access_flags & ACC_ABSTRACT)) {
            *rival = method;
        }
    }
    return chosen;
}

Method *class_find_signature(const Class *class, const Signature *signature) {
    for (uint32_t depth = class->depth + 1U; depth-- > 0;) {
        const Class *ancestor = class->ancestors[depth];
        Method *method = find_declared(ancestor, signature);
        if (!method) method = find_polymorphic(ancestor, signature);
        if (!method) continue;
        /* An interface has only the public instance methods of Object. */
        bool is_public_instance = (method->access_flags & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC;
        if (ancestor == class || !class_is_interface(class) || is_public_instance) return method;
    }
    return itable_find_signature(class->itable, class->itable_count, signature, NULL);
}

Method *class_find_method(const Class *class, const char *name, const char *descriptor) {
    Signature signature = signature_of_text(name, descriptor);
    return class_find_signature(class, &signature);
}

/* The hidden methods of java.lang.invoke, but for its own lambdas. Other hidden classes do count as callers. */
static bool is_method_handle_frame(const Method *method) {
    return method->is_hidden && method->class->package == known_class(CLASS_METHOD_HANDLE)->package &&
           !strstr(method->class->descriptor, "$$");
}

bool method_only_forwards_calls(const Method *method) {
    return method == known_method(METHOD_REFLECT_METHOD_INVOKE) ||
           class_is_subclass(method->class, known_class(CLASS_METHOD_ACCESSOR)) || is_method_handle_frame(method);
}
