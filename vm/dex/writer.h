/* Builds one DEX file from classes that share its pools.
 *
 * For each class: intern what it names, put the provisional ids in its code, and call dex_writer_add_class or
 * dex_writer_abandon_class. dex_writer_finish sorts the pools and patches the code. The writer copies all that it is
 * given, and the same calls give the same bytes. Text is terminated and valid modified UTF-8 (mutf8_is_valid), and
 * descriptors are valid (descriptor.h).
 *
 * Multidex: interning never fails, but a class that overflows a pool is refused with DEX_ADD_FULL. Finish the file,
 * and translate that class again into the now empty writer. A file passes 65,535 strings only if all its code uses
 * const-string/jumbo, so use that form for a class that is refused even by an empty writer, and const-string otherwise.
 */
#pragma once

#include "dex/attributes.h"

typedef struct DexWriter DexWriter;

MUST_CHECK DexWriter *dex_writer_new(void);
/* For files that leave roe. They have the lowest version that their contents allow, repeat Java's annotations in
 * Android's form, and are made as small as can be, which takes longer. */
MUST_CHECK DexWriter *dex_writer_new_for_export(void);
void dex_writer_free(DexWriter *writer);

/* Each returns a provisional id, the same one for the same thing. Parameters named `_id` are provisional too. */
uint32_t dex_writer_string(DexWriter *writer, const char *text);
uint32_t dex_writer_type(DexWriter *writer, const char *descriptor);
/* `descriptor` is such as "(II)V". */
uint32_t dex_writer_proto(DexWriter *writer, const char *descriptor);
uint32_t dex_writer_field(DexWriter *writer, uint32_t class_type_id, uint32_t name_id, uint32_t type_id);
uint32_t dex_writer_method(DexWriter *writer, uint32_t class_type_id, uint32_t name_id, uint32_t proto_id);
uint32_t dex_writer_method_handle(DexWriter *writer, DexMethodHandleKind kind, uint32_t member_id);

/* `bits` is as in DexValue, with a provisional id for an index. */
typedef struct {
    DexValueKind kind;
    uint64_t bits;
} DexConstant;

typedef struct {
    uint32_t bootstrap_handle_id, name_id, proto_id;
    bool is_constant; /* a dynamic constant of type T has the proto "()T" */
    uint32_t argument_count;
    const DexConstant *arguments;
} DexCallSiteSpec;

/* Call sites are never shared. Each must be defined before its class is added; an argument may name one earlier. */
uint32_t dex_writer_new_call_site(DexWriter *writer);
void dex_writer_define_call_site(DexWriter *writer, uint32_t call_site_id, const DexCallSiteSpec *site);

/* The writer splits a try that is too long for DEX, and shares equal lists of handlers. */
typedef struct {
    uint32_t start_pc, end_pc;
    uint32_t handler_count;     /* at least 1 */
    const DexHandler *handlers; /* with provisional types; any after a catch-all are dropped */
} DexTrySpec;

typedef struct {
    uint32_t pc, line;
} DexLineSpec;

typedef struct {
    uint32_t start_pc, end_pc, register_number, name_id, type_id;
} DexLocalSpec;

typedef struct {
    uint16_t registers_size, ins_size, outs_size;
    uint16_t temporary_count; /* see DexMemberNote */
    uint32_t insns_size, try_count, line_count, local_count;
    const uint16_t *insns;
    const DexTrySpec *tries;    /* ascending, without overlap */
    const DexLineSpec *lines;   /* ascending by pc */
    const DexLocalSpec *locals; /* in any order; optional */
} DexCodeSpec;

/* A field or a method. */
typedef struct {
    uint32_t id;
    /* As in the class file: the writer sets ACC_CONSTRUCTOR, and turns ACC_SYNCHRONIZED into
     * ACC_DECLARED_SYNCHRONIZED unless the method is native. */
    uint32_t access_flags;
    uint16_t note_flags; /* DEX_NOTE_ bits */
    bool has_value;      /* a static field's ConstantValue; an INT is narrowed to the field's type */
    DexConstant value;
    const DexCodeSpec *code; /* NULL unless it is a method with code */
    DexMemberAttributes attributes;
} DexMemberSpec;

typedef struct {
    uint32_t type_id;
    uint32_t superclass_id, source_file_id; /* or DEX_NO_INDEX */
    uint16_t access_flags;                  /* as in the class file */
    uint16_t major_version, minor_version;
    uint16_t note_flags; /* DEX_NOTE_ bits */
    uint32_t interface_count, field_count, method_count;
    const uint32_t *interface_ids;
    const DexMemberSpec *fields, *methods; /* in declaration order */
    /* The methods that it names by InterfaceMethodref in invokestatic, invokespecial or a handle of those kinds. */
    uint32_t interface_method_count;
    const uint32_t *interface_method_ids;
    DexClassAttributes attributes;
    DexClassReflection reflection;
} DexClassSpec;

typedef enum {
    DEX_ADD_DONE,
    DEX_ADD_FULL,      /* a pool overflowed */
    DEX_ADD_DUPLICATE, /* the file defines this class already, and that definition stands */
    DEX_ADD_INVALID,   /* it repeats a member, or a method has more handlers than DEX can hold */
} DexAddResult;

/* Any result but DEX_ADD_DONE fills `error` and abandons the class. */
MUST_CHECK DexAddResult dex_writer_add_class(DexWriter *writer, const DexClassSpec *spec, Error *error);
/* Forgets all that was interned since the last class was added. Those ids are void. */
void dex_writer_abandon_class(DexWriter *writer);
uint32_t dex_writer_class_count(const DexWriter *writer);

typedef enum {
    DEX_FINISH_SIGNED,
    DEX_FINISH_UNSIGNED, /* leaves the SHA-1 zero, which nothing checks */
    DEX_FINISH_BARE,     /* and the Adler-32 too, so it is fit only for this process */
} DexFinish;

/* Writes the file into `output`, which is empty, with supertypes before their subclasses. Leaves the writer empty. */
void dex_writer_finish(DexWriter *writer, DexFinish finish, Buffer *output);
