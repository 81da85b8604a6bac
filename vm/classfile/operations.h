/* A method between bytecode and DEX: DEX instructions over numbered slots, with labels for targets.
 *
 *   bytecode -> lower.c -> jumps.c -> (sharing.c) -> sweep.c -> registers.c -> encode.c
 *
 * An operation has the most general of its forms (move, const, const-wide, goto, sparse-switch, three registers, a list
 * of arguments), and any slot can stand anywhere. Encoding picks the form and adds the moves that it needs. */
#pragma once

#include "classfile/flow.h"
#include "classfile/pools.h"
#include "dex/instruction.h"

enum { NIBBLE_REGISTERS = 16 };

/* In the order of DEX's move, move-result and return opcodes. */
typedef enum { SHAPE_NARROW, SHAPE_WIDE, SHAPE_OBJECT } Shape;

typedef struct {
    uint32_t slot : 30;
    uint32_t shape : 2;
} Operand;

/* A constant may be loaded just for the next operation that loads none, which then only reads it. */
typedef enum { CONSTANT_FOR_LATER, CONSTANT_FOR_NEXT } ConstantUse;

/* The handlers' `pc` is a label. */
typedef VECTOR(DexHandler) Catches;

typedef struct {
    uint8_t opcode;
    uint8_t operand_count;
    uint16_t line;
    uint32_t index; /* a pool id, a branch's label, or a constant's ConstantUse */
    union {
        int64_t literal;
        uint32_t proto_id;
        const ArrayData *array_data;
        const Bytecode *selection; /* a switch, whose cases' targets are now labels */
    };
    Operand *operands;      /* A, B and C as far as they are registers, or the arguments */
    const Catches *catches; /* or NULL */
} Operation;

/* Slots are numbered: Java's locals as in the class file, the area for long argument lists, the lock of a
 * synchronized method if it needs a slot, and the temporaries. */
typedef struct {
    MethodBody *body;
    VECTOR(Operation) list;
    VECTOR(uint32_t) labels;       /* the operation that each stands before */
    uint32_t first_bytecode_label; /* each bytecode has one, and the end too, if locals are named; otherwise 0 */
    uint32_t first_outgoing, end_of_outgoing, first_temporary, slot_count;
} Operations;

typedef struct {
    uint32_t *registers;    /* by slot */
    uint32_t scratch_count; /* the lowest registers, through which an instruction reaches the others */
    uint32_t temporary_count, register_count;
} Assignment;

/* All the stages, for a body that is not decoded yet. NULL if it is ill-formed. */
const DexCodeSpec *translate_code(MethodBody *body, Pools *pools, const TranslateOptions *options);

void operations_lower(Operations *operations, MethodBody *body, const Flow *flow, Pools *pools);
void operations_shorten_jumps(Operations *operations, bool favours_size);
/* These three leave nops for operations_sweep. `room` is the number of registers that constants may take. */
void operations_share_choices(Operations *operations);
void operations_share_constants(Operations *operations, uint32_t room);
void operations_share_returns(Operations *operations);
/* Removes nops, and what nothing reaches. */
void operations_sweep(Operations *operations);
/* For each operation, whether a branch or a switch leads to it. */
const bool *operations_find_targets(const Operations *operations);
/* An argument may be given a register other than the one that it arrives in. */
MUST_CHECK bool operations_assign_registers(const Operations *operations, Assignment *assignment);
/* The result lives in the arena of `pools`. */
const DexCodeSpec *operations_encode(const Operations *operations, const Assignment *assignment, Pools *pools);

/* Whether the operand's register is low enough for the operation, without a move through scratch. */
bool operation_can_name(const Operation *operation, Operand operand, const Assignment *assignment);
/* Whether the arguments lie in consecutive registers, which a range call can name wherever they are. */
bool operation_has_range(const Operation *operation, const Assignment *assignment);

static inline uint32_t operand_width(Operand operand) {
    return operand.shape == SHAPE_WIDE ? 2 : 1;
}

static inline Shape shape_of_letter(char letter) {
    if (kind_of_letter(letter) == KIND_REFERENCE) return SHAPE_OBJECT;
    return type_letter_slots(letter) == 2 ? SHAPE_WIDE : SHAPE_NARROW;
}

static inline Opcode move_opcode(Shape shape) {
    return (Opcode)(OP_MOVE + shape * (OP_MOVE_WIDE - OP_MOVE));
}

static inline bool operation_is_call(const Operation *operation) {
    return opcode_info[operation->opcode].roles[0] == ROLE_ARGUMENTS;
}

static inline bool operation_reads(const Operation *operation, uint32_t position) {
    return operation_is_call(operation) || opcode_info[operation->opcode].roles[position] & ROLE_READS;
}

static inline bool operation_has_flow(const Operation *operation, uint32_t flow) {
    return opcode_info[operation->opcode].flow & flow;
}

static inline bool operation_is_conditional(const Operation *operation) {
    return operation->opcode != OP_GOTO && operation_has_flow(operation, FLOW_BRANCHES);
}

static inline uint32_t operation_case_count(const Operation *operation) {
    return operation->opcode == OP_SPARSE_SWITCH ? bytecode_case_count(operation->selection) : 0;
}

static inline uint32_t operation_words(const Operation *operation) {
    uint32_t words = 0;
    for (uint32_t i = 0; i < operation->operand_count; i++) words += operand_width(operation->operands[i]);
    return words;
}

/* The if-* opcodes come in pairs of opposites, starting at an even value. */
static inline Opcode opposite_condition(Opcode opcode) {
    return (Opcode)(opcode ^ 1U);
}
