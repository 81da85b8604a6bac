#include "classfile/class_file.h"

#include "base/hash_table.h"
#include "classfile/parser.h"
#include "classfile/signature.h"
#include "dex/access_flags.h"

#include <stdarg.h>
#include <stdio.h>

enum { PREVIEW_MINOR_VERSION = 65535 };
/* Any two bytes of the file may stand for its longest name or descriptor, which DEX then has to look up. */
#define SIZE_TIMES_NAME_LIMIT (8 * GIB)

static bool fail_with(Parser *parser, const char *place, const char *name, const char *format, va_list arguments) {
    if (parser->reader.failed) return error_set_kind(parser->error, ERROR_FORMAT, "Truncated class file");
    char cause[sizeof parser->error->message];
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    return error_set_kind(parser->error, ERROR_FORMAT, "%s%s%s", cause, place, name);
}

bool parser_fail(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_with(parser, "", "", format, arguments);
    va_end(arguments);
    return false;
}

bool parser_fail_in_file(Parser *parser, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_with(parser, " in class file ", parser->name, format, arguments);
    va_end(arguments);
    return false;
}

static bool check_version(Parser *parser, bool enable_preview) {
    unsigned major = parser->file->major_version;
    unsigned minor = parser->file->minor_version;
    if (major > JAVA_17) {
        return error_set_kind(parser->error, ERROR_VERSION,
                              "%s has been compiled by a more recent version of the Java Runtime (class file version "
                              "%u.%u), this version of the Java Runtime only recognizes class file versions up to %u.0",
                              parser->name, major, minor, JAVA_17);
    }
    const char *fault;
    if (major < JAVA_1_1) {
        fault = "an invalid major version";
    } else if (major < JAVA_12 || minor == 0) {
        return true;
    } else if (minor != PREVIEW_MINOR_VERSION) {
        fault = "an invalid non-zero minor version";
    } else if (major != JAVA_17) {
        fault = "preview features that are unsupported. This version of the Java Runtime only recognizes preview "
                "features for class file version 61.65535";
    } else {
        return enable_preview || error_set_kind(parser->error, ERROR_VERSION,
                                                "Preview features are not enabled for %s (class file version %u.%u). "
                                                "Try running with '--enable-preview'",
                                                parser->name, major, minor);
    }
    return error_set_kind(parser->error, ERROR_VERSION, "%s (class file version %u.%u) was compiled with %s",
                          parser->name, major, minor, fault);
}

static bool read_header(Parser *parser, bool enable_preview) {
    uint32_t magic = reader_big_u32(&parser->reader);
    parser->file->minor_version = parser_u16(parser);
    parser->file->major_version = parser_u16(parser);
    if (!parser_is_intact(parser)) return false;
    if (magic != CLASS_FILE_MAGIC) return parser_fail_in_file(parser, "Incompatible magic value %u", magic);
    return check_version(parser, enable_preview);
}

/* A member or an interface, which a class may declare once. */
typedef struct {
    const char *name, *descriptor;
} Declaration;

static bool is_same_declaration(const void *entry, const void *key) {
    const Declaration *left = entry;
    const Declaration *right = key;
    return strcmp(left->name, right->name) == 0 && strcmp(left->descriptor, right->descriptor) == 0;
}

/* Returns false if `seen` already has it. */
static bool declare(Parser *parser, HashTable *seen, const char *name, const char *descriptor) {
    Declaration *declaration = ARENA_NEW(parser->arena, Declaration);
    *declaration = (Declaration){name, descriptor};
    uint32_t hash = hash_word((uint64_t)hash_text(name) << 32 | hash_text(descriptor));
    if (hash_table_find(seen, hash, is_same_declaration, declaration)) return false;
    hash_table_add(seen, parser->arena, hash, declaration);
    return true;
}

static bool read_this_and_super(Parser *parser) {
    ClassFile *file = parser->file;
    file->access_flags = parser_u16(parser);
    if (!parser_check_class_flags(parser, &file->access_flags, false)) return false;
    if (parser->module_tag) return parser_fail_in_file(parser, "Unknown constant tag %u", parser->module_tag);
    if (!parser_read_index(parser, CONSTANT_CLASS, "this class", &file->this_class)) return false;
    file->name = file->constants[file->this_class].text;
    if (file->name[0] == '[') return parser_fail_in_file(parser, "Bad class name");
    parser->name = file->name;

    file->super_class = parser_u16(parser);
    if (!file->super_class && strcmp(file->name, "java/lang/Object") == 0) return true;
    if (class_file_tag(file, file->super_class) != CONSTANT_CLASS) {
        return parser_fail_in_file(parser, "Invalid superclass index %u", file->super_class);
    }
    const char *super_name = file->constants[file->super_class].text;
    if (super_name[0] == '[') return parser_fail_in_file(parser, "Bad superclass name");
    if (file->access_flags & ACC_INTERFACE && strcmp(super_name, "java/lang/Object") != 0) {
        return parser_fail_in_file(parser, "Interfaces must have java.lang.Object as superclass");
    }
    return true;
}

static bool read_interfaces(Parser *parser) {
    ClassFile *file = parser->file;
    file->interfaces = parser_table(parser, parser_u16(parser));
    HashTable seen = {0};
    for (uint32_t i = 0; i < file->interfaces.count; i++) {
        uint16_t index = index_table_get(file->interfaces, i);
        if (class_file_tag(file, index) != CONSTANT_CLASS) {
            return parser_fail_in_file(parser, "Interface name has bad constant pool index %u", index);
        }
        const char *name = file->constants[index].text;
        if (name[0] == '[') return parser_fail_in_file(parser, "Bad interface name");
        if (!declare(parser, &seen, name, "")) {
            return parser_fail_in_file(parser, "Duplicate interface name \"%s\"", name);
        }
    }
    return true;
}

/* Reads a count of members, each of which takes at least eight bytes. */
static bool read_member_count(Parser *parser, uint32_t *count) {
    *count = parser_u16(parser);
    if (*count > reader_remaining(&parser->reader) / 8) parser->reader.failed = true;
    return parser_is_intact(parser);
}

static bool read_fields(Parser *parser) {
    ClassFile *file = parser->file;
    if (!read_member_count(parser, &file->field_count)) return false;
    file->fields = ARENA_ARRAY(parser->arena, ClassFileField, file->field_count);
    HashTable seen = {0};
    for (uint32_t i = 0; i < file->field_count; i++) {
        ClassFileField *field = &file->fields[i];
        field->access_flags = parser_u16(parser);
        if (!parser_check_field_flags(parser, field) ||
            !parser_read_name_and_descriptor(parser, false, &field->name, &field->descriptor) ||
            !parser_read_field_attributes(parser, field)) {
            return false;
        }
        if (!declare(parser, &seen, field->name, field->descriptor)) {
            return parser_fail_in_file(parser, "Duplicate field name \"%s\" with signature \"%s\"", field->name,
                                       field->descriptor);
        }
    }
    return true;
}

static bool read_method(Parser *parser, ClassFileMethod *method) {
    method->access_flags = parser_u16(parser);
    if (!parser_read_name_and_descriptor(parser, true, &method->name, &method->descriptor) ||
        !parser_check_method_flags(parser, method)) {
        return false;
    }
    uint32_t argument_words = signature_argument_words(method->descriptor) + !(method->access_flags & ACC_STATIC);
    if (argument_words > MAX_ARGUMENT_WORDS)
        return parser_fail_in_file(parser, "Too many arguments in method signature");
    if (!parser_read_method_attributes(parser, method)) return false;
    if (method->access_flags & (ACC_NATIVE | ACC_ABSTRACT)) {
        return !method->code || parser_fail_in_file(parser, "Code attribute in native or abstract methods");
    }
    if (!method->code) {
        return parser_fail_in_file(parser, "Absent Code attribute in method that is not native or abstract");
    }
    return argument_words <= method->code->max_locals || parser_fail_in_file(parser, "Arguments can't fit into locals");
}

static bool read_methods(Parser *parser) {
    ClassFile *file = parser->file;
    if (!read_member_count(parser, &file->method_count)) return false;
    file->methods = ARENA_ARRAY(parser->arena, ClassFileMethod, file->method_count);
    HashTable seen = {0};
    for (uint32_t i = 0; i < file->method_count; i++) {
        ClassFileMethod *method = &file->methods[i];
        if (!read_method(parser, method)) return false;
        if (!declare(parser, &seen, method->name, method->descriptor)) {
            return parser_fail_in_file(parser, "Duplicate method name \"%s\" with signature \"%s\"", method->name,
                                       method->descriptor);
        }
    }
    return true;
}

bool class_file_read(ClassFile *file, Bytes bytes, const TranslateOptions *options, Arena *arena, Error *error) {
    *file = (ClassFile){.size_bytes = bytes.size};
    Parser parser = {.reader = reader_over(bytes),
                     .file = file,
                     .name = options->expected_name ? options->expected_name : "<Unknown>",
                     .options = options,
                     .arena = arena,
                     .error = error};
    if (!read_header(&parser, options->enable_preview) || !parser_read_constant_pool(&parser) ||
        !read_this_and_super(&parser) || !read_interfaces(&parser) || !read_fields(&parser) || !read_methods(&parser) ||
        !parser_read_class_attributes(&parser)) {
        return false;
    }
    if (bytes.size * file->longest_name_bytes > SIZE_TIMES_NAME_LIMIT) {
        return parser_fail_in_file(&parser, "A name of %zu bytes is too long for roe, given the size of the class,",
                                   file->longest_name_bytes);
    }
    return !reader_remaining(&parser.reader) ||
           parser_fail(&parser, "Extra bytes at the end of class file %s", parser.name);
}
