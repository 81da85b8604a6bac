/* Arithmetic on floats and doubles, and conversions to and from them. Only a register's first lane means anything. */
#include "arch/x86_64/compiler/emitter.h"

enum {
    FROM_INTEGER = MAP_0F | 0x2a,
    TRUNCATE = MAP_0F | 0x2c,
    COMPARE_UNORDERED = MAP_0F | 0x2e,
    SQUARE_ROOT = MAP_0F | 0x51,
    AND_LANES = MAP_0F | 0x54,
    OR_LANES = MAP_0F | 0x56,
    XOR_LANES = MAP_0F | 0x57,
    ADD = MAP_0F | 0x58,
    MULTIPLY = MAP_0F | 0x59,
    CHANGE_PRECISION = MAP_0F | 0x5a,
    SUBTRACT = MAP_0F | 0x5c,
    MINIMUM = MAP_0F | 0x5d,
    DIVIDE = MAP_0F | 0x5e,
    MAXIMUM = MAP_0F | 0x5f,
    ROUND_FLOAT = PREFIX_66 | MAP_0F3A | 0x0a,
    ROUND_DOUBLE = PREFIX_66 | MAP_0F3A | 0x0b,
    FUSED_132 = PREFIX_66 | MAP_0F38 | 0x99, /* first * third + second */
    FUSED_213 = PREFIX_66 | MAP_0F38 | 0xa9,
    FUSED_231 = PREFIX_66 | MAP_0F38 | 0xb9,
};

static Opcode86 scalar(Opcode86 opcode, IrType type) {
    return opcode | (type == IR_FLOAT ? PREFIX_F3 : PREFIX_F2);
}

void constrain_floating(const Node *node, Constraints *constraints) {
    bool is_same_bank = type_is_floating(node->type) && type_is_floating(operand_type(node, 0));
    give_output(constraints, is_same_bank ? 0 : -1);
    if (node->op == IR_CONVERT && !type_is_floating(operand_type(node, 0))) {
        use_register_or_memory(node, constraints, 0, EARLY);
        return;
    }
    use_register(constraints, 0, EARLY);
    if (node->op == IR_MINIMUM || node->op == IR_MAXIMUM) {
        use_register(constraints, 1, EARLY);
    } else if (node->input_count > 1) {
        use_register_or_memory(node, constraints, 1, EARLY);
    }
    if (node->op == IR_MULTIPLY_ADD) {
        use_register(constraints, 2, EARLY);
        give_output(constraints, 2);
    }
}

/* output = left op right, also where instructions have only two operands. */
static void operate(Emitter *emitter, Opcode86 opcode, Register output, Register left, Operand right) {
    if (!emitter->code->uses_vex && output != left) {
        if (operand_is(right, output)) {
            emitter_load(emitter, IR_DOUBLE, SCRATCH_REGISTER, right);
            right = direct(SCRATCH_REGISTER);
        }
        emitter_load(emitter, IR_DOUBLE, output, direct(left));
        left = output;
    }
    x86_vector(emitter->code, opcode, output, left, right);
}

static void emit_binary(Emitter *emitter, const Node *node, Opcode86 opcode) {
    operate(emitter, scalar(opcode, node->type), output_of(emitter, node), input_register(emitter, node, 0),
            input_operand(emitter, node, 1));
}

/* The other lanes come from the input, so that nothing waits for the output's old value. */
static void emit_unary(Emitter *emitter, const Node *node, Opcode86 opcode) {
    Register value = input_register(emitter, node, 0);
    operate(emitter, opcode, output_of(emitter, node), value, direct(value));
}

static void emit_sign_change(Emitter *emitter, const Node *node) {
    uint64_t sign = UINT64_C(1) << (node->type == IR_FLOAT ? 31 : 63);
    const uint64_t mask[2] = {node->op == IR_NEGATE ? sign : sign - 1};
    operate(emitter, node->op == IR_NEGATE ? XOR_LANES : AND_LANES, output_of(emitter, node),
            input_register(emitter, node, 0), pooled_operand(emitter, mask, sizeof mask));
}

void emitter_floating_compare(Emitter *emitter, IrType type, Register left, Operand right) {
    x86_vector(emitter->code, COMPARE_UNORDERED | (type == IR_DOUBLE ? PREFIX_66 : 0), left, NO_REGISTER, right);
}

/* The instruction is right but for NaN, and for two zeros, whose signs decide. */
static void emit_extreme(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    bool is_minimum = node->op == IR_MINIMUM;
    Register output = output_of(emitter, node), left = input_register(emitter, node, 0);
    Operand right = input_operand(emitter, node, 1);
    Label special = label_new(code), unordered = label_new(code), done = label_new(code);
    emitter_floating_compare(emitter, node->type, left, right);
    x86_jump_if(code, CC_EQUAL, special);
    emit_binary(emitter, node, is_minimum ? MINIMUM : MAXIMUM);
    label_bind(code, done);

    begin_cold(emitter, special);
    x86_jump_if(code, CC_PARITY, unordered);
    operate(emitter, is_minimum ? OR_LANES : AND_LANES, output, left, right);
    x86_jump(code, done);
    label_bind(code, unordered);
    emit_binary(emitter, node, ADD);
    end_cold(emitter, done);
}

static void emit_multiply_add(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Register output = output_of(emitter, node), addend = input_register(emitter, node, 2);
    Register left = input_register(emitter, node, 0);
    Operand right = input_operand(emitter, node, 1);
    Size size = size_of(node->type);
    if (output == left) {
        x86_encode_vex(code, opcode_sized(FUSED_132, size), output, addend, right);
    } else if (operand_is(right, output)) {
        x86_encode_vex(code, opcode_sized(FUSED_213, size), output, left, direct(addend));
    } else {
        emitter_load(emitter, node->type, output, direct(addend));
        x86_encode_vex(code, opcode_sized(FUSED_231, size), output, left, right);
    }
}

/* The instruction gives the least integer for whatever does not fit. Java wants 0 for NaN, and the nearest otherwise.
 */
static void emit_truncation(Emitter *emitter, const Node *node, IrType from) {
    Assembler *code = emitter->code;
    Register output = output_of(emitter, node), value = input_register(emitter, node, 0);
    Size size = size_of(node->type);
    Label special = label_new(code), done = label_new(code);
    x86_vector(code, opcode_sized(scalar(TRUNCATE, from), size), output, NO_REGISTER, direct(value));
    x86_compare(code, size, direct(output), immediate(1));
    x86_jump_if(code, CC_OVERFLOW, special);
    label_bind(code, done);

    begin_cold(emitter, special);
    x86_clear(code, SCRATCH_REGISTER);
    emitter_floating_compare(emitter, from, SCRATCH_REGISTER, direct(value));
    x86_jump_if(code, CC_ABOVE, done);
    x86_unary(code, UNARY_NOT, size, direct(output));
    x86_jump_if(code, CC_NO_PARITY, done);
    x86_clear(code, output);
    end_cold(emitter, done);
}

static void emit_conversion(Emitter *emitter, const Node *node) {
    IrType from = operand_type(node, 0);
    Register output = output_of(emitter, node);
    if (!type_is_floating(node->type)) {
        emit_truncation(emitter, node, from);
    } else if (from == node->type) {
        emitter_load(emitter, from, output, input_operand(emitter, node, 0));
    } else if (type_is_floating(from)) {
        emit_unary(emitter, node, scalar(CHANGE_PRECISION, from));
    } else {
        x86_clear(emitter->code, output);
        operate(emitter, opcode_sized(scalar(FROM_INTEGER, node->type), size_of(from)), output, output,
                input_operand(emitter, node, 0));
    }
}

static void emit_round(Emitter *emitter, const Node *node) {
    enum { STAYS_QUIET = 8 };
    _Static_assert(ROUND_TO_EVEN == 0 && ROUND_DOWN == 1 && ROUND_UP == 2, "as the instruction numbers them");
    emit_unary(emitter, node, node->type == IR_FLOAT ? ROUND_FLOAT : ROUND_DOUBLE);
    x86_immediate(emitter->code, STAYS_QUIET | node->index, SIZE_8);
}

void emit_floating(Emitter *emitter, const Node *node) {
    switch (node->op) {
    case IR_ADD: emit_binary(emitter, node, ADD); break;
    case IR_SUBTRACT: emit_binary(emitter, node, SUBTRACT); break;
    case IR_MULTIPLY: emit_binary(emitter, node, MULTIPLY); break;
    case IR_DIVIDE: emit_binary(emitter, node, DIVIDE); break;
    case IR_MINIMUM:
    case IR_MAXIMUM: emit_extreme(emitter, node); break;
    case IR_NEGATE:
    case IR_ABSOLUTE: emit_sign_change(emitter, node); break;
    case IR_SQUARE_ROOT: emit_unary(emitter, node, scalar(SQUARE_ROOT, node->type)); break;
    case IR_ROUND: emit_round(emitter, node); break;
    case IR_MULTIPLY_ADD: emit_multiply_add(emitter, node); break;
    case IR_CONVERT: emit_conversion(emitter, node); break;
    case IR_BIT_CAST:
        emitter_transfer(emitter, size_of(node->type), output_of(emitter, node), input_register(emitter, node, 0));
        break;
    default: fatal("no instruction for %s of floating-point values", ir_op_info[node->op].text);
    }
}
