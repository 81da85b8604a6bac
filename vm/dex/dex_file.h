/* A DEX file in memory. dex_file_open checks its whole structure once, so no accessor checks anything: an index
 * that comes from the file's tables is good, and one that comes from an instruction is the verifier's to check.
 *
 * A DexFile holds only pointers into the bytes, which the caller keeps alive. It needs no closing, and may be copied
 * or stored in an image. Strings are terminated modified UTF-8, and within one file equal strings are one pointer. */
#pragma once

#include "base/error.h"
#include "dex/access_flags.h"
#include "dex/format.h"
#include "dex/leb128.h"
#include "dex/opcodes.h"
#include "dex/value.h"

typedef struct DexFile {
    const uint8_t *bytes;
    const uint32_t *string_offsets;
    const uint32_t *type_strings;
    const DexProtoId *protos;
    const DexFieldId *fields;
    const DexMethodId *methods;
    const DexClassDef *class_defs;
    const uint32_t *call_site_offsets;
    const DexMethodHandle *method_handles;
    uint32_t size_bytes, version; /* 35 to 41 */
    uint32_t string_count, type_count, proto_count, field_count, method_count;
    uint32_t class_def_count, call_site_count, method_handle_count;
} DexFile;

/* Checks everything but the instructions, in linear time. `bytes` is aligned to 4. Errors are ERROR_FORMAT.
 * Of a container it opens the first file: see container.h. */
MUST_CHECK bool dex_file_open(Bytes bytes, DexFile *file, Error *error);
/* In constant time, for bytes that our writer made or that were checked before. */
void dex_file_open_trusted(const uint8_t *start, DexFile *file);
/* Whether the bytes start as DEX of any version does. */
bool dex_file_has_magic(Bytes bytes);
/* What the header's checksum should be. `bytes` holds at least a header. */
uint32_t dex_file_checksum(Bytes bytes);

uint32_t dex_pool_size(const DexFile *file, DexPool pool);

/* Strings and types. */

static inline const char *dex_string_with_length(const DexFile *file, uint32_t index, uint32_t *utf16_length) {
    const uint8_t *at = file->bytes + file->string_offsets[index];
    *utf16_length = leb128_read(&at);
    return (const char *)at;
}

static inline const char *dex_string(const DexFile *file, uint32_t index) {
    uint32_t utf16_length;
    return dex_string_with_length(file, index, &utf16_length);
}

static inline const char *dex_type_descriptor(const DexFile *file, uint32_t type_index) {
    return dex_string(file, file->type_strings[type_index]);
}

/* By binary search. DEX_NO_INDEX if absent. */
uint32_t dex_find_string(const DexFile *file, const char *text);
uint32_t dex_find_type(const DexFile *file, const char *descriptor);

typedef struct {
    const uint16_t *type_indexes;
    uint32_t count;
} DexTypeList;

static inline DexTypeList dex_type_list_at(const DexFile *file, uint32_t offset) {
    const uint32_t *list = (const uint32_t *)(file->bytes + offset);
    return (DexTypeList){(const uint16_t *)(list + 1), offset ? *list : 0};
}

/* Protos. A shorty is the return type, then the parameters, a character each, with 'L' for any reference. */

static inline const char *dex_proto_shorty(const DexFile *file, uint32_t proto_index) {
    return dex_string(file, file->protos[proto_index].shorty_index);
}

static inline const char *dex_proto_return_descriptor(const DexFile *file, uint32_t proto_index) {
    return dex_type_descriptor(file, file->protos[proto_index].return_type_index);
}

static inline DexTypeList dex_proto_parameters(const DexFile *file, uint32_t proto_index) {
    return dex_type_list_at(file, file->protos[proto_index].parameters_offset);
}

bool dex_proto_equals(const DexFile *file, uint32_t proto_index, const DexFile *other, uint32_t other_proto_index);
/* `descriptor` is any text; it matches if it is such as "(II)V". */
bool dex_proto_matches(const DexFile *file, uint32_t proto_index, const char *descriptor);
char *dex_proto_descriptor(const DexFile *file, uint32_t proto_index, Arena *arena);

/* Field and method references. */

static inline const char *dex_field_name(const DexFile *file, uint32_t field_index) {
    return dex_string(file, file->fields[field_index].name_index);
}

static inline const char *dex_field_descriptor(const DexFile *file, uint32_t field_index) {
    return dex_type_descriptor(file, file->fields[field_index].type_index);
}

static inline const char *dex_field_class_descriptor(const DexFile *file, uint32_t field_index) {
    return dex_type_descriptor(file, file->fields[field_index].class_index);
}

static inline const char *dex_method_name(const DexFile *file, uint32_t method_index) {
    return dex_string(file, file->methods[method_index].name_index);
}

static inline const char *dex_method_shorty(const DexFile *file, uint32_t method_index) {
    return dex_proto_shorty(file, file->methods[method_index].proto_index);
}

static inline const char *dex_method_class_descriptor(const DexFile *file, uint32_t method_index) {
    return dex_type_descriptor(file, file->methods[method_index].class_index);
}

static inline bool dex_method_handle_is_field(DexMethodHandleKind kind) {
    return kind < DEX_HANDLE_INVOKE_STATIC;
}

/* To and from the JVM's reference kinds, 1 (REF_getField) to 9 (REF_invokeInterface). Call sites: attributes.h. */
uint8_t dex_method_handle_reference_kind(DexMethodHandleKind kind);
DexMethodHandleKind dex_method_handle_kind(uint8_t reference_kind);

/* Classes. */

/* Scans the definitions; an odex has an index. NULL if absent. */
const DexClassDef *dex_find_class(const DexFile *file, const char *descriptor);

static inline const char *dex_class_descriptor(const DexFile *file, const DexClassDef *class_def) {
    return dex_type_descriptor(file, class_def->class_index);
}

/* In declaration order. */
static inline DexTypeList dex_class_interfaces(const DexFile *file, const DexClassDef *class_def) {
    return dex_type_list_at(file, class_def->interfaces_offset);
}

/* NULL if unknown. */
static inline const char *dex_class_source_file(const DexFile *file, const DexClassDef *class_def) {
    return class_def->source_file_index == DEX_NO_INDEX ? NULL : dex_string(file, class_def->source_file_index);
}

/* A value for each of the first static fields, in member order; the rest are zero. A primitive's kind is its
 * field's, and a reference is null or a string, type, method type or method handle that the field can hold. */
static inline DexValues dex_class_static_values(const DexFile *file, const DexClassDef *class_def) {
    return class_def->static_values_offset ? dex_values_at(file->bytes + class_def->static_values_offset)
                                           : (DexValues){0};
}

/* A cursor over a class's members. "Member order" is static fields, instance fields, direct methods (static, private
 * or constructors), virtual methods. Each of the four runs ascends by index, and so by name (mutf8_compare). */
typedef struct {
    uint32_t static_field_count, instance_field_count, direct_method_count, virtual_method_count;
    const uint8_t *bytes, *at;
    uint32_t fields_read, methods_read, last_index;
} DexMembers;

typedef struct {
    uint32_t index; /* of the field or the method */
    uint32_t access_flags;
    const DexCode *code; /* NULL for a field, or an abstract or native method. ins_size agrees with the proto. */
} DexMember;

static inline DexMembers dex_class_members(const DexFile *file, const DexClassDef *class_def) {
    DexMembers members = {.bytes = file->bytes, .at = file->bytes + class_def->class_data_offset};
    if (!class_def->class_data_offset) return members;
    members.static_field_count = leb128_read(&members.at);
    members.instance_field_count = leb128_read(&members.at);
    members.direct_method_count = leb128_read(&members.at);
    members.virtual_method_count = leb128_read(&members.at);
    return members;
}

static inline uint32_t dex_members_field_count(const DexMembers *members) {
    return members->static_field_count + members->instance_field_count;
}

static inline uint32_t dex_members_method_count(const DexMembers *members) {
    return members->direct_method_count + members->virtual_method_count;
}

/* Returns false after the last field. */
static inline bool dex_members_next_field(DexMembers *members, DexMember *field) {
    if (members->fields_read == dex_members_field_count(members)) return false;
    if (members->fields_read++ == members->static_field_count) members->last_index = 0;
    field->index = members->last_index += leb128_read(&members->at);
    field->access_flags = leb128_read(&members->at);
    field->code = NULL;
    return true;
}

/* Skips any fields that are still unread. Returns false after the last method. */
static inline bool dex_members_next_method(DexMembers *members, DexMember *method) {
    if (members->methods_read == dex_members_method_count(members)) return false;
    while (dex_members_next_field(members, method)) continue;
    if (members->methods_read == 0 || members->methods_read == members->direct_method_count) members->last_index = 0;
    members->methods_read++;
    method->index = members->last_index += leb128_read(&members->at);
    method->access_flags = leb128_read(&members->at);
    uint32_t code_offset = leb128_read(&members->at);
    method->code = code_offset ? (const DexCode *)(members->bytes + code_offset) : NULL;
    return true;
}

/* Code. Tries and handlers lie within the instructions; that they start at one is the verifier's to check. */

static inline const DexTry *dex_code_tries(const DexCode *code) {
    return (const DexTry *)(code->insns + align_up(code->insns_size, 2));
}

typedef struct {
    uint32_t type_index; /* DEX_NO_INDEX catches everything, and comes last */
    uint32_t pc;
} DexHandler;

/* A cursor over handlers, in the order in which they are tried. A zeroed one is empty. */
typedef struct {
    const uint8_t *at;
    uint32_t typed_remaining;
    bool has_catch_all;
} DexHandlers;

static inline DexHandlers dex_try_handlers(const DexCode *code, const DexTry *try_item) {
    const uint8_t *at = (const uint8_t *)(dex_code_tries(code) + code->tries_size) + try_item->handlers_offset;
    int32_t count = leb128_read_signed(&at);
    return (DexHandlers){at, (uint32_t)(count < 0 ? -count : count), count <= 0};
}

/* NULL if no try covers `pc`. */
const DexTry *dex_code_find_try(const DexCode *code, uint32_t pc);

/* Whether a try covers just the instruction at `pc`. For a branch or a switch, that says that the handlers are ready
 * for an exception that another thread throws into this one there. The translator so marks the way back of each loop.
 */
static inline bool dex_code_has_own_try(const DexCode *code, uint32_t pc, uint32_t size_units) {
    const DexTry *try_item = code->tries_size ? dex_code_find_try(code, pc) : NULL;
    return try_item && try_item->start_pc == pc && try_item->size_units == size_units;
}

static inline DexHandlers dex_code_handlers(const DexCode *code, uint32_t pc) {
    const DexTry *try_item = code->tries_size ? dex_code_find_try(code, pc) : NULL;
    return try_item ? dex_try_handlers(code, try_item) : (DexHandlers){0};
}

/* Returns false at the end. */
static inline bool dex_handlers_next(DexHandlers *handlers, DexHandler *handler) {
    if (handlers->typed_remaining) {
        handlers->typed_remaining--;
        handler->type_index = leb128_read(&handlers->at);
    } else if (handlers->has_catch_all) {
        handlers->has_catch_all = false;
        handler->type_index = DEX_NO_INDEX;
    } else {
        return false;
    }
    handler->pc = leb128_read(&handlers->at);
    return true;
}

/* -1 if unknown. */
int32_t dex_code_line(const DexFile *file, const DexCode *code, uint32_t pc);
/* The name of the local variable that a register holds at `pc`, or NULL. */
const char *dex_code_local_name(const DexFile *file, const DexCode *code, uint32_t pc, uint32_t register_number);
