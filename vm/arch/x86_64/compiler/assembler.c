/* The encodings, from volume 2 of Intel's Software Developer's Manual. */
#include "arch/x86_64/compiler/assembler.h"

enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };
enum { MOD_PLAIN = 0, MOD_DISPLACED_8 = 0x40, MOD_DISPLACED_32 = 0x80, MOD_REGISTER = 0xc0 };
enum { RM_HAS_SIB = 4, RM_NO_BASE = 5, SIB_NO_INDEX = 4 };

static void put(Assembler *code, unsigned byte) {
    VECTOR_PUSH_IN(code->arena, &code->section->bytes, (uint8_t)byte);
}

static unsigned map_of(Opcode86 opcode) {
    return opcode >> 8 & 3;
}

static unsigned prefix_of(Opcode86 opcode) {
    return opcode >> 10 & 3;
}

static bool is_extended(int number) {
    return number != NO_REGISTER && number & 8;
}

static unsigned rex_bits(Opcode86 opcode, int field, Operand operand) {
    return (opcode & WIDE ? REX_W : 0) | (is_extended(field) ? REX_R : 0) | (is_extended(operand.index) ? REX_X : 0) |
           (is_extended(operand.base) ? REX_B : 0);
}

static void put_memory(Assembler *code, unsigned field_bits, Operand operand) {
    ASSERT(operand.index != RSP);
    unsigned index_bits =
        operand.index == NO_REGISTER ? SIB_NO_INDEX << 3 : operand.shift << 6 | (operand.index & 7) << 3;
    if (operand.base == NO_REGISTER) {
        put(code, MOD_PLAIN | field_bits | RM_HAS_SIB);
        put(code, index_bits | RM_NO_BASE);
        x86_immediate(code, operand.value, SIZE_32);
        return;
    }
    unsigned base = operand.base & 7;
    unsigned mod = fits_8_bits(operand.value) ? MOD_DISPLACED_8 : MOD_DISPLACED_32;
    if (operand.value == 0 && base != RM_NO_BASE) mod = MOD_PLAIN;
    if (operand.index != NO_REGISTER || base == RM_HAS_SIB) {
        put(code, mod | field_bits | RM_HAS_SIB);
        put(code, index_bits | base);
    } else {
        put(code, mod | field_bits | base);
    }
    if (mod != MOD_PLAIN) x86_immediate(code, operand.value, mod == MOD_DISPLACED_8 ? SIZE_8 : SIZE_32);
}

static void put_operands(Assembler *code, int field, Operand operand) {
    unsigned field_bits = (field & 7) << 3;
    switch (operand.kind) {
    case OPERAND_REGISTER: put(code, MOD_REGISTER | field_bits | (operand.base & 7)); break;
    case OPERAND_MEMORY: put_memory(code, field_bits, operand); break;
    case OPERAND_LABEL:
        put(code, MOD_PLAIN | field_bits | RM_NO_BASE);
        assembler_displacement(code, (Label)operand.value);
        break;
    case OPERAND_IMMEDIATE: fatal("an immediate cannot be an instruction's r/m operand");
    }
}

static void put_opcode(Assembler *code, Opcode86 opcode, unsigned rex) {
    static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2}, escapes[] = {0, 0, 0x38, 0x3a};
    if (prefix_of(opcode)) put(code, prefixes[prefix_of(opcode)]);
    if (rex) put(code, REX | rex);
    if (map_of(opcode)) put(code, 0x0f);
    if (escapes[map_of(opcode)]) put(code, escapes[map_of(opcode)]);
    put(code, opcode);
}

/* For an opcode whose low bits are a register's. */
static void put_with_register(Assembler *code, Opcode86 opcode, Register number) {
    put_opcode(code, opcode + (number & 7), rex_bits(opcode, 0, direct(number)));
}

Opcode86 opcode_sized(Opcode86 opcode, Size size) {
    switch (size) {
    case SIZE_8: return (opcode - 1) | BYTE_OPERAND | BYTE_REGISTER;
    case SIZE_16: return opcode | PREFIX_66;
    case SIZE_32: return opcode;
    default: return opcode | WIDE;
    }
}

/* For an opcode that a digit extends. */
static Opcode86 group_sized(Opcode86 opcode, Size size) {
    return opcode_sized(opcode, size) & ~BYTE_REGISTER;
}

void x86_encode(Assembler *code, Opcode86 opcode, int field, Operand operand) {
    /* Without a prefix, these numbers would mean AH, CH, DH and BH. */
    bool needs_rex = (opcode & BYTE_REGISTER && field >= RSP) ||
                     (opcode & BYTE_OPERAND && operand.kind == OPERAND_REGISTER && operand.base >= RSP);
    put_opcode(code, opcode, rex_bits(opcode, field, operand) | (needs_rex ? REX : 0));
    put_operands(code, field, operand);
}

void x86_encode_vex(Assembler *code, Opcode86 opcode, int field, Register source, Operand operand) {
    unsigned rex = rex_bits(opcode, field, operand);
    unsigned last = (source == NO_REGISTER ? 15 : ~source & 15) << 3 | (opcode & VEX_256 ? 4 : 0) | prefix_of(opcode);
    if (map_of(opcode) == map_of(MAP_0F) && !(rex & ~REX_R)) {
        put(code, 0xc5);
        put(code, (rex ? 0 : 0x80) | last);
    } else {
        put(code, 0xc4);
        put(code, (~rex & 7) << 5 | map_of(opcode));
        put(code, (rex & REX_W ? 0x80 : 0) | last);
    }
    put(code, opcode);
    put_operands(code, field, operand);
}

void x86_vector(Assembler *code, Opcode86 opcode, int field, Register source, Operand operand) {
    if (code->uses_vex) {
        x86_encode_vex(code, opcode, field, source, operand);
    } else {
        CHECK((source == NO_REGISTER || source == field) && !(opcode & VEX_256));
        x86_encode(code, opcode, field, operand);
    }
}

void x86_single(Assembler *code, SingleByte instruction, Size size) {
    put_opcode(code, instruction, size == SIZE_64 ? REX_W : 0);
}

void x86_move(Assembler *code, Size size, Operand to, Operand from) {
    if (from.kind == OPERAND_REGISTER) {
        x86_encode(code, opcode_sized(0x89, size), from.base, to);
    } else if (from.kind != OPERAND_IMMEDIATE) {
        ASSERT(to.kind == OPERAND_REGISTER);
        x86_encode(code, opcode_sized(0x8b, size), to.base, from);
    } else if (to.kind == OPERAND_REGISTER) {
        x86_move_immediate(code, to.base, size == SIZE_64 ? from.value : (int64_t)(uint32_t)from.value);
    } else {
        x86_encode(code, group_sized(0xc7, size), 0, to);
        x86_immediate(code, from.value, MIN(size, SIZE_32));
    }
}

void x86_move_immediate(Assembler *code, Register to, int64_t value) {
    if (value == (uint32_t)value) {
        put_with_register(code, 0xb8, to);
        x86_immediate(code, value, SIZE_32);
    } else if (fits_32_bits(value)) {
        x86_encode(code, 0xc7 | WIDE, 0, direct(to));
        x86_immediate(code, value, SIZE_32);
    } else {
        put_with_register(code, 0xb8 | WIDE, to);
        x86_immediate(code, value, SIZE_64);
    }
}

void x86_clear(Assembler *code, Register target) {
    if (target >= XMM0) {
        x86_vector(code, MAP_0F | 0x57, target, target, direct(target));
    } else {
        x86_alu(code, ALU_XOR, SIZE_32, direct(target), direct(target));
    }
}

void x86_sign_extend(Assembler *code, Size size, Register to, Operand from) {
    static const Opcode86 opcodes[] = {MAP_0F | 0xbe | BYTE_OPERAND, MAP_0F | 0xbf, 0x63 | WIDE};
    x86_encode(code, opcodes[size], to, from);
}

void x86_zero_extend(Assembler *code, Size size, Register to, Operand from) {
    static const Opcode86 opcodes[] = {MAP_0F | 0xb6 | BYTE_OPERAND, MAP_0F | 0xb7, 0x8b};
    x86_encode(code, opcodes[size], to, from);
}

void x86_lea(Assembler *code, Size size, Register to, Operand address) {
    x86_encode(code, opcode_sized(0x8d, size), to, address);
}

void x86_alu(Assembler *code, Alu operation, Size size, Operand to, Operand from) {
    if (from.kind == OPERAND_REGISTER) {
        x86_encode(code, opcode_sized(8 * operation + 1, size), from.base, to);
    } else if (from.kind != OPERAND_IMMEDIATE) {
        ASSERT(to.kind == OPERAND_REGISTER);
        x86_encode(code, opcode_sized(8 * operation + 3, size), to.base, from);
    } else if (size != SIZE_8 && fits_8_bits(from.value)) {
        x86_encode(code, group_sized(0x83, size), (int)operation, to);
        x86_immediate(code, from.value, SIZE_8);
    } else {
        x86_encode(code, group_sized(0x81, size), (int)operation, to);
        x86_immediate(code, from.value, MIN(size, SIZE_32));
    }
}

void x86_alu_without_carry(Assembler *code, Alu operation, Size size, Operand to, Operand from) {
    bool is_step = from.kind == OPERAND_IMMEDIATE && (from.value == 1 || from.value == -1);
    if (is_step && (operation == ALU_ADD || operation == ALU_SUBTRACT)) {
        bool decrements = (from.value == 1) == (operation == ALU_SUBTRACT);
        x86_encode(code, group_sized(0xff, size), decrements, to);
    } else {
        x86_alu(code, operation, size, to, from);
    }
}

void x86_compare(Assembler *code, Size size, Operand left, Operand right) {
    if (left.kind == OPERAND_REGISTER && operand_equals(right, immediate(0))) {
        x86_test(code, size, left, left); /* which sets every flag as the comparison would */
    } else {
        x86_alu(code, ALU_COMPARE, size, left, right);
    }
}

void x86_test(Assembler *code, Size size, Operand left, Operand right) {
    if (right.kind == OPERAND_REGISTER && left.kind != OPERAND_IMMEDIATE) {
        x86_encode(code, opcode_sized(0x85, size), right.base, left);
    } else if (right.kind == OPERAND_IMMEDIATE) {
        if (right.value >= 0) size = right.value <= UINT8_MAX ? SIZE_8 : MIN(size, SIZE_32);
        x86_encode(code, group_sized(0xf7, size), 0, left);
        x86_immediate(code, right.value, MIN(size, SIZE_32));
    } else {
        x86_test(code, size, right, left); /* NOLINT(readability-suspicious-call-argument) */
    }
}

void x86_unary(Assembler *code, Unary operation, Size size, Operand operand) {
    x86_encode(code, group_sized(0xf7, size), (int)operation, operand);
}

void x86_shift(Assembler *code, Shift operation, Size size, Register target, Operand count) {
    Opcode86 opcode = operand_is(count, RCX) ? 0xd3 : count.value == 1 ? 0xd1 : 0xc1;
    x86_encode(code, group_sized(opcode, size), (int)operation, direct(target));
    if (opcode == 0xc1) x86_immediate(code, count.value, SIZE_8);
}

void x86_multiply(Assembler *code, Size size, Register to, Operand from) {
    x86_encode(code, opcode_sized(MAP_0F | 0xaf, size), to, from);
}

void x86_multiply_immediate(Assembler *code, Size size, Register to, Operand from, int32_t factor) {
    x86_encode(code, opcode_sized(fits_8_bits(factor) ? 0x6b : 0x69, size), to, from);
    x86_immediate(code, factor, fits_8_bits(factor) ? SIZE_8 : SIZE_32);
}

void x86_swap_bytes(Assembler *code, Size size, Register target) {
    put_with_register(code, opcode_sized(MAP_0F | 0xc8, size), target);
}

void x86_move_if(Assembler *code, ConditionCode condition, Size size, Register to, Operand from) {
    CHECK(condition < CC_ALWAYS);
    x86_encode(code, opcode_sized(MAP_0F | (0x40 + condition), size), to, from);
}

void x86_set_if(Assembler *code, ConditionCode condition, Register to) {
    CHECK(condition < CC_ALWAYS);
    x86_encode(code, MAP_0F | (0x90 + condition) | BYTE_OPERAND, 0, direct(to));
}

void x86_exchange(Assembler *code, Size size, Operand one, Register other) {
    x86_encode(code, opcode_sized(0x87, size), other, one);
}

void x86_compare_exchange(Assembler *code, Size size, Operand address, Register desired) {
    put(code, X86_LOCK);
    x86_encode(code, opcode_sized(MAP_0F | 0xb1, size), desired, address);
}

void x86_push(Assembler *code, Operand operand) {
    if (operand.kind == OPERAND_REGISTER) {
        put_with_register(code, 0x50, operand.base);
    } else if (operand.kind == OPERAND_IMMEDIATE) {
        put(code, 0x68);
        x86_immediate(code, operand.value, SIZE_32);
    } else {
        x86_encode(code, 0xff, 6, operand);
    }
}

void x86_pop(Assembler *code, Operand operand) {
    if (operand.kind == OPERAND_REGISTER) {
        put_with_register(code, 0x58, operand.base);
    } else {
        x86_encode(code, 0x8f, 0, operand);
    }
}

void x86_call(Assembler *code, Operand target) {
    x86_encode(code, 0xff, 2, target);
}

void x86_call_label(Assembler *code, Label target) {
    put(code, 0xe8);
    assembler_displacement(code, target);
}

void x86_jump_indirect(Assembler *code, Operand target) {
    x86_encode(code, 0xff, 4, target);
}

void x86_zero_upper_lanes(Assembler *code) {
    assembler_bytes(code, "\xc5\xf8\x77", 3);
}
