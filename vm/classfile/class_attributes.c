/* Reads and checks the attributes of a class file (JVMS 4.7). One table says where and since when each has a meaning;
 * anywhere else it is skipped, as an unknown one is. */
#include "classfile/parser.h"
#include "dex/access_flags.h"
#include "dex/descriptor.h"

typedef enum {
    IN_CLASS = 1,
    IN_FIELD = 2,
    IN_METHOD = 4,
    IN_CODE = 8,
    IN_COMPONENT = 16,
    IN_DECLARATION = IN_CLASS | IN_FIELD | IN_METHOD | IN_COMPONENT,
} Place;

/* What the attributes being read belong to. */
typedef struct {
    Place place;
    CommonAttributes *common;
    ClassFileField *field;
    ClassFileMethod *method;
} Owner;

static bool read_attributes(Parser *parser, const Owner *owner);

static Bytes take_rest(Parser *parser) {
    size_t size = reader_remaining(&parser->reader);
    return (Bytes){reader_take(&parser->reader, size), size};
}

static bool read_class_table(Parser *parser, const char *role, IndexTable *table) {
    *table = parser_table(parser, parser_u16(parser));
    for (uint32_t i = 0; i < table->count; i++) {
        if (!parser_check_index(parser, CONSTANT_CLASS, role, index_table_get(*table, i))) return false;
    }
    return true;
}

static bool check_optional_index(Parser *parser, ConstantTag tag, const char *role, uint16_t index) {
    return !index || parser_check_index(parser, tag, role, index);
}

/* Attributes of any declaration. */

static bool read_nothing(Parser *parser, const Owner *owner) {
    (void)parser;
    (void)owner;
    return true;
}

static bool skip_contents(Parser *parser, const Owner *owner) {
    (void)owner;
    take_rest(parser);
    return true;
}

static bool read_signature(Parser *parser, const Owner *owner) {
    return parser_read_text(parser, "Signature attribute", &owner->common->signature);
}

static bool read_annotations(Parser *parser, const Owner *owner) {
    owner->common->annotations = take_rest(parser);
    return true;
}

static bool read_type_annotations(Parser *parser, const Owner *owner) {
    owner->common->type_annotations = take_rest(parser);
    return true;
}

/* Attributes of fields and methods. */

static ConstantTag constant_value_tag(const char *descriptor) {
    switch (descriptor[0]) {
    case 'J': return CONSTANT_LONG;
    case 'F': return CONSTANT_FLOAT;
    case 'D': return CONSTANT_DOUBLE;
    case 'L':
    case '[': return strcmp(descriptor, "Ljava/lang/String;") == 0 ? CONSTANT_STRING : CONSTANT_NONE;
    default: return CONSTANT_INTEGER;
    }
}

static bool read_constant_value(Parser *parser, const Owner *owner) {
    ClassFileField *field = owner->field;
    if (!(field->access_flags & ACC_STATIC)) return skip_contents(parser, owner);
    field->constant_value = parser_u16(parser);
    ConstantTag tag = class_file_tag(parser->file, field->constant_value);
    return (tag != CONSTANT_NONE && tag == constant_value_tag(field->descriptor)) ||
           parser_fail_in_file(parser, "Inconsistent constant value type");
}

static bool read_exception_table(Parser *parser, CodeAttribute *code) {
    IndexTable table = parser_table(parser, 4U * parser_u16(parser));
    code->exception_count = table.count / 4;
    code->exceptions = ARENA_ARRAY(parser->arena, ExceptionEntry, code->exception_count);
    for (size_t i = 0; i < code->exception_count; i++) {
        ExceptionEntry entry = {index_table_get(table, 4 * i), index_table_get(table, 4 * i + 1),
                                index_table_get(table, 4 * i + 2), index_table_get(table, 4 * i + 3)};
        if (entry.start_pc >= entry.end_pc || entry.end_pc > code->bytecode.size) {
            return parser_fail_in_file(parser, "Illegal exception table range");
        }
        if (entry.handler_pc >= code->bytecode.size)
            return parser_fail_in_file(parser, "Illegal exception table handler");
        if (entry.catch_type && class_file_tag(parser->file, entry.catch_type) != CONSTANT_CLASS) {
            return parser_fail_in_file(parser, "Catch type in exception table has bad constant type");
        }
        code->exceptions[i] = entry;
    }
    return true;
}

static bool read_code(Parser *parser, const Owner *owner) {
    CodeAttribute *code = ARENA_NEW(parser->arena, CodeAttribute);
    owner->method->code = code;
    code->max_stack = parser_u16(parser);
    code->max_locals = parser_u16(parser);
    uint32_t length = reader_big_u32(&parser->reader);
    if (length == 0 || length > UINT16_MAX) return parser_fail_in_file(parser, "Invalid method Code length %u", length);
    code->bytecode = (Bytes){reader_take(&parser->reader, length), length};
    return read_exception_table(parser, code) &&
           read_attributes(parser, &(Owner){.place = IN_CODE, .method = owner->method});
}

static bool read_line_numbers(Parser *parser, const Owner *owner) {
    CodeAttribute *code = owner->method->code;
    IndexTable table = parser_table(parser, 2U * parser_u16(parser));
    for (uint32_t i = 0; i < table.count; i += 2) {
        if (index_table_get(table, i) >= code->bytecode.size) {
            return parser_fail_in_file(parser, "Invalid pc in LineNumberTable");
        }
    }
    if (!parser->options->drops_lines) VECTOR_PUSH_IN(parser->arena, &code->line_tables, table);
    return true;
}

static bool read_variable_table(Parser *parser, const Owner *owner, bool is_generic) {
    CodeAttribute *code = owner->method->code;
    for (uint32_t count = parser_u16(parser); count > 0; count--) {
        uint32_t start_pc = parser_u16(parser);
        uint32_t length = parser_u16(parser);
        const char *name;
        const char *type;
        if (start_pc >= code->bytecode.size) {
            return parser_fail_in_file(parser, "Invalid start_pc %u in LocalVariableTable", start_pc);
        }
        if (start_pc + length > code->bytecode.size) {
            return parser_fail_in_file(parser, "Invalid length %u in LocalVariableTable", length);
        }
        bool is_named = is_generic ? parser_read_text(parser, "local variable name", &name) &&
                                         parser_read_text(parser, "local variable signature", &type)
                                   : parser_read_name_and_descriptor(parser, false, &name, &type);
        if (!is_named) return false;
        uint32_t slot = parser_u16(parser);
        if (slot + (!is_generic && descriptor_is_wide(type[0])) >= code->max_locals) {
            return parser_fail_in_file(parser, "Invalid index %u in LocalVariableTable", slot);
        }
        if (is_generic || !parser->options->keeps_locals) continue;
        VECTOR_PUSH_IN(parser->arena, &code->locals, (LocalVariable){start_pc, start_pc + length, slot, name, type});
    }
    return true;
}

static bool read_local_variables(Parser *parser, const Owner *owner) {
    return read_variable_table(parser, owner, false);
}

static bool check_local_variable_types(Parser *parser, const Owner *owner) {
    return read_variable_table(parser, owner, true);
}

static bool read_exceptions(Parser *parser, const Owner *owner) {
    return read_class_table(parser, "Exceptions attribute", &owner->method->exceptions);
}

static bool read_method_parameters(Parser *parser, const Owner *owner) {
    owner->method->parameters = parser_table(parser, 2U * reader_u8(&parser->reader));
    return true;
}

static bool read_parameter_annotations(Parser *parser, const Owner *owner) {
    owner->method->parameter_annotations = take_rest(parser);
    return true;
}

static bool read_annotation_default(Parser *parser, const Owner *owner) {
    owner->method->annotation_default = take_rest(parser);
    return true;
}

/* Attributes of classes. */

static bool read_source_file(Parser *parser, const Owner *owner) {
    (void)owner;
    return parser_read_text(parser, "SourceFile attribute", &parser->file->source_file);
}

static bool read_inner_classes(Parser *parser, const Owner *owner) {
    (void)owner;
    IndexTable table = parser->file->inner_classes = parser_table(parser, 4U * parser_u16(parser));
    for (uint32_t i = 0; i < table.count; i += 4) {
        uint16_t inner = index_table_get(table, i);
        uint16_t outer = index_table_get(table, i + 1);
        uint16_t flags = index_table_get(table, i + 3);
        if (!parser_check_index(parser, CONSTANT_CLASS, "inner class", inner) ||
            !check_optional_index(parser, CONSTANT_CLASS, "outer class", outer) ||
            !check_optional_index(parser, CONSTANT_UTF8, "inner name", index_table_get(table, i + 2)) ||
            !parser_check_class_flags(parser, &flags, true)) {
            return false;
        }
        if (inner == outer) return parser_fail_in_file(parser, "Class is both outer and inner class");
        if (outer && parser->file->constants[outer].text[0] == '[') {
            return parser_fail_in_file(parser, "Outer class is an array class in InnerClasses attribute");
        }
    }
    return true;
}

static bool read_enclosing_method(Parser *parser, const Owner *owner) {
    (void)owner;
    ClassFile *file = parser->file;
    if (!parser_read_index(parser, CONSTANT_CLASS, "EnclosingMethod attribute", &file->enclosing_class)) return false;
    file->enclosing_method = parser_u16(parser);
    return check_optional_index(parser, CONSTANT_NAME_AND_TYPE, "EnclosingMethod attribute", file->enclosing_method);
}

static bool read_bootstrap_methods(Parser *parser, const Owner *owner) {
    (void)owner;
    ClassFile *file = parser->file;
    uint32_t count = parser_u16(parser);
    if (count > reader_remaining(&parser->reader) / 4) {
        return parser_fail_in_file(parser, "Invalid BootstrapMethods num_bootstrap_methods value");
    }
    file->bootstrap_method_count = count;
    file->bootstrap_methods = ARENA_ARRAY(parser->arena, BootstrapMethod, count);
    for (uint32_t i = 0; i < count; i++) {
        BootstrapMethod *method = &file->bootstrap_methods[i];
        if (!parser_read_index(parser, CONSTANT_METHOD_HANDLE, "bootstrap method", &method->method_handle))
            return false;
        method->arguments = parser_table(parser, parser_u16(parser));
        for (uint32_t j = 0; j < method->arguments.count; j++) {
            uint16_t argument = index_table_get(method->arguments, j);
            if (!constant_tag_is_loadable(class_file_tag(file, argument))) {
                return parser_fail_in_file(parser, "argument_index %u has bad constant type", argument);
            }
        }
    }
    return true;
}

static bool read_nest_host(Parser *parser, const Owner *owner) {
    (void)owner;
    return parser_read_index(parser, CONSTANT_CLASS, "NestHost attribute", &parser->file->nest_host);
}

static bool read_nest_members(Parser *parser, const Owner *owner) {
    (void)owner;
    return read_class_table(parser, "NestMembers attribute", &parser->file->nest_members);
}

static bool read_permitted_subclasses(Parser *parser, const Owner *owner) {
    (void)owner;
    if (parser->file->access_flags & ACC_FINAL) {
        return parser_fail_in_file(parser, "PermittedSubclasses attribute in final class");
    }
    return read_class_table(parser, "PermittedSubclasses attribute", &parser->file->permitted_subclasses);
}

static bool read_record(Parser *parser, const Owner *owner) {
    (void)owner;
    ClassFile *file = parser->file;
    uint32_t count = parser_u16(parser);
    if (count > reader_remaining(&parser->reader) / 6) return parser_fail(parser, "Truncated class file");
    file->is_record = true;
    file->record_component_count = count;
    file->record_components = ARENA_ARRAY(parser->arena, ClassFileField, count);
    for (uint32_t i = 0; i < count; i++) {
        ClassFileField *component = &file->record_components[i];
        if (!parser_read_name_and_descriptor(parser, false, &component->name, &component->descriptor) ||
            !read_attributes(parser, &(Owner){.place = IN_COMPONENT, .common = &component->common})) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const char *name;
    bool (*read)(Parser *parser, const Owner *owner);
    uint16_t first_version;
    uint8_t places;
    bool may_repeat;
} AttributeKind;

/* The commonest come first. */
static const AttributeKind attribute_kinds[] = {
    {"Code", read_code, JAVA_1_1, IN_METHOD, false},
    {"LineNumberTable", read_line_numbers, JAVA_1_1, IN_CODE, true},
    {"LocalVariableTable", read_local_variables, JAVA_1_1, IN_CODE, true},
    {"StackMapTable", skip_contents, JAVA_6, IN_CODE, false},
    {"LocalVariableTypeTable", check_local_variable_types, JAVA_5, IN_CODE, true},
    {"Signature", read_signature, JAVA_5, IN_DECLARATION, false},
    {"Exceptions", read_exceptions, JAVA_1_1, IN_METHOD, true},
    {"ConstantValue", read_constant_value, JAVA_1_1, IN_FIELD, false},
    {"SourceFile", read_source_file, JAVA_1_1, IN_CLASS, false},
    {"InnerClasses", read_inner_classes, JAVA_1_1, IN_CLASS, false},
    {"NestHost", read_nest_host, JAVA_11, IN_CLASS, false},
    {"NestMembers", read_nest_members, JAVA_11, IN_CLASS, false},
    {"EnclosingMethod", read_enclosing_method, JAVA_5, IN_CLASS, false},
    {"BootstrapMethods", read_bootstrap_methods, JAVA_7, IN_CLASS, false},
    {"RuntimeVisibleAnnotations", read_annotations, JAVA_5, IN_DECLARATION, false},
    {"RuntimeVisibleTypeAnnotations", read_type_annotations, JAVA_5, IN_DECLARATION, false},
    {"RuntimeVisibleParameterAnnotations", read_parameter_annotations, JAVA_5, IN_METHOD, false},
    {"RuntimeInvisibleAnnotations", skip_contents, JAVA_5, IN_DECLARATION, false},
    {"RuntimeInvisibleTypeAnnotations", skip_contents, JAVA_5, IN_DECLARATION, false},
    {"RuntimeInvisibleParameterAnnotations", skip_contents, JAVA_5, IN_METHOD, false},
    {"AnnotationDefault", read_annotation_default, JAVA_5, IN_METHOD, false},
    {"MethodParameters", read_method_parameters, JAVA_1_1, IN_METHOD, false},
    {"Record", read_record, JAVA_16, IN_CLASS, false},
    {"PermittedSubclasses", read_permitted_subclasses, JAVA_17, IN_CLASS, false},
    {"SourceDebugExtension", skip_contents, JAVA_1_1, IN_CLASS, false},
    {"Synthetic", read_nothing, JAVA_1_1, IN_CLASS | IN_FIELD | IN_METHOD, true},
    {"Deprecated", read_nothing, JAVA_1_1, IN_CLASS | IN_FIELD | IN_METHOD, true},
};
_Static_assert(COUNT_OF(attribute_kinds) <= 32, "read_attributes has one bit for each");

static const AttributeKind *find_kind(const Parser *parser, const char *name, Place place) {
    for (size_t i = 0; i < COUNT_OF(attribute_kinds); i++) {
        const AttributeKind *kind = &attribute_kinds[i];
        if (kind->places & place && strcmp(kind->name, name) == 0) {
            return parser->file->major_version >= kind->first_version ? kind : NULL;
        }
    }
    return NULL;
}

static bool read_attributes(Parser *parser, const Owner *owner) {
    uint32_t seen = 0;
    for (uint32_t count = parser_u16(parser); count > 0; count--) {
        const char *name;
        if (!parser_read_text(parser, "attribute name", &name)) return false;
        uint32_t length = reader_big_u32(&parser->reader);
        const uint8_t *contents = reader_take(&parser->reader, length);
        if (!parser_is_intact(parser)) return false;
        const AttributeKind *kind = find_kind(parser, name, owner->place);
        if (!kind) continue;
        uint32_t bit = 1U << (kind - attribute_kinds);
        if (seen & bit && !kind->may_repeat) return parser_fail_in_file(parser, "Multiple '%s' attributes", name);
        seen |= bit;

        Parser inside = *parser;
        inside.reader = reader_over((Bytes){contents, length});
        bool is_sound = kind->read(&inside, owner);
        if (inside.reader.failed || (is_sound && reader_remaining(&inside.reader))) {
            return parser_fail_in_file(parser, "Wrong %s attribute length %u", name, length);
        }
        if (!is_sound) return false;
    }
    return parser_is_intact(parser);
}

bool parser_read_field_attributes(Parser *parser, ClassFileField *field) {
    return read_attributes(parser, &(Owner){.place = IN_FIELD, .common = &field->common, .field = field});
}

bool parser_read_method_attributes(Parser *parser, ClassFileMethod *method) {
    return read_attributes(parser, &(Owner){.place = IN_METHOD, .common = &method->common, .method = method});
}

bool parser_read_class_attributes(Parser *parser) {
    ClassFile *file = parser->file;
    if (!read_attributes(parser, &(Owner){.place = IN_CLASS, .common = &file->common})) return false;
    if (file->nest_host && file->nest_members.bytes) {
        return parser_fail_in_file(parser, "Conflicting NestHost and NestMembers attributes");
    }
    for (uint32_t i = 1; i < file->constant_count; i++) {
        const Constant *constant = &file->constants[i];
        if ((constant->tag == CONSTANT_DYNAMIC || constant->tag == CONSTANT_INVOKE_DYNAMIC) &&
            constant->first >= file->bootstrap_method_count) {
            return parser_fail_in_file(parser, file->bootstrap_methods ? "Short length on BootstrapMethods"
                                                                       : "Missing BootstrapMethods attribute");
        }
    }
    return true;
}
