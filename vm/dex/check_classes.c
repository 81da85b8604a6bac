/* Checks the class definitions, once all that they refer to is known to be sound. Whether a hierarchy makes sense
 * is for the runtime to find, as it spans files. */
#include "dex/checker.h"
#include "dex/descriptor.h"

/* By type, field and method index: whether it has been defined. */
typedef struct {
    bool *classes, *fields, *methods;
} Defined;

static bool define_once(bool *is_defined) {
    bool is_first = !*is_defined;
    *is_defined = true;
    return is_first;
}

static bool can_hold(const char *descriptor, DexValueKind kind) {
    static const struct {
        DexValueKind kind;
        const char *descriptor;
    } holders[] = {
        {DEX_VALUE_STRING, "Ljava/lang/String;"},
        {DEX_VALUE_STRING, "Ljava/lang/CharSequence;"},
        {DEX_VALUE_STRING, "Ljava/lang/Comparable;"},
        {DEX_VALUE_STRING, "Ljava/io/Serializable;"},
        {DEX_VALUE_STRING, "Ljava/lang/Object;"},
        {DEX_VALUE_TYPE, "Ljava/lang/Class;"},
        {DEX_VALUE_TYPE, "Ljava/lang/reflect/Type;"},
        {DEX_VALUE_TYPE, "Ljava/lang/Object;"},
        {DEX_VALUE_METHOD_TYPE, "Ljava/lang/invoke/MethodType;"},
        {DEX_VALUE_METHOD_HANDLE, "Ljava/lang/invoke/MethodHandle;"},
    };
    if (kind == dex_value_kind_of_type(*descriptor)) return true;
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        if (holders[i].kind == kind && strcmp(holders[i].descriptor, descriptor) == 0) return true;
    }
    return false;
}

/* These two return what is wrong, or NULL. */

static const char *field_fault(const DexClassDef *class_def, DexMember field, bool is_listed_static) {
    if (field.access_flags > UINT16_MAX) return "has unknown flags";
    if (!!(field.access_flags & ACC_STATIC) != is_listed_static) return "is in the wrong list";
    if (class_def->access_flags & ACC_INTERFACE && !is_listed_static) return "of an interface is not static";
    return NULL;
}

static const char *method_fault(const DexFile *file, DexMember method, bool is_listed_direct) {
    uint32_t flags = method.access_flags;
    const char *name = dex_method_name(file, method.index);
    const char *shorty = dex_method_shorty(file, method.index);
    bool is_static = flags & ACC_STATIC;
    if (flags & ~(uint32_t)(UINT16_MAX | ACC_CONSTRUCTOR | ACC_DECLARED_SYNCHRONIZED)) return "has unknown flags";
    if (!!(flags & ACC_CONSTRUCTOR) != (*name == '<')) return "has the wrong constructor flag";
    if (!!(flags & (ACC_STATIC | ACC_PRIVATE | ACC_CONSTRUCTOR)) != is_listed_direct) return "is in the wrong list";
    if (flags & ACC_ABSTRACT && (is_listed_direct || flags & ACC_NATIVE)) return "cannot be abstract";
    if (*name == '<' && (*shorty != 'V' || is_static != (strcmp(name, "<clinit>") == 0) || (is_static && shorty[1]))) {
        return "has the wrong type for an initialiser";
    }
    if (flags & (ACC_ABSTRACT | ACC_NATIVE)) return method.code ? "is abstract or native, and has code" : NULL;
    if (!method.code) return "has no code";
    if (method.code->ins_size != descriptor_shorty_words(shorty) + !is_static)
        return "has the wrong number of argument registers";
    return NULL;
}

static bool check_members(Checker *self, const DexClassDef *class_def, const Defined *defined) {
    const DexFile *file = self->file;
    DexMembers members = dex_class_members(file, class_def);
    DexValues values = dex_class_static_values(file, class_def);
    if (values.remaining > members.static_field_count) return checker_fail(self, "more static values than fields");
    for (DexMember field; dex_members_next_field(&members, &field);) {
        const char *fault = field_fault(class_def, field, members.fields_read <= members.static_field_count);
        DexValue value;
        if (dex_values_next(&values, &value) && !can_hold(dex_field_descriptor(file, field.index), value.kind)) {
            fault = "cannot hold its value";
        }
        if (file->fields[field.index].class_index != class_def->class_index ||
            !define_once(&defined->fields[field.index])) {
            fault = "is another class's, or defined twice";
        }
        if (fault) return checker_fail(self, "field %s %s", dex_field_name(file, field.index), fault);
    }
    for (DexMember method; dex_members_next_method(&members, &method);) {
        const char *fault = method_fault(file, method, members.methods_read <= members.direct_method_count);
        if (file->methods[method.index].class_index != class_def->class_index ||
            !define_once(&defined->methods[method.index])) {
            fault = "is another class's, or defined twice";
        }
        if (fault) return checker_fail(self, "method %s %s", dex_method_name(file, method.index), fault);
    }
    return true;
}

static bool check_supertypes(Checker *self, const DexClassDef *class_def) {
    const char *descriptor = dex_class_descriptor(self->file, class_def);
    if (class_def->superclass_index != DEX_NO_INDEX) {
        if (!checker_type(self, class_def->superclass_index, CLASS_TYPES)) return false;
    } else if (strcmp(descriptor, "Ljava/lang/Object;") != 0) {
        return checker_fail(self, "%s has no superclass", descriptor);
    }
    if (!checker_optional_offset(self, MARK_TYPE_LIST, class_def->interfaces_offset)) return false;
    if (!checker_is_first_asking(self, class_def->interfaces_offset, MARK_FIRST_ANSWER)) return true;
    DexTypeList interfaces = dex_class_interfaces(self->file, class_def);
    for (uint32_t i = 0; i < interfaces.count; i++) {
        if (!checker_type(self, interfaces.type_indexes[i], CLASS_TYPES)) return false;
    }
    return true;
}

static bool check_class(Checker *self, const DexClassDef *class_def, const Defined *defined) {
    checker_visit(self, "class def", class_def);
    if (!checker_type(self, class_def->class_index, CLASS_TYPES)) return false;
    if (!define_once(&defined->classes[class_def->class_index])) {
        return checker_fail(self, "%s is defined twice", dex_class_descriptor(self->file, class_def));
    }
    if (class_def->access_flags > UINT16_MAX)
        return checker_fail(self, "unknown flags in 0x%x", class_def->access_flags);
    return check_supertypes(self, class_def) &&
           checker_optional_index(self, DEX_STRINGS, class_def->source_file_index) &&
           checker_optional_offset(self, MARK_DIRECTORY, class_def->annotations_offset) &&
           checker_optional_offset(self, MARK_CLASS_DATA, class_def->class_data_offset) &&
           checker_optional_offset(self, MARK_ARRAY, class_def->static_values_offset) &&
           check_members(self, class_def, defined);
}

bool check_classes(Checker *self) {
    const DexFile *file = self->file;
    SCOPED_ARENA(arena);
    Defined defined = {ARENA_ARRAY(&arena, bool, file->type_count), ARENA_ARRAY(&arena, bool, file->field_count),
                       ARENA_ARRAY(&arena, bool, file->method_count)};
    for (uint32_t i = 0; i < file->class_def_count; i++) {
        if (!check_class(self, &file->class_defs[i], &defined)) return false;
    }
    return true;
}
