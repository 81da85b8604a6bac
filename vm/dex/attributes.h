/* What a class file says and DEX cannot. It travels in annotations (docs/dex.md), which only this module reads or
 * writes. The same records go into the writer and come out of a file. Files from d8 read the same way, and an
 * annotation of the wrong shape reads as absent.
 *
 * Classes are named by descriptor. Absent text is NULL, and absent Bytes have NULL `bytes`. What is decoded points
 * into the file or the given arena. There are three tiers, from cheap to dear: notes, for class loading; class
 * attributes, for nests, sealing and inner classes; and reflection data. */
#pragma once

#include "dex/dex_file.h"

/* Notes. */

/* The VM's annotations. They are recorded for any class; the runtime honours them in privileged ones. */
enum {
    DEX_NOTE_CALLER_SENSITIVE = 1 << 0,
    DEX_NOTE_HIDDEN = 1 << 1,
    DEX_NOTE_FORCE_INLINE = 1 << 2,
    DEX_NOTE_DONT_INLINE = 1 << 3,
    DEX_NOTE_INTRINSIC_CANDIDATE = 1 << 4,
    DEX_NOTE_LAMBDA_FORM_COMPILED = 1 << 5,
    DEX_NOTE_STABLE = 1 << 6,
    DEX_NOTE_CONTENDED = 1 << 7,
    DEX_NOTE_SCOPED = 1 << 8,
    DEX_NOTE_RESERVED_STACK_ACCESS = 1 << 9,
    DEX_NOTE_VALUE_BASED = 1 << 10,
};

/* The DEX_NOTE_ bit for an annotation's type, or 0. */
uint16_t dex_note_of_annotation(const char *descriptor);

typedef struct {
    uint16_t flags; /* DEX_NOTE_ bits */
    /* A method's registers below this are the translator's scratch and operand stack; the rest are Java's locals. */
    uint16_t temporary_count;
    /* The place among the class's fields, or among its methods. Sort by it: a foreign file may repeat or skip one. */
    uint16_t declaration_index;
} DexMemberNote;

typedef struct {
    uint16_t major_version, minor_version; /* of the class file; 0 if the class was not translated by us */
    uint16_t access_flags;                 /* of the class file, with ACC_SUPER */
    uint16_t flags;                        /* DEX_NOTE_ bits */
    bool is_sealed, is_record;
    DexValues members; /* for dex_notes_next_member */
    uint32_t members_read;
} DexClassNotes;

/* Allocates nothing, and takes constant time. */
DexClassNotes dex_class_notes(const DexFile *file, const DexClassDef *class_def);
/* Whether the class came from Android's tools, and not from our translator. */
bool dex_class_is_foreign(const DexFile *file, const DexClassDef *class_def);
/* Call it once for each member, fields and then methods, in step with DexMembers. */
DexMemberNote dex_notes_next_member(DexClassNotes *notes);

/* Class attributes. */

typedef struct {
    const char *const *descriptors;
    uint32_t count;
} DexClassList;

typedef struct {
    const char *signature;
    const char *nest_host;
    DexClassList nest_members;
    bool is_sealed;
    DexClassList permitted_subclasses;

    /* The class's own entry in InnerClasses, and the entries whose outer class it is, in order. */
    bool is_inner;
    uint16_t inner_access_flags;
    const char *inner_name;      /* NULL if anonymous */
    const char *declaring_class; /* NULL unless it is a member */
    DexClassList member_classes;

    /* EnclosingMethod. Name and descriptor are NULL for a class in an initialiser. */
    const char *enclosing_class, *enclosing_method_name, *enclosing_method_descriptor;
} DexClassAttributes;

DexClassAttributes dex_class_attributes(const DexFile *file, const DexClassDef *class_def, Arena *arena);

/* How a class named a method in invokestatic, invokespecial or a method handle of those kinds. If the method's
 * class turns out to be of the other sort, the JVM throws IncompatibleClassChangeError. */
typedef enum { DEX_OWNER_UNKNOWN, DEX_OWNER_CLASS, DEX_OWNER_INTERFACE } DexOwnerKind;

DexOwnerKind dex_class_method_owner_kind(const DexFile *file, const DexClassDef *class_def, uint32_t method_index);

/* Reflection data. Bytes are the bodies of the class file's RuntimeVisible and AnnotationDefault attributes. */

typedef struct {
    const char *name; /* NULL if it has none */
    uint16_t access_flags;
} DexParameter;

typedef struct {
    const char *signature;
    Bytes annotations, type_annotations;
    /* The rest is for methods. */
    Bytes parameter_annotations, annotation_default;
    DexClassList exceptions;
    bool has_parameters; /* MethodParameters is present */
    uint32_t parameter_count;
    const DexParameter *parameters;
} DexMemberAttributes;

typedef struct {
    const char *name, *descriptor, *signature;
    Bytes annotations, type_annotations;
} DexRecordComponent;

/* A constant-pool entry that annotation bytes refer to. */
typedef struct {
    uint16_t index;
    DexValueKind kind; /* STRING (for a Utf8 entry), INT, LONG, FLOAT or DOUBLE */
    uint64_t bits;     /* as in DexValue */
    const char *text;
} DexPoolEntry;

typedef struct {
    Bytes annotations, type_annotations;
    bool is_record;
    uint32_t component_count;
    const DexRecordComponent *components;
    uint32_t pool_count;
    const DexPoolEntry *pool; /* ascending by index */
} DexClassReflection;

typedef struct {
    DexClassReflection of_class;
    /* In member order: fields[0] is the first static field, and methods[0] the first direct method. */
    const DexMemberAttributes *fields, *methods;
} DexReflection;

/* Decodes the whole class, so keep the result. Android's runtime annotations are converted to class-file bytes. */
const DexReflection *dex_class_reflection(const DexFile *file, const DexClassDef *class_def, Arena *arena);
/* NULL if absent. */
const DexPoolEntry *dex_reflection_find_pool_entry(const DexReflection *reflection, uint32_t index);

/* Call sites. A dynamic constant is a call site marked as constant, with a proto of no parameters that returns the
 * constant's type. Code loads it with invoke-custom and move-result, and all uses of one pool entry share one site.
 * An argument may name such a site, even in a cycle, which must end in StackOverflowError. */

typedef struct {
    uint32_t bootstrap_handle_index, name_index, proto_index;
    bool is_constant;
    DexValues arguments; /* for dex_call_site_next_argument; `remaining` is their number */
} DexCallSite;

DexCallSite dex_call_site(const DexFile *file, uint32_t call_site_index);
/* The kind is a primitive, NULL, STRING, TYPE, METHOD_TYPE, METHOD_HANDLE or DYNAMIC_CONSTANT. False at the end. */
bool dex_call_site_next_argument(DexCallSite *site, DexValue *argument);
