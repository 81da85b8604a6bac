/* Runs a method's debug info, a small program that advances through its code, to learn what holds at one pc. */
#include "dex/dex_file.h"

typedef struct {
    int32_t line;        /* or -1 */
    uint32_t name_index; /* of the local in the register asked for, or DEX_NO_INDEX */
} DebugState;

static uint32_t read_optional_index(const uint8_t **at) {
    return leb128_read(at) - 1;
}

static DebugState run_to(const DexFile *file, const DexCode *code, uint32_t wanted_pc, uint32_t wanted_register) {
    DebugState state = {-1, DEX_NO_INDEX};
    if (!code->debug_info_offset) return state;
    const uint8_t *at = file->bytes + code->debug_info_offset;
    uint32_t line = leb128_read(&at);
    for (uint32_t parameters = leb128_read(&at); parameters; parameters--) read_optional_index(&at);
    uint32_t last_name_index = DEX_NO_INDEX;
    for (uint64_t pc = 0; pc <= wanted_pc;) {
        uint8_t opcode = *at++;
        switch (opcode) {
        case DEX_DEBUG_END: return state;
        case DEX_DEBUG_ADVANCE_PC: pc += leb128_read(&at); break;
        case DEX_DEBUG_ADVANCE_LINE: line += (uint32_t)leb128_read_signed(&at); break;
        case DEX_DEBUG_START_LOCAL:
        case DEX_DEBUG_START_LOCAL_EXTENDED: {
            bool is_wanted = leb128_read(&at) == wanted_register;
            uint32_t name_index = read_optional_index(&at);
            if (is_wanted) state.name_index = last_name_index = name_index;
            read_optional_index(&at);
            if (opcode == DEX_DEBUG_START_LOCAL_EXTENDED) read_optional_index(&at);
            break;
        }
        case DEX_DEBUG_END_LOCAL:
        case DEX_DEBUG_RESTART_LOCAL:
            if (leb128_read(&at) != wanted_register) break;
            state.name_index = opcode == DEX_DEBUG_END_LOCAL ? DEX_NO_INDEX : last_name_index;
            break;
        case DEX_DEBUG_PROLOGUE_END:
        case DEX_DEBUG_EPILOGUE_BEGIN: break;
        case DEX_DEBUG_SET_FILE: read_optional_index(&at); break;
        default:
            pc += (opcode - DEX_DEBUG_FIRST_SPECIAL) / DEX_DEBUG_LINE_RANGE;
            line += (uint32_t)((opcode - DEX_DEBUG_FIRST_SPECIAL) % DEX_DEBUG_LINE_RANGE + DEX_DEBUG_LINE_BASE);
            if (pc <= wanted_pc) state.line = (int32_t)line;
        }
    }
    return state;
}

int32_t dex_code_line(const DexFile *file, const DexCode *code, uint32_t pc) {
    return run_to(file, code, pc, DEX_NO_INDEX).line;
}

const char *dex_code_local_name(const DexFile *file, const DexCode *code, uint32_t pc, uint32_t register_number) {
    uint32_t name_index = run_to(file, code, pc, register_number).name_index;
    return name_index == DEX_NO_INDEX ? NULL : dex_string(file, name_index);
}
