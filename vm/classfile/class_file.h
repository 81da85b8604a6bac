/* A class file that has passed the format checks of JVMS 4.8. Every constant-pool index in these records names a
 * constant of the right kind, and names and descriptors are legal. Bytecode and annotations are not looked into.
 * Text is terminated modified UTF-8 in the arena; Bytes are views into the input, and NULL for an absent attribute. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "base/reader.h"
#include "classfile/translate.h"

#define CLASS_FILE_MAGIC 0xcafebabe

enum {
    JAVA_1_1 = 45,
    JAVA_1_4 = 48,
    JAVA_5 = 49,
    JAVA_6 = 50,
    JAVA_7 = 51,
    JAVA_8 = 52,
    JAVA_9 = 53,
    JAVA_11 = 55,
    JAVA_12 = 56,
    JAVA_16 = 60,
    JAVA_17 = 61,
};

typedef enum {
    CONSTANT_NONE = 0, /* entry 0, and the entry after a long or double */
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELD = 9,
    CONSTANT_METHOD = 10,
    CONSTANT_INTERFACE_METHOD = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} ConstantTag;

typedef enum {
    JVM_REF_GET_FIELD = 1,
    JVM_REF_GET_STATIC,
    JVM_REF_PUT_FIELD,
    JVM_REF_PUT_STATIC,
    JVM_REF_INVOKE_VIRTUAL,
    JVM_REF_INVOKE_STATIC,
    JVM_REF_INVOKE_SPECIAL,
    JVM_REF_NEW_INVOKE_SPECIAL,
    JVM_REF_INVOKE_INTERFACE,
} JvmReferenceKind;

typedef struct {
    uint8_t tag;
    uint8_t legal_as; /* UTF8: the grammars that the text is known to fit */
    /* The two indexes or numbers in the entry, in its order. A text's `first` is its size, a member's its class, a
     * dynamic entry's its bootstrap method, and a method handle's its JvmReferenceKind, with the member as `second`. */
    uint16_t first, second;
    union {
        uint64_t bits; /* numbers */
        /* UTF8, CLASS, STRING, METHOD_TYPE: the text. Members, NAME_AND_TYPE and dynamic entries: the name. */
        const char *text;
    };
    const char *descriptor; /* members, NAME_AND_TYPE and dynamic entries */
} Constant;

/* A table of big-endian 16-bit numbers in the input. */
typedef struct {
    const uint8_t *bytes; /* NULL if absent */
    uint32_t count;
} IndexTable;

static inline uint16_t index_table_get(IndexTable table, size_t index) {
    ASSERT(table.bytes && index < table.count);
    return (uint16_t)(table.bytes[2 * index] << 8 | table.bytes[2 * index + 1]);
}

/* The attributes that classes, fields, methods and record components share. */
typedef struct {
    const char *signature;
    Bytes annotations, type_annotations;
} CommonAttributes;

/* A field, or a record component. */
typedef struct {
    uint16_t access_flags;
    uint16_t constant_value; /* 0 unless the field is static and has one */
    const char *name, *descriptor;
    CommonAttributes common;
} ClassFileField;

typedef struct {
    uint16_t start_pc, end_pc, handler_pc;
    uint16_t catch_type; /* 0 for any */
} ExceptionEntry;

typedef struct {
    uint16_t start_pc, end_pc, slot;
    const char *name, *descriptor;
} LocalVariable;

typedef struct {
    uint16_t max_stack, max_locals;
    Bytes bytecode;
    uint32_t exception_count;
    ExceptionEntry *exceptions;
    VECTOR(IndexTable) line_tables; /* pairs of start_pc and line */
    VECTOR(LocalVariable) locals;   /* empty unless the options keep them */
} CodeAttribute;

typedef struct {
    uint16_t access_flags;
    const char *name, *descriptor;
    CodeAttribute *code; /* NULL if abstract or native */
    CommonAttributes common;
    IndexTable exceptions;
    IndexTable parameters; /* pairs of name and flags. As in HotSpot, the names are not checked here. */
    Bytes parameter_annotations, annotation_default;
} ClassFileMethod;

typedef struct {
    uint16_t method_handle;
    IndexTable arguments;
} BootstrapMethod;

typedef struct {
    uint16_t major_version, minor_version, access_flags;
    uint32_t constant_count, field_count, method_count, bootstrap_method_count, record_component_count;
    size_t size_bytes, longest_name_bytes;
    Constant *constants;
    const char *name;
    uint16_t this_class, super_class; /* only java/lang/Object has no superclass */
    IndexTable interfaces;
    ClassFileField *fields;
    ClassFileMethod *methods;

    CommonAttributes common;
    const char *source_file;
    BootstrapMethod *bootstrap_methods;
    IndexTable inner_classes; /* quadruples of inner class, outer class or 0, name or 0, and flags */
    uint16_t enclosing_class, enclosing_method, nest_host; /* or 0 */
    IndexTable nest_members, permitted_subclasses;
    bool is_record;
    ClassFileField *record_components;
} ClassFile;

MUST_CHECK bool class_file_read(ClassFile *file, Bytes bytes, const TranslateOptions *options, Arena *arena,
                                Error *error);

/* A class's flags, or those in an InnerClasses entry, as the VM understands them. */
uint16_t class_file_clean_flags(const ClassFile *file, uint16_t flags, bool is_inner);

/* CONSTANT_NONE for an index out of range. */
static inline ConstantTag class_file_tag(const ClassFile *file, uint32_t index) {
    return index < file->constant_count ? file->constants[index].tag : CONSTANT_NONE;
}

/* Whether ldc, ldc2_w or a bootstrap argument may name such a constant. */
static inline bool constant_tag_is_loadable(ConstantTag tag) {
    return (tag >= CONSTANT_INTEGER && tag <= CONSTANT_STRING) ||
           (tag >= CONSTANT_METHOD_HANDLE && tag <= CONSTANT_DYNAMIC);
}
