/* Reads and checks a class file's constant pool, and links each entry to the text that it names. */
#include "classfile/parser.h"
#include "classfile/signature.h"
#include "dex/descriptor.h"
#include "dex/mutf8.h"

/* Old class files may spell a character at more than its length, and DEX may not. NULL if the fault is another. */
static const char *respell(Parser *parser, const char *text, size_t size_bytes) {
    uint16_t *units = ARENA_ARRAY(parser->arena, uint16_t, size_bytes);
    size_t length = mutf8_to_utf16(text, size_bytes, units);
    size_t at = 0;
    for (size_t i = 0; i < length; i++) {
        uint8_t lead = (uint8_t)text[at];
        size_t width = lead < 0x80 ? 1 : lead < 0xe0 ? 2 : 3;
        if (!lead || width > size_bytes - at || mutf8_utf16_length(text + at, width) != 1) return NULL;
        at += width;
    }
    char *respelt = ARENA_ARRAY(parser->arena, char, mutf8_size_of_utf16(units, length) + 1);
    mutf8_from_utf16(units, length, respelt);
    return respelt;
}

static bool read_utf8(Parser *parser, Constant *constant) {
    uint16_t size_bytes = constant->first = parser_u16(parser);
    const char *text = (const char *)reader_take(&parser->reader, size_bytes);
    if (!parser_is_intact(parser)) return false;
    if (mutf8_is_valid(text, size_bytes)) {
        constant->text = arena_copy_text(parser->arena, text, size_bytes);
    } else if (parser->file->major_version < JAVA_1_4) {
        constant->text = respell(parser, text, size_bytes);
    }
    return constant->text || parser_fail_in_file(parser, "Illegal UTF8 string in constant pool");
}

static uint16_t first_version_with(ConstantTag tag) {
    switch (tag) {
    case CONSTANT_METHOD_HANDLE:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_INVOKE_DYNAMIC: return JAVA_7;
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE: return JAVA_9;
    case CONSTANT_DYNAMIC: return JAVA_11;
    default: return JAVA_1_1;
    }
}

static bool read_constant(Parser *parser, Constant *constant) {
    Reader *reader = &parser->reader;
    constant->tag = reader_u8(reader);
    if (parser->file->major_version < first_version_with(constant->tag)) {
        return parser_fail_in_file(parser, "Class file version does not support constant tag %u", constant->tag);
    }
    switch (constant->tag) {
    case CONSTANT_UTF8: return read_utf8(parser, constant);
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: constant->bits = reader_big_u32(reader); return true;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: constant->bits = reader_big_u64(reader); return true;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: constant->first = parser_u16(parser); return true;
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE:
        parser->module_tag = constant->tag;
        constant->first = parser_u16(parser);
        return true;
    case CONSTANT_METHOD_HANDLE:
        constant->first = reader_u8(reader);
        constant->second = parser_u16(parser);
        return true;
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_NAME_AND_TYPE:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        constant->first = parser_u16(parser);
        constant->second = parser_u16(parser);
        return true;
    default: return parser_fail_in_file(parser, "Unknown constant tag %u", constant->tag);
    }
}

/* "java/lang/String", or an array's descriptor. */
static bool is_class_name(const char *name) {
    if (*name == '[') return descriptor_is_field_type(name);
    for (;; name++) {
        size_t length = strcspn(name, ".;[/");
        name += length;
        if (!length || *name != '/') return length && !*name;
    }
}

static void note_length(Parser *parser, const Constant *utf8) {
    parser->file->longest_name_bytes = MAX(parser->file->longest_name_bytes, utf8->first);
}

/* Remembers the answer, so that many entries naming one long text cost no more than their own size. */
static bool fits_grammar(Parser *parser, Constant *utf8, Grammar grammar) {
    static bool (*const tests[])(const char *) = {
        [FIELD_NAME] = descriptor_is_field_name,
        [METHOD_NAME] = descriptor_is_method_name,
        [CLASS_NAME] = is_class_name,
        [FIELD_DESCRIPTOR] = descriptor_is_field_type,
        [METHOD_DESCRIPTOR] = descriptor_is_method,
    };
    if (utf8->legal_as & 1U << grammar) return true;
    if (!tests[grammar](utf8->text)) return false;
    note_length(parser, utf8);
    utf8->legal_as |= 1U << grammar;
    return true;
}

static bool check_name_and_descriptor(Parser *parser, bool is_method, uint16_t name_index, uint16_t descriptor_index) {
    Constant *name = &parser->file->constants[name_index];
    Constant *descriptor = &parser->file->constants[descriptor_index];
    if (!fits_grammar(parser, name, is_method ? METHOD_NAME : FIELD_NAME)) {
        return parser_fail(parser, "Illegal %s name \"%s\" in class %s", is_method ? "method" : "field", name->text,
                           parser->name);
    }
    bool is_legal = fits_grammar(parser, descriptor, is_method ? METHOD_DESCRIPTOR : FIELD_DESCRIPTOR);
    if (is_legal && is_method && name->text[0] == '<') {
        bool must_be_bare = name->text[1] == 'c' && parser->file->major_version >= JAVA_7;
        is_legal =
            must_be_bare ? strcmp(descriptor->text, "()V") == 0 : *signature_return_type(descriptor->text) == 'V';
    }
    return is_legal || parser_fail(parser, "%s \"%s\" in class %s has illegal signature \"%s\"",
                                   is_method ? "Method" : "Field", name->text, parser->name, descriptor->text);
}

bool parser_check_index(Parser *parser, ConstantTag tag, const char *role, uint16_t index) {
    return class_file_tag(parser->file, index) == tag ||
           parser_fail_in_file(parser, "Invalid constant pool index %u%s%s", index, *role ? " for " : "", role);
}

bool parser_read_index(Parser *parser, ConstantTag tag, const char *role, uint16_t *index) {
    *index = parser_u16(parser);
    return parser_check_index(parser, tag, role, *index);
}

bool parser_read_text(Parser *parser, const char *role, const char **text) {
    uint16_t index;
    if (!parser_read_index(parser, CONSTANT_UTF8, role, &index)) return false;
    *text = parser->file->constants[index].text;
    note_length(parser, &parser->file->constants[index]);
    return true;
}

bool parser_read_name_and_descriptor(Parser *parser, bool is_method, const char **name, const char **descriptor) {
    uint16_t name_index;
    uint16_t descriptor_index;
    if (!parser_read_index(parser, CONSTANT_UTF8, is_method ? "method name" : "field name", &name_index) ||
        !parser_read_index(parser, CONSTANT_UTF8, is_method ? "method signature" : "field signature",
                           &descriptor_index)) {
        return false;
    }
    *name = parser->file->constants[name_index].text;
    *descriptor = parser->file->constants[descriptor_index].text;
    return check_name_and_descriptor(parser, is_method, name_index, descriptor_index);
}

/* Entries that name only text. */
static bool link_text(Parser *parser, Constant *constant) {
    ConstantTag tag = constant->tag;
    if (tag != CONSTANT_CLASS && tag != CONSTANT_STRING && tag != CONSTANT_METHOD_TYPE &&
        tag != CONSTANT_NAME_AND_TYPE) {
        return true;
    }
    if (!parser_check_index(parser, CONSTANT_UTF8, "", constant->first)) return false;
    Constant *utf8 = &parser->file->constants[constant->first];
    constant->text = utf8->text;
    if (tag == CONSTANT_CLASS && !fits_grammar(parser, utf8, CLASS_NAME)) {
        return parser_fail_in_file(parser, "Illegal class name \"%s\"", utf8->text);
    }
    if (tag == CONSTANT_METHOD_TYPE && !fits_grammar(parser, utf8, METHOD_DESCRIPTOR)) {
        return parser_fail(parser, "Method \"\" in class %s has illegal signature \"%s\"", parser->name, utf8->text);
    }
    if (tag != CONSTANT_NAME_AND_TYPE) return true;
    if (!parser_check_index(parser, CONSTANT_UTF8, "", constant->second)) return false;
    constant->descriptor = parser->file->constants[constant->second].text;
    return check_name_and_descriptor(parser, constant->descriptor[0] == '(', constant->first, constant->second);
}

/* Entries that name a NAME_AND_TYPE. */
static bool link_member(Parser *parser, Constant *constant) {
    ConstantTag tag = constant->tag;
    bool is_member = tag >= CONSTANT_FIELD && tag <= CONSTANT_INTERFACE_METHOD;
    if (!is_member && tag != CONSTANT_DYNAMIC && tag != CONSTANT_INVOKE_DYNAMIC) return true;
    if (is_member && !parser_check_index(parser, CONSTANT_CLASS, "", constant->first)) return false;
    if (!parser_check_index(parser, CONSTANT_NAME_AND_TYPE, "", constant->second)) return false;
    const Constant *pair = &parser->file->constants[constant->second];
    constant->text = pair->text;
    constant->descriptor = pair->descriptor;
    if (tag == CONSTANT_METHOD && strcmp(pair->text, "<clinit>") == 0) {
        return parser_fail_in_file(parser, "Bad method name at constant pool index %u", pair->first);
    }
    bool is_method = tag != CONSTANT_FIELD && tag != CONSTANT_DYNAMIC;
    return check_name_and_descriptor(parser, is_method, pair->first, pair->second);
}

static bool check_method_handle(Parser *parser, const Constant *handle) {
    if (handle->first < JVM_REF_GET_FIELD || handle->first > JVM_REF_INVOKE_INTERFACE) {
        return parser_fail_in_file(parser, "Bad method handle kind at constant pool index %td",
                                   handle - parser->file->constants);
    }
    bool may_be_either = (handle->first == JVM_REF_INVOKE_STATIC || handle->first == JVM_REF_INVOKE_SPECIAL) &&
                         parser->file->major_version >= JAVA_8;
    bool is_in_interface = handle->first == JVM_REF_INVOKE_INTERFACE ||
                           (may_be_either && class_file_tag(parser->file, handle->second) == CONSTANT_INTERFACE_METHOD);
    ConstantTag method_tag = is_in_interface ? CONSTANT_INTERFACE_METHOD : CONSTANT_METHOD;
    bool is_field = handle->first <= JVM_REF_PUT_STATIC;
    if (!parser_check_index(parser, is_field ? CONSTANT_FIELD : method_tag, "method handle", handle->second)) {
        return false;
    }
    bool wants_constructor = handle->first == JVM_REF_NEW_INVOKE_SPECIAL;
    return is_field || wants_constructor == (parser->file->constants[handle->second].text[0] == '<') ||
           parser_fail_in_file(parser, "Bad %s name at constant pool index %u",
                               wants_constructor ? "constructor" : "method", handle->second);
}

bool parser_read_constant_pool(Parser *parser) {
    uint32_t count = parser_u16(parser);
    if (!count) return parser_fail_in_file(parser, "Illegal constant pool size 0");
    if (count > reader_remaining(&parser->reader)) return parser_fail(parser, "Truncated class file");
    Constant *constants = ARENA_ARRAY(parser->arena, Constant, count);
    parser->file->constants = constants;
    parser->file->constant_count = count;
    for (uint32_t i = 1; i < count; i++) {
        if (!read_constant(parser, &constants[i])) return false;
        if ((constants[i].tag == CONSTANT_LONG || constants[i].tag == CONSTANT_DOUBLE) && ++i == count) {
            return parser_fail_in_file(parser, "Invalid constant pool entry %u", i - 1);
        }
    }
    if (!parser_is_intact(parser)) return false;
    for (uint32_t i = 1; i < count; i++) {
        if (!link_text(parser, &constants[i])) return false;
    }
    for (uint32_t i = 1; i < count; i++) {
        if (!link_member(parser, &constants[i])) return false;
    }
    for (uint32_t i = 1; i < count; i++) {
        if (constants[i].tag == CONSTANT_METHOD_HANDLE && !check_method_handle(parser, &constants[i])) return false;
    }
    return true;
}

static const uint8_t constant_bytes[] = {
    [CONSTANT_INTEGER] = 4,        [CONSTANT_FLOAT] = 4,
    [CONSTANT_LONG] = 8,           [CONSTANT_DOUBLE] = 8,
    [CONSTANT_CLASS] = 2,          [CONSTANT_STRING] = 2,
    [CONSTANT_FIELD] = 4,          [CONSTANT_METHOD] = 4,
    [CONSTANT_NAME_AND_TYPE] = 4,  [CONSTANT_INTERFACE_METHOD] = 4,
    [CONSTANT_METHOD_HANDLE] = 3,  [CONSTANT_METHOD_TYPE] = 2,
    [CONSTANT_INVOKE_DYNAMIC] = 4, [CONSTANT_DYNAMIC] = 4,
    [CONSTANT_MODULE] = 2,         [CONSTANT_PACKAGE] = 2,
};

/* Returns a reader at entry `index` of the pool that `reader` starts at. An unknown tag makes it fail. */
static Reader skip_to_constant(Reader reader, uint32_t index) {
    uint32_t at = 1;
    for (; at < index && !reader.failed; at++) {
        uint8_t tag = reader_u8(&reader);
        size_t size = tag < COUNT_OF(constant_bytes) ? constant_bytes[tag] : 0;
        if (tag != CONSTANT_UTF8 && !size) reader.failed = true;
        reader_take(&reader, size ? size : reader_big_u16(&reader));
        if (size == sizeof(uint64_t)) at++;
    }
    if (at != index) reader.failed = true;
    return reader;
}

bool translate_peek_name(Bytes class_file, Bytes *name, Error *error) {
    Reader pool = reader_over(class_file);
    bool has_magic = reader_big_u32(&pool) == CLASS_FILE_MAGIC;
    reader_big_u32(&pool); /* the version */
    uint16_t count = reader_big_u16(&pool);
    Reader header = skip_to_constant(pool, count);
    reader_big_u16(&header); /* the flags */
    uint16_t class_index = reader_big_u16(&header);
    Reader class = skip_to_constant(pool, class_index < count ? class_index : 0);
    uint16_t name_index = reader_u8(&class) == CONSTANT_CLASS ? reader_big_u16(&class) : 0;
    Reader text = skip_to_constant(pool, name_index < count ? name_index : 0);
    if (has_magic && reader_u8(&text) == CONSTANT_UTF8) {
        name->size = reader_big_u16(&text);
        name->bytes = reader_take(&text, name->size);
        if (name->bytes) return true;
    }
    /* The full reader meets the same fault, and can name it. */
    SCOPED_ARENA(arena);
    ClassFile file;
    bool is_sound = class_file_read(&file, class_file, &(TranslateOptions){0}, &arena, error);
    CHECK(!is_sound);
    return false;
}
