#include "verifier/subtyping.h"

#include "base/texts.h"
#include "dex/descriptor.h"

static VerifierClass *load(Subtyping *subtyping, TypeRecord *record) {
    if (!record->class && !subtyping->has_failed_to_load) {
        record->class = subtyping->hierarchy->resolve(subtyping->hierarchy->context, record->descriptor);
        subtyping->has_failed_to_load = !record->class;
    }
    return record->class;
}

bool subtyping_is_interface(Subtyping *subtyping, Type class) {
    TypeRecord *record = type_record(subtyping->types, class);
    return *record->descriptor == 'L' && load(subtyping, record) && subtyping->hierarchy->is_interface(record->class);
}

static bool is_missing(const Subtyping *subtyping, const VerifierClass *class) {
    return class && subtyping->hierarchy->is_missing && subtyping->hierarchy->is_missing(class);
}

/* Both are a single class or array, and neither is narrowed. */
static bool is_name_assignable(Subtyping *subtyping, Type type, Type target) {
    if (type == target || target == subtyping->object_type) return true;
    TypeTable *types = subtyping->types;
    TypeRecord *from = type_record(types, type);
    TypeRecord *to = type_record(types, target);
    if (*to->descriptor == '[') {
        if (*from->descriptor != '[') return false;
        if (!descriptor_is_reference(from->descriptor[1]) || !descriptor_is_reference(to->descriptor[1])) return false;
        return is_name_assignable(subtyping, type_element(types, type), type_element(types, target));
    }
    if (*from->descriptor == '[') {
        return text_equals(to->descriptor, "Ljava/lang/Cloneable;") ||
               text_equals(to->descriptor, "Ljava/io/Serializable;");
    }
    if (subtyping_is_interface(subtyping, target) || is_missing(subtyping, to->class)) return true;
    VerifierClass *class = load(subtyping, from);
    for (; class && class != to->class && type_table_charge(types, 1);
         class = subtyping->hierarchy->superclass(class)) {
        if (is_missing(subtyping, class)) return true;
    }
    return class && class == to->class;
}

static bool is_member_assignable(Subtyping *subtyping, Type member, Type target) {
    TypeTable *types = subtyping->types;
    const TypeRecord *record = type_record(types, member);
    for (; record->wider && type_table_charge(types, 1); record = type_record(types, record->wider)) {
        if (is_name_assignable(subtyping, record->tested, target)) return true;
    }
    return !record->wider && is_name_assignable(subtyping, record->type, target);
}

bool subtyping_is_assignable(Subtyping *subtyping, Type type, Type target) {
    if (type == target || type == TYPE_ZERO) return true;
    if (!type_has_record(type)) return false;
    if (target == subtyping->object_type) return true;
    const TypeRecord *record = type_record(subtyping->types, type);
    if (!type_table_charge(subtyping->types, record->member_count)) return false;
    /* An array that has merged with something else would be an Object to the JVM, and so suit any interface. */
    if (record->member_count > 1 && (subtyping_is_interface(subtyping, target) ||
                                     is_missing(subtyping, type_record(subtyping->types, target)->class)))
        return true;
    for (uint32_t i = 0; i < record->member_count; i++) {
        if (!is_member_assignable(subtyping, record->members[i], target)) return false;
    }
    return true;
}

bool subtyping_is_superclass(Subtyping *subtyping, Type class) {
    const VerifierHierarchy *hierarchy = subtyping->hierarchy;
    TypeTable *types = subtyping->types;
    if (!subtyping->knows_superclasses) {
        subtyping->knows_superclasses = true;
        VerifierClass *above = load(subtyping, type_record(types, subtyping->this_type));
        while (above && (above = hierarchy->superclass(above))) {
            type_record(types, type_of_descriptor(types, hierarchy->descriptor(above)))->is_superclass = true;
        }
    }
    return type_record(types, class)->is_superclass;
}

bool subtyping_is_protected(Subtyping *subtyping, Type holder, VerifierMember member) {
    const VerifierClass *class = load(subtyping, type_record(subtyping->types, holder));
    return class && subtyping->hierarchy->is_protected_elsewhere(subtyping->hierarchy->context, class, member);
}
