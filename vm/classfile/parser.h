/* What the parts of the class-file reader share. Nothing outside the reader includes this. */
#pragma once

#include "classfile/class_file.h"

typedef struct {
    Reader reader; /* over the whole file, or the attribute being read */
    ClassFile *file;
    const char *name;   /* for messages */
    uint8_t module_tag; /* of a constant that only a module descriptor may have, once one is seen */
    const TranslateOptions *options;
    Arena *arena;
    Error *error;
} Parser;

/* These set ERROR_FORMAT and return false. After a short read, the message says that instead. */
COLD PRINTF_LIKE(2) bool parser_fail(Parser *parser, const char *format, ...);
/* Appends " in class file NAME". */
COLD PRINTF_LIKE(2) bool parser_fail_in_file(Parser *parser, const char *format, ...);

/* Returns false, with the error set, after a short read. */
MUST_CHECK static inline bool parser_is_intact(Parser *parser) {
    return !parser->reader.failed || parser_fail(parser, "Truncated class file");
}

static inline uint16_t parser_u16(Parser *parser) {
    return reader_big_u16(&parser->reader);
}

/* Empty after a short read. */
static inline IndexTable parser_table(Parser *parser, uint32_t count) {
    const uint8_t *bytes = reader_take(&parser->reader, 2 * (size_t)count);
    return (IndexTable){bytes, bytes ? count : 0};
}

/* constant_pool.c */

typedef enum { FIELD_NAME, METHOD_NAME, CLASS_NAME, FIELD_DESCRIPTOR, METHOD_DESCRIPTOR } Grammar;

MUST_CHECK bool parser_read_constant_pool(Parser *parser);
/* Reads an index, which must name a constant with that tag. `role` completes the message. */
MUST_CHECK bool parser_read_index(Parser *parser, ConstantTag tag, const char *role, uint16_t *index);
MUST_CHECK bool parser_check_index(Parser *parser, ConstantTag tag, const char *role, uint16_t index);
MUST_CHECK bool parser_read_text(Parser *parser, const char *role, const char **text);
/* Reads the two indexes and checks their grammar. */
MUST_CHECK bool parser_read_name_and_descriptor(Parser *parser, bool is_method, const char **name,
                                                const char **descriptor);

/* class_attributes.c */

MUST_CHECK bool parser_read_field_attributes(Parser *parser, ClassFileField *field);
MUST_CHECK bool parser_read_method_attributes(Parser *parser, ClassFileMethod *method);
MUST_CHECK bool parser_read_class_attributes(Parser *parser);

/* modifiers.c. Each drops the bits that have no meaning, then checks the combination. */

MUST_CHECK bool parser_check_class_flags(Parser *parser, uint16_t *flags, bool is_inner);
MUST_CHECK bool parser_check_field_flags(Parser *parser, ClassFileField *field);
MUST_CHECK bool parser_check_method_flags(Parser *parser, ClassFileMethod *method);
