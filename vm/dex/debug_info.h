/* A cursor over a method's debug info, a small program that advances through its code. */
#pragma once

#include "dex/dex_file.h"

typedef struct {
    uint32_t parameter_count;
    const uint8_t *parameter_names; /* for each, a string index + 1 as LEB128 */
    const uint8_t *at;              /* NULL at the end */
    uint64_t pc;
    uint32_t line;
} DexDebugInfo;

typedef enum {
    DEX_DEBUG_ENTRY_LINE,
    DEX_DEBUG_ENTRY_START, /* this and the rest are of a local variable */
    DEX_DEBUG_ENTRY_END,
    DEX_DEBUG_ENTRY_RESTART,
} DexDebugEntryKind;

typedef struct {
    DexDebugEntryKind kind;
    uint64_t pc;
    int32_t line;
    uint32_t register_number;
    uint32_t name_index, type_index; /* of a start; either may be DEX_NO_INDEX */
} DexDebugEntry;

DexDebugInfo dex_debug_info(const DexFile *file, const DexCode *code);
/* In order of pc. Returns false at the end. */
bool dex_debug_info_next(DexDebugInfo *info, DexDebugEntry *entry);
