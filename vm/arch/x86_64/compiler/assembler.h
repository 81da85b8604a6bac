/* Encodes x86-64 instructions. It knows nothing of the IR.
 *
 * Code goes into one of three sections, which assembler_finish joins. Jumps take no room until then, when each gets its
 * shortest form. A jump to the label that is bound next is dropped, so callers need not know what follows them. */
#pragma once

#include "base/buffer.h"

/* Numbered as in compiler/target.h. XMM0 + n is the nth vector register. */
typedef enum __attribute__((packed)) {
    NO_REGISTER = -1,
    /* clang-format off */
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    /* clang-format on */
    XMM0,
    XMM15 = XMM0 + 15,
} Register;

typedef enum { SIZE_8, SIZE_16, SIZE_32, SIZE_64 } Size;

/* Flipping the low bit negates one. */
typedef enum __attribute__((packed)) {
    CC_OVERFLOW,
    CC_NO_OVERFLOW,
    CC_BELOW,
    CC_NOT_BELOW,
    CC_EQUAL,
    CC_NOT_EQUAL,
    CC_NOT_ABOVE,
    CC_ABOVE,
    CC_SIGN,
    CC_NO_SIGN,
    CC_PARITY,
    CC_NO_PARITY,
    CC_LESS,
    CC_NOT_LESS,
    CC_NOT_GREATER,
    CC_GREATER,
    CC_ALWAYS, /* these two are for jumps only */
    CC_NEVER,
} ConditionCode;

typedef uint32_t Label;

/* Operands */

typedef enum __attribute__((packed)) { OPERAND_REGISTER, OPERAND_IMMEDIATE, OPERAND_MEMORY, OPERAND_LABEL } OperandKind;

typedef struct {
    OperandKind kind;
    Register base, index;
    uint8_t shift;
    int32_t value; /* an immediate, a displacement or a label */
} Operand;

static inline Operand direct(Register number) {
    return (Operand){OPERAND_REGISTER, number, NO_REGISTER, 0, 0};
}

static inline Operand immediate(int32_t value) {
    return (Operand){OPERAND_IMMEDIATE, NO_REGISTER, NO_REGISTER, 0, value};
}

/* Either register may be NO_REGISTER, but not both. */
static inline Operand at_index(Register base, Register index, uint8_t shift, int32_t displacement) {
    return (Operand){OPERAND_MEMORY, base, index, shift, displacement};
}

static inline Operand at(Register base, int32_t displacement) {
    return at_index(base, NO_REGISTER, 0, displacement);
}

static inline Operand at_label(Label label) {
    return (Operand){OPERAND_LABEL, NO_REGISTER, NO_REGISTER, 0, (int32_t)label};
}

static inline bool operand_equals(Operand one, Operand other) {
    return memcmp(&one, &other, sizeof one) == 0;
}

static inline bool operand_is(Operand operand, Register number) {
    return operand.kind == OPERAND_REGISTER && operand.base == number;
}

static inline bool fits_8_bits(int64_t value) {
    return value == (int8_t)value;
}

static inline bool fits_32_bits(int64_t value) {
    return value == (int32_t)value;
}

/* An opcode is its last byte, with any of these. Maps and prefixes are numbered as VEX numbers them. */
typedef uint32_t Opcode86;
enum {
    MAP_0F = 1 << 8,
    MAP_0F38 = 2 << 8,
    MAP_0F3A = 3 << 8,
    PREFIX_66 = 1 << 10,
    PREFIX_F3 = 2 << 10,
    PREFIX_F2 = 3 << 10,
    WIDE = 1 << 12,          /* REX.W or VEX.W */
    VEX_256 = 1 << 13,       /* VEX.L */
    BYTE_OPERAND = 1 << 14,  /* the r/m field names a byte register */
    BYTE_REGISTER = 1 << 15, /* the reg field does */
};

/* Sections and labels (layout.c) */

typedef enum { SECTION_MAIN, SECTION_COLD, SECTION_DATA, SECTION_COUNT } SectionKind;

typedef struct Mark Mark;

typedef struct {
    Buffer bytes;
    VECTOR(Mark) marks;
} Section;

typedef struct {
    Arena *arena;
    bool uses_vex; /* for every vector instruction, since mixing the two encodings is slow */
    Section sections[SECTION_COUNT];
    Section *section; /* the current one */
    uint32_t label_count;
    uint32_t *label_offsets; /* from assembler_finish */
} Assembler;

Assembler *assembler_new(Arena *arena, bool uses_vex);

static inline void assembler_enter(Assembler *code, SectionKind kind) {
    code->section = &code->sections[kind];
}

static inline Label label_new(Assembler *code) {
    return code->label_count++;
}

void label_bind(Assembler *code, Label label);
/* Pads with no-operations to a multiple of `alignment`, a power of two that is at most 32. */
void label_bind_aligned(Assembler *code, Label label, uint8_t alignment);
/* Writes four bytes: the distance to `label` from the end of the instruction. */
void assembler_displacement(Assembler *code, Label label);
/* Writes four bytes: the distance to `label` from `base`. */
void assembler_table_entry(Assembler *code, Label label, Label base);
void assembler_bytes(Assembler *code, const void *bytes, size_t count);
/* Writes the operand that ends an instruction. */
void x86_immediate(Assembler *code, int64_t value, Size size);
void x86_jump_if(Assembler *code, ConditionCode condition, Label target);
/* Appends the whole of the code to an empty buffer. */
void assembler_finish(Assembler *code, Buffer *output);

static inline void x86_jump(Assembler *code, Label target) {
    x86_jump_if(code, CC_ALWAYS, target);
}

/* Any instruction (assembler.c) */

/* The variant for another size, of an opcode for 32 bits. */
Opcode86 opcode_sized(Opcode86 opcode, Size size);
/* `field` is a register, or the digit that extends the opcode. */
void x86_encode(Assembler *code, Opcode86 opcode, int field, Operand operand);
/* `source` is NO_REGISTER if the instruction has no use for it. */
void x86_encode_vex(Assembler *code, Opcode86 opcode, int field, Register source, Operand operand);
/* In whichever of those encodings the code uses. Without VEX, `source` is NO_REGISTER or the same as `field`. */
void x86_vector(Assembler *code, Opcode86 opcode, int field, Register source, Operand operand);

/* Common instructions. The destination comes first. */

typedef enum { ALU_ADD, ALU_OR, ALU_ADD_CARRY, ALU_SUBTRACT_BORROW, ALU_AND, ALU_SUBTRACT, ALU_XOR, ALU_COMPARE } Alu;
typedef enum { UNARY_NOT = 2, UNARY_NEGATE, UNARY_MULTIPLY = 5, UNARY_DIVIDE = 7 } Unary;
typedef enum { SHIFT_ROTATE_RIGHT = 1, SHIFT_LEFT = 4, SHIFT_RIGHT_UNSIGNED, SHIFT_RIGHT = 7 } Shift;

typedef enum __attribute__((packed)) {
    X86_SIGN_EXTEND_RAX = 0x99,
    X86_RETURN = 0xc3,
    X86_LEAVE = 0xc9,
    X86_TRAP = 0xcc,
    X86_LOCK = 0xf0,
} SingleByte;

void x86_single(Assembler *code, SingleByte instruction, Size size);
/* These two leave the flags alone. */
void x86_move(Assembler *code, Size size, Operand to, Operand from);
void x86_move_immediate(Assembler *code, Register to, int64_t value);
/* Either kind of register. */
void x86_clear(Assembler *code, Register target);
/* From `size` to 32 bits, or from 32 to 64. */
void x86_sign_extend(Assembler *code, Size size, Register to, Operand from);
void x86_zero_extend(Assembler *code, Size size, Register to, Operand from);
void x86_lea(Assembler *code, Size size, Register to, Operand address);
void x86_alu(Assembler *code, Alu operation, Size size, Operand to, Operand from);
/* The same, where the carry flag does not matter. */
void x86_alu_without_carry(Assembler *code, Alu operation, Size size, Operand to, Operand from);
void x86_compare(Assembler *code, Size size, Operand left, Operand right);
/* Only the zero flag means anything afterwards. */
void x86_test(Assembler *code, Size size, Operand left, Operand right);
void x86_unary(Assembler *code, Unary operation, Size size, Operand operand);
/* `count` is an immediate or RCX. */
void x86_shift(Assembler *code, Shift operation, Size size, Register target, Operand count);
void x86_multiply(Assembler *code, Size size, Register to, Operand from);
void x86_multiply_immediate(Assembler *code, Size size, Register to, Operand from, int32_t factor);
void x86_swap_bytes(Assembler *code, Size size, Register target);
void x86_move_if(Assembler *code, ConditionCode condition, Size size, Register to, Operand from);
void x86_set_if(Assembler *code, ConditionCode condition, Register to);
void x86_exchange(Assembler *code, Size size, Operand one, Register other);
/* Locked, and against RAX. */
void x86_compare_exchange(Assembler *code, Size size, Operand address, Register desired);
void x86_push(Assembler *code, Operand operand);
void x86_pop(Assembler *code, Operand operand);
void x86_call(Assembler *code, Operand target);
void x86_call_label(Assembler *code, Label target);
void x86_jump_indirect(Assembler *code, Operand target);
void x86_zero_upper_lanes(Assembler *code);
