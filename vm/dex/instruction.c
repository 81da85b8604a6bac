#include "dex/instruction.h"

static int high16_shift(Opcode opcode) {
    return opcode == OP_CONST_HIGH16 ? 16 : 48;
}

static void decode_arguments(const uint16_t *units, Instruction *instruction) {
    instruction->index = units[1];
    if (opcode_has_proto(instruction->opcode)) instruction->proto_index = units[3];
    if (opcode_is_range(instruction->opcode)) {
        instruction->argument_count = units[0] >> 8;
        instruction->arguments[0] = units[2];
        return;
    }
    instruction->argument_count = units[0] >> 12;
    for (int i = 0; i < 4; i++) instruction->arguments[i] = units[2] >> 4 * i & 0xf;
    instruction->arguments[4] = units[0] >> 8 & 0xf;
}

/* Where a format keeps its registers. */
typedef enum { NO_REGISTERS, A4, A4_B4, A8, A8_B8, A8_B8_C8, A8_B16, A16_B16, ARGUMENT_LIST } RegisterLayout;
/* Where it keeps its number: the literal, index or offset. */
typedef enum {
    NO_NUMBER,
    TOP_NIBBLE,
    HIGH_BYTE,
    SECOND_HIGH_BYTE,
    ONE_UNIT,
    HIGH16,
    TWO_UNITS,
    FOUR_UNITS
} NumberLayout;
typedef enum { IS_LITERAL, IS_INDEX, IS_OFFSET } NumberUse;

typedef struct {
    uint8_t registers, number, use;
} Layout;

static const Layout layouts[] = {
    [FORMAT_F12X] = {A4_B4, NO_NUMBER, IS_LITERAL},
    [FORMAT_F11N] = {A4, TOP_NIBBLE, IS_LITERAL},
    [FORMAT_F11X] = {A8, NO_NUMBER, IS_LITERAL},
    [FORMAT_F10T] = {NO_REGISTERS, HIGH_BYTE, IS_OFFSET},
    [FORMAT_F20T] = {NO_REGISTERS, ONE_UNIT, IS_OFFSET},
    [FORMAT_F22X] = {A8_B16, NO_NUMBER, IS_LITERAL},
    [FORMAT_F21T] = {A8, ONE_UNIT, IS_OFFSET},
    [FORMAT_F21S] = {A8, ONE_UNIT, IS_LITERAL},
    [FORMAT_F21H] = {A8, HIGH16, IS_LITERAL},
    [FORMAT_F21C] = {A8, ONE_UNIT, IS_INDEX},
    [FORMAT_F23X] = {A8_B8_C8, NO_NUMBER, IS_LITERAL},
    [FORMAT_F22B] = {A8_B8, SECOND_HIGH_BYTE, IS_LITERAL},
    [FORMAT_F22T] = {A4_B4, ONE_UNIT, IS_OFFSET},
    [FORMAT_F22S] = {A4_B4, ONE_UNIT, IS_LITERAL},
    [FORMAT_F22C] = {A4_B4, ONE_UNIT, IS_INDEX},
    [FORMAT_F30T] = {NO_REGISTERS, TWO_UNITS, IS_OFFSET},
    [FORMAT_F32X] = {A16_B16, NO_NUMBER, IS_LITERAL},
    [FORMAT_F31I] = {A8, TWO_UNITS, IS_LITERAL},
    [FORMAT_F31T] = {A8, TWO_UNITS, IS_OFFSET},
    [FORMAT_F31C] = {A8, TWO_UNITS, IS_INDEX},
    [FORMAT_F35C] = {ARGUMENT_LIST, ONE_UNIT, IS_INDEX},
    [FORMAT_F3RC] = {ARGUMENT_LIST, ONE_UNIT, IS_INDEX},
    [FORMAT_F45CC] = {ARGUMENT_LIST, ONE_UNIT, IS_INDEX},
    [FORMAT_F4RCC] = {ARGUMENT_LIST, ONE_UNIT, IS_INDEX},
    [FORMAT_F51L] = {A8, FOUR_UNITS, IS_LITERAL},
};

static int64_t decode_number(const uint16_t *units, NumberLayout layout) {
    switch (layout) {
    case NO_NUMBER: break;
    case TOP_NIBBLE: return (int16_t)units[0] >> 12;
    case HIGH_BYTE: return (int16_t)units[0] >> 8;
    case SECOND_HIGH_BYTE: return (int16_t)units[1] >> 8;
    case ONE_UNIT: return (int16_t)units[1];
    case HIGH16: return (int16_t)units[1] * ((int64_t)1 << high16_shift(instruction_opcode(units)));
    case TWO_UNITS: return (int32_t)units_read_u32(units + 1);
    case FOUR_UNITS: return (int64_t)(units_read_u32(units + 1) | (uint64_t)units_read_u32(units + 3) << 32);
    }
    return 0;
}

void instruction_decode(const uint16_t *units, Instruction *instruction) {
    *instruction = (Instruction){.opcode = instruction_opcode(units)};
    Layout layout = layouts[opcode_info[instruction->opcode].format];
    uint32_t high = units[0] >> 8;
    switch ((RegisterLayout)layout.registers) {
    case NO_REGISTERS: break;
    case A4: instruction->a = high & 0xf; break;
    case A4_B4: instruction->a = high & 0xf, instruction->b = high >> 4; break;
    case A8: instruction->a = high; break;
    case A8_B8: instruction->a = high, instruction->b = units[1] & 0xff; break;
    case A8_B8_C8: instruction->a = high, instruction->b = units[1] & 0xff, instruction->c = units[1] >> 8; break;
    case A8_B16: instruction->a = high, instruction->b = units[1]; break;
    case A16_B16: instruction->a = units[1], instruction->b = units[2]; break;
    case ARGUMENT_LIST: decode_arguments(units, instruction); return;
    }
    int64_t number = decode_number(units, layout.number);
    switch ((NumberUse)layout.use) {
    case IS_LITERAL: instruction->literal = number; break;
    case IS_INDEX: instruction->index = layout.number == ONE_UNIT ? (uint16_t)number : (uint32_t)number; break;
    case IS_OFFSET: instruction->offset = (int32_t)number; break;
    }
}

static void encode_arguments(const Instruction *instruction, uint16_t *units) {
    if (opcode_has_proto(instruction->opcode)) units[3] = (uint16_t)instruction->proto_index;
    if (opcode_is_range(instruction->opcode)) {
        units[0] |= instruction->argument_count << 8;
        units[2] = instruction->arguments[0];
        return;
    }
    units[0] |= instruction->argument_count << 12;
    units[2] = 0;
    for (uint32_t i = 0; i < MIN(instruction->argument_count, 4); i++) {
        units[2] |= (instruction->arguments[i] & 0xf) << 4 * i;
    }
    if (instruction->argument_count > 4) units[0] |= (instruction->arguments[4] & 0xf) << 8;
}

static void encode_number(uint64_t number, NumberLayout layout, uint16_t *units) {
    switch (layout) {
    case NO_NUMBER: break;
    case TOP_NIBBLE: units[0] |= number << 12; break;
    case HIGH_BYTE: units[0] |= number << 8; break;
    case SECOND_HIGH_BYTE: units[1] |= number << 8; break;
    case ONE_UNIT: units[1] = (uint16_t)number; break;
    case HIGH16: units[1] = (uint16_t)(number >> high16_shift(instruction_opcode(units))); break;
    case FOUR_UNITS: units_write_u32(units + 3, (uint32_t)(number >> 32)); /* fall through */
    case TWO_UNITS: units_write_u32(units + 1, (uint32_t)number); break;
    }
}

static int64_t number_of(const Instruction *instruction, NumberUse use) {
    if (use == IS_LITERAL) return instruction->literal;
    return use == IS_INDEX ? (int64_t)instruction->index : instruction->offset;
}

uint32_t instruction_encode(const Instruction *instruction, uint16_t *units) {
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    Layout layout = layouts[info->format];
    uint16_t a = (uint16_t)instruction->a;
    uint16_t b = (uint16_t)instruction->b;
    units[0] = (uint16_t)instruction->opcode;
    switch ((RegisterLayout)layout.registers) {
    case NO_REGISTERS: break;
    case A4: units[0] |= (a & 0xf) << 8; break;
    case A4_B4: units[0] |= (a & 0xf) << 8 | b << 12; break;
    case A8: units[0] |= a << 8; break;
    case A8_B8: units[0] |= a << 8, units[1] = b & 0xff; break;
    case A8_B8_C8: units[0] |= a << 8, units[1] = (uint16_t)((b & 0xff) | instruction->c << 8); break;
    case A8_B16: units[0] |= a << 8, units[1] = b; break;
    case A16_B16: units[1] = a, units[2] = b; break;
    case ARGUMENT_LIST: encode_arguments(instruction, units); break;
    }
    encode_number((uint64_t)number_of(instruction, layout.use), layout.number, units);
    return info->size_units;
}

/* An operand fits if it comes back unchanged. */
bool instruction_fits(const Instruction *instruction) {
    const OpcodeInfo *info = &opcode_info[instruction->opcode];
    uint16_t units[INSTRUCTION_MAX_UNITS] = {0};
    Instruction decoded;
    instruction_encode(instruction, units);
    instruction_decode(units, &decoded);
    if (info->roles[0] == ROLE_ARGUMENTS) {
        if (opcode_is_range(instruction->opcode)) return instruction->argument_count <= INSTRUCTION_MAX_ARGUMENTS;
        if (instruction->argument_count > INSTRUCTION_MAX_LISTED_ARGUMENTS) return false;
        for (uint32_t i = 0; i < instruction->argument_count; i++) {
            if (decoded.arguments[i] != instruction->arguments[i]) return false;
        }
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(info->roles); i++) {
        if (role_is_register(info->roles[i]) && decoded.registers[i] != instruction->registers[i]) return false;
    }
    Layout layout = layouts[info->format];
    return layout.number == NO_NUMBER || layout.use == IS_INDEX ||
           number_of(&decoded, layout.use) == number_of(instruction, layout.use);
}

uint64_t payload_size_units(const uint16_t *payload) {
    uint64_t count = payload[1];
    if (payload[0] == PAYLOAD_PACKED_SWITCH) return 4 + 2 * count;
    if (payload[0] == PAYLOAD_SPARSE_SWITCH) return 2 + 4 * count;
    ArrayData data = payload_array_data(payload);
    return 4 + ((uint64_t)data.element_bytes * data.count + 1) / 2;
}

uint32_t instruction_checked_size(const uint16_t *units, uint32_t available_units) {
    if (!available_units) return 0;
    uint64_t size = opcode_info[instruction_opcode(units)].size_units;
    if (instruction_is_payload(units)) {
        if (available_units < (units[0] == PAYLOAD_SPARSE_SWITCH ? 2 : 4)) return 0;
        size = payload_size_units(units);
    }
    return size <= available_units ? (uint32_t)size : 0;
}
