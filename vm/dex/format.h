/* The fixed-size records of a DEX file, as they lie in it. Offsets count bytes from the header, and 0 means none. */
#pragma once

#include "base/macros.h"

#define DEX_NO_INDEX UINT32_MAX

enum {
    DEX_ENDIAN_TAG = 0x12345678,
    DEX_MAX_IDS = 65535, /* what a 16-bit index can name */
};

typedef struct {
    uint32_t count, offset;
} DexSection;

typedef struct {
    char magic[8];         /* "dex\n039" */
    uint32_t checksum;     /* Adler-32 of all that follows */
    uint8_t signature[20]; /* SHA-1 of all that follows */
    uint32_t file_size, header_size, endian_tag;
    DexSection link;
    uint32_t map_offset;
    DexSection strings, types, protos, fields, methods, class_defs, data;
} DexHeader;

typedef enum {
    DEX_ITEM_HEADER,
    DEX_ITEM_STRING_ID,
    DEX_ITEM_TYPE_ID,
    DEX_ITEM_PROTO_ID,
    DEX_ITEM_FIELD_ID,
    DEX_ITEM_METHOD_ID,
    DEX_ITEM_CLASS_DEF,
    DEX_ITEM_CALL_SITE_ID,
    DEX_ITEM_METHOD_HANDLE,
    DEX_ITEM_MAP = 0x1000,
    DEX_ITEM_TYPE_LIST,
    DEX_ITEM_ANNOTATION_SET_LIST,
    DEX_ITEM_ANNOTATION_SET,
    DEX_ITEM_CLASS_DATA = 0x2000,
    DEX_ITEM_CODE,
    DEX_ITEM_STRING_DATA,
    DEX_ITEM_DEBUG_INFO,
    DEX_ITEM_ANNOTATION,
    DEX_ITEM_ENCODED_ARRAY,
    DEX_ITEM_ANNOTATIONS_DIRECTORY,
    DEX_ITEM_HIDDEN_API = 0xf000,
} DexItemType;

typedef struct {
    uint16_t type, unused; /* DexItemType */
    DexSection section;
} DexMapItem;

typedef struct {
    uint32_t count;
    DexMapItem items[];
} DexMap;

typedef struct {
    uint32_t shorty_index, return_type_index, parameters_offset;
} DexProtoId;

typedef struct {
    uint16_t class_index, type_index;
    uint32_t name_index;
} DexFieldId;

typedef struct {
    uint16_t class_index, proto_index;
    uint32_t name_index;
} DexMethodId;

typedef struct {
    uint32_t class_index, access_flags;
    uint32_t superclass_index; /* or DEX_NO_INDEX */
    uint32_t interfaces_offset;
    uint32_t source_file_index; /* or DEX_NO_INDEX */
    uint32_t annotations_offset, class_data_offset, static_values_offset;
} DexClassDef;

typedef enum {
    DEX_HANDLE_STATIC_PUT,
    DEX_HANDLE_STATIC_GET,
    DEX_HANDLE_INSTANCE_PUT,
    DEX_HANDLE_INSTANCE_GET,
    DEX_HANDLE_INVOKE_STATIC, /* from here on, the member is a method */
    DEX_HANDLE_INVOKE_INSTANCE,
    DEX_HANDLE_INVOKE_CONSTRUCTOR,
    DEX_HANDLE_INVOKE_DIRECT, /* the JVM's REF_invokeSpecial */
    DEX_HANDLE_INVOKE_INTERFACE,
} DexMethodHandleKind;

typedef struct {
    uint16_t kind, unused; /* DexMethodHandleKind */
    uint16_t member_index, also_unused;
} DexMethodHandle;

/* The arguments arrive in the last ins_size registers. Tries and their handlers follow the instructions. */
typedef struct {
    uint16_t registers_size, ins_size, outs_size, tries_size;
    uint32_t debug_info_offset;
    uint32_t insns_size;
    uint16_t insns[];
} DexCode;

/* Tries ascend and do not overlap. */
typedef struct {
    uint32_t start_pc;
    uint16_t size_units;
    uint16_t handlers_offset; /* from the end of the tries */
} DexTry;

/* An annotation set, or a list of sets. */
typedef struct {
    uint32_t count;
    uint32_t offsets[];
} DexOffsetList;

typedef struct {
    uint32_t member_index, offset;
} DexMemberAnnotations;

typedef struct {
    uint32_t class_set_offset, field_count, method_count, parameter_count;
    DexMemberAnnotations members[]; /* the three runs, each ascending */
} DexAnnotationsDirectory;

enum { DEX_VISIBILITY_BUILD, DEX_VISIBILITY_RUNTIME, DEX_VISIBILITY_SYSTEM };

/* The opcodes of debug info. One from DEX_DEBUG_FIRST_SPECIAL up moves both pc and line, and records the pair. */
enum {
    DEX_DEBUG_END,
    DEX_DEBUG_ADVANCE_PC,
    DEX_DEBUG_ADVANCE_LINE,
    DEX_DEBUG_START_LOCAL,
    DEX_DEBUG_START_LOCAL_EXTENDED,
    DEX_DEBUG_END_LOCAL,
    DEX_DEBUG_RESTART_LOCAL,
    DEX_DEBUG_PROLOGUE_END,
    DEX_DEBUG_EPILOGUE_BEGIN,
    DEX_DEBUG_SET_FILE,
    DEX_DEBUG_FIRST_SPECIAL,
    DEX_DEBUG_LINE_BASE = -4,
    DEX_DEBUG_LINE_RANGE = 15,
};
