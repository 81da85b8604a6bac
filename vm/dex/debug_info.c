#include "dex/debug_info.h"

static uint32_t read_optional_index(const uint8_t **at) {
    return leb128_read(at) - 1;
}

DexDebugInfo dex_debug_info(const DexFile *file, const DexCode *code) {
    if (!code->debug_info_offset) return (DexDebugInfo){0};
    DexDebugInfo info = {.at = file->bytes + code->debug_info_offset};
    info.line = leb128_read(&info.at);
    info.parameter_count = leb128_read(&info.at);
    info.parameter_names = info.at;
    for (uint32_t i = 0; i < info.parameter_count; i++) read_optional_index(&info.at);
    return info;
}

static inline bool next_entry(DexDebugInfo *info, DexDebugEntry *entry) {
    while (info->at) {
        uint8_t opcode = *info->at++;
        switch (opcode) {
        case DEX_DEBUG_END: info->at = NULL; break;
        case DEX_DEBUG_ADVANCE_PC: info->pc += leb128_read(&info->at); break;
        case DEX_DEBUG_ADVANCE_LINE: info->line += (uint32_t)leb128_read_signed(&info->at); break;
        case DEX_DEBUG_START_LOCAL:
        case DEX_DEBUG_START_LOCAL_EXTENDED:
            *entry = (DexDebugEntry){
                .kind = DEX_DEBUG_ENTRY_START, .pc = info->pc, .register_number = leb128_read(&info->at)};
            entry->name_index = read_optional_index(&info->at);
            entry->type_index = read_optional_index(&info->at);
            if (opcode == DEX_DEBUG_START_LOCAL_EXTENDED) read_optional_index(&info->at);
            return true;
        case DEX_DEBUG_END_LOCAL:
        case DEX_DEBUG_RESTART_LOCAL:
            *entry =
                (DexDebugEntry){.kind = opcode == DEX_DEBUG_END_LOCAL ? DEX_DEBUG_ENTRY_END : DEX_DEBUG_ENTRY_RESTART,
                                .pc = info->pc,
                                .register_number = leb128_read(&info->at)};
            return true;
        case DEX_DEBUG_PROLOGUE_END:
        case DEX_DEBUG_EPILOGUE_BEGIN: break;
        case DEX_DEBUG_SET_FILE: read_optional_index(&info->at); break;
        default:
            info->pc += (opcode - DEX_DEBUG_FIRST_SPECIAL) / DEX_DEBUG_LINE_RANGE;
            info->line += (uint32_t)((opcode - DEX_DEBUG_FIRST_SPECIAL) % DEX_DEBUG_LINE_RANGE + DEX_DEBUG_LINE_BASE);
            *entry = (DexDebugEntry){.kind = DEX_DEBUG_ENTRY_LINE, .pc = info->pc, .line = (int32_t)info->line};
            return true;
        }
    }
    return false;
}

bool dex_debug_info_next(DexDebugInfo *info, DexDebugEntry *entry) {
    return next_entry(info, entry);
}

int32_t dex_code_line(const DexFile *file, const DexCode *code, uint32_t pc) {
    int32_t line = -1;
    DexDebugEntry entry;
    for (DexDebugInfo info = dex_debug_info(file, code); next_entry(&info, &entry) && entry.pc <= pc;) {
        if (entry.kind == DEX_DEBUG_ENTRY_LINE) line = entry.line;
    }
    return line;
}

const char *dex_code_local_name(const DexFile *file, const DexCode *code, uint32_t pc, uint32_t register_number) {
    uint32_t name_index = DEX_NO_INDEX;
    bool is_in_scope = false;
    DexDebugEntry entry;
    for (DexDebugInfo info = dex_debug_info(file, code); next_entry(&info, &entry) && entry.pc <= pc;) {
        if (entry.kind == DEX_DEBUG_ENTRY_LINE || entry.register_number != register_number) continue;
        if (entry.kind == DEX_DEBUG_ENTRY_START) name_index = entry.name_index;
        is_in_scope = entry.kind != DEX_DEBUG_ENTRY_END;
    }
    return is_in_scope && name_index != DEX_NO_INDEX ? dex_string(file, name_index) : NULL;
}
