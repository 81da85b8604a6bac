/* The opcodes, and what opcodes.def says of each. */
#pragma once

#include "base/macros.h"

typedef enum {
#define OP(value, name, ...) OP_##name = (value),
#include "dex/opcodes.def"
#undef OP
} Opcode;

enum { OPCODE_COUNT = 256 };

/* The specification's names: the first digit is the size in 16-bit units, the second the number of registers. */
typedef enum {
    FORMAT_UNUSED,
    FORMAT_F10X,
    FORMAT_F12X,
    FORMAT_F11N,
    FORMAT_F11X,
    FORMAT_F10T,
    FORMAT_F20T,
    FORMAT_F22X,
    FORMAT_F21T,
    FORMAT_F21S,
    FORMAT_F21H,
    FORMAT_F21C,
    FORMAT_F23X,
    FORMAT_F22B,
    FORMAT_F22T,
    FORMAT_F22S,
    FORMAT_F22C,
    FORMAT_F30T,
    FORMAT_F32X,
    FORMAT_F31I,
    FORMAT_F31T,
    FORMAT_F31C,
    FORMAT_F35C,
    FORMAT_F3RC,
    FORMAT_F45CC,
    FORMAT_F4RCC,
    FORMAT_F51L,
} InstructionFormat;

/* The table that an instruction's index refers to. */
typedef enum {
    DEX_NO_POOL,
    DEX_STRINGS,
    DEX_TYPES,
    DEX_PROTOS,
    DEX_FIELDS,
    DEX_METHODS,
    DEX_CALL_SITES,
    DEX_METHOD_HANDLES,
    DEX_POOL_COUNT,
} DexPool;

/* Such as "call site". */
const char *dex_pool_name(DexPool pool);

/* What a register operand holds. */
typedef enum {
    OPERAND_INT = 1, /* or boolean, byte, char or short */
    OPERAND_FLOAT,
    OPERAND_NARROW, /* int or float */
    OPERAND_REF,
    OPERAND_INT_OR_REF,
    OPERAND_LONG, /* from here on, a pair of registers */
    OPERAND_DOUBLE,
    OPERAND_WIDE, /* long or double */
} OperandType;

/* A register's role is its OperandType with ROLE_READS, ROLE_WRITES or both. Other roles have neither bit. */
typedef enum {
    ROLE_UNUSED,
    ROLE_LITERAL,
    ROLE_INDEX,
    ROLE_TARGET,    /* the offset of a branch */
    ROLE_PAYLOAD,   /* the offset of a payload */
    ROLE_ARGUMENTS, /* a list or range of registers, all read */

    ROLE_TYPE_MASK = 0x0f,
    ROLE_READS = 0x10,
    ROLE_WRITES = 0x20,
#define REGISTER_ROLES(type)                                                                       \
    ROLE_USE_##type = ROLE_READS | OPERAND_##type, ROLE_DEF_##type = ROLE_WRITES | OPERAND_##type, \
    ROLE_BOTH_##type = ROLE_READS | ROLE_WRITES | OPERAND_##type
    REGISTER_ROLES(INT),
    REGISTER_ROLES(FLOAT),
    REGISTER_ROLES(NARROW),
    REGISTER_ROLES(REF),
    REGISTER_ROLES(INT_OR_REF),
    REGISTER_ROLES(LONG),
    REGISTER_ROLES(DOUBLE),
    REGISTER_ROLES(WIDE),
#undef REGISTER_ROLES
} OperandRole;

enum {
    FLOW_NEXT = 1 << 0,     /* may go on to the next instruction */
    FLOW_BRANCHES = 1 << 1, /* may go to its target */
    FLOW_SWITCHES = 1 << 2, /* may go to the targets in its payload */
    FLOW_THROWS = 1 << 3,   /* may throw, before it writes any register */
    FLOW_RETURNS = 1 << 4,
    FLOW_INVOKES = 1 << 5,
    FLOW_RESULT = 1 << 6, /* a move-result may follow */
};

typedef struct {
    const char *text;   /* NULL for an unused opcode */
    uint8_t format;     /* InstructionFormat */
    uint8_t size_units; /* 0 for an unused opcode */
    uint8_t pool;       /* DexPool */
    uint8_t roles[3];   /* the OperandRole of A, B and C */
    uint8_t flow;       /* FLOW_ bits */
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];

static inline bool role_is_register(OperandRole role) {
    return role & (ROLE_READS | ROLE_WRITES);
}

/* `role` is a register's. */
static inline OperandType role_type(OperandRole role) {
    return (OperandType)(role & ROLE_TYPE_MASK);
}

static inline bool role_is_wide(OperandRole role) {
    return role_is_register(role) && role_type(role) >= OPERAND_LONG;
}
