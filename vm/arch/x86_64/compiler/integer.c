/* Arithmetic on ints and longs. An instruction of 32 bits clears the upper half of its result, as the IR requires. */
#include "arch/x86_64/compiler/emitter.h"

static bool has_three_operand_shift(const Node *node) {
    return node->op != IR_ROTATE_RIGHT && cpu_features() & CPU_HAS_BMI2;
}

static void constrain_shift(const Node *node, Constraints *constraints) {
    use_register(constraints, 0, EARLY);
    give_output(constraints, 0);
    if (is_immediate(node_input(node, 1))) return;
    if (has_three_operand_shift(node)) {
        use_register(constraints, 1, EARLY);
    } else {
        use_fixed(constraints, 1, RCX, LATE);
    }
}

/* The factor that goes in RAX: a constant, if there is one, since it must be loaded anyway. */
static uint32_t accumulator_position(const Node *node) {
    return is_literal(node_input(node, 1));
}

void constrain_integer(const Node *node, Constraints *constraints) {
    switch (node->op) {
    case IR_ADD:
    case IR_MULTIPLY:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        use_register(constraints, 0, EARLY);
        use_operand(node, constraints, 1, node->flags & NODE_FUSES_LOAD ? LATE : EARLY);
        break;
    case IR_SUBTRACT:
        use_register_or_immediate(node, constraints, 0, EARLY);
        use_operand(node, constraints, 1, LATE);
        break;
    case IR_MINIMUM:
    case IR_MAXIMUM:
    case IR_X86_AND_NOT:
        use_register(constraints, 0, EARLY);
        use_register_or_memory(node, constraints, 1, EARLY);
        break;
    case IR_X86_SCALED_ADD:
        use_register(constraints, 0, EARLY);
        use_register(constraints, 1, EARLY);
        break;
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED:
    case IR_ROTATE_RIGHT: constrain_shift(node, constraints); return;
    case IR_DIVIDE:
    case IR_REMAINDER:
        use_fixed(constraints, 0, RAX, EARLY);
        use_register(constraints, 1, LATE);
        constraints->clobbered = register_bit(RAX) | register_bit(RDX);
        give_fixed_output(constraints, node->op == IR_DIVIDE ? RAX : RDX);
        return;
    case IR_MULTIPLY_HIGH:
        use_fixed(constraints, accumulator_position(node), RAX, EARLY);
        use_register_or_memory(node, constraints, !accumulator_position(node), EARLY);
        constraints->clobbered = register_bit(RAX) | register_bit(RDX);
        give_fixed_output(constraints, RDX);
        return;
    case IR_ABSOLUTE:
        use_register(constraints, 0, LATE);
        give_output(constraints, -1);
        return;
    case IR_THREAD: give_output(constraints, -1); return;
    case IR_DECODE: use_register(constraints, 0, EARLY); break;
    default: use_register_or_memory(node, constraints, 0, EARLY); break;
    }
    give_output(constraints, 0);
}

Alu alu_of(IrOp op) {
    switch (op) {
    case IR_ADD: return ALU_ADD;
    case IR_SUBTRACT: return ALU_SUBTRACT;
    case IR_AND: return ALU_AND;
    case IR_OR: return ALU_OR;
    default: return ALU_XOR;
    }
}

/* The operands of a two-address instruction, with the one that is already in the output first. */
typedef struct {
    Register output;
    Size size;
    Operand left, right;
} Binary;

static Binary binary_of(Emitter *emitter, const Node *node) {
    Register output = output_of(emitter, node);
    Operand left = input_operand(emitter, node, 0), right = input_operand(emitter, node, 1);
    if (node_is(node, COMMUTES) && operand_is(right, output)) return (Binary){output, size_of(node->type), right, left};
    return (Binary){output, size_of(node->type), left, right};
}

/* Returns false unless some instruction does it without a copy, or more briefly. */
static bool emit_shortcut(Emitter *emitter, const Node *node, Binary binary) {
    Assembler *code = emitter->code;
    Operand left = binary.left, right = binary.right;
    if (node->op == IR_ADD && !operand_is(left, binary.output) && right.kind <= OPERAND_IMMEDIATE) {
        x86_lea(code, binary.size, binary.output, at_index(left.base, right.base, 0, right.value));
    } else if (node->op == IR_AND && operand_equals(right, immediate(UINT8_MAX))) {
        x86_zero_extend(code, SIZE_8, binary.output, left);
    } else if (node->op == IR_AND && operand_equals(right, immediate(UINT16_MAX))) {
        x86_zero_extend(code, SIZE_16, binary.output, left);
    } else if (node->op == IR_AND && right.kind == OPERAND_LABEL && node_is_constant(node_input(node, 1), UINT32_MAX)) {
        x86_zero_extend(code, SIZE_32, binary.output, left);
    } else if (node->op == IR_XOR && operand_equals(right, immediate(-1))) {
        emitter_load(emitter, node->type, binary.output, left);
        x86_unary(code, UNARY_NOT, binary.size, direct(binary.output));
    } else {
        return false;
    }
    return true;
}

static void emit_alu(Emitter *emitter, const Node *node) {
    Binary binary = binary_of(emitter, node);
    if (emit_shortcut(emitter, node, binary)) return;
    emitter_load(emitter, node->type, binary.output, binary.left);
    x86_alu_without_carry(emitter->code, alu_of(node->op), binary.size, direct(binary.output), binary.right);
    note_result_flags(emitter, binary.size, binary.output);
}

static void emit_multiply(Emitter *emitter, const Node *node) {
    Binary binary = binary_of(emitter, node);
    if (binary.right.kind == OPERAND_IMMEDIATE) {
        x86_multiply_immediate(emitter->code, binary.size, binary.output, binary.left, binary.right.value);
    } else {
        emitter_load(emitter, node->type, binary.output, binary.left);
        x86_multiply(emitter->code, binary.size, binary.output, binary.right);
    }
}

static void emit_extreme(Emitter *emitter, const Node *node) {
    Binary binary = binary_of(emitter, node);
    emitter_load(emitter, node->type, binary.output, binary.left);
    x86_compare(emitter->code, binary.size, direct(binary.output), binary.right);
    x86_move_if(emitter->code, node->op == IR_MINIMUM ? CC_GREATER : CC_LESS, binary.size, binary.output, binary.right);
}

static void emit_shift(Emitter *emitter, const Node *node, Shift shift, Opcode86 three_operand_prefix) {
    enum { ROTATE = PREFIX_F2 | MAP_0F3A | 0xf0, SHIFT = MAP_0F38 | 0xf7 };
    Assembler *code = emitter->code;
    Binary binary = binary_of(emitter, node);
    Operand value = binary.left, count = binary.right;
    count.value &= (8 << binary.size) - 1;
    bool is_constant = count.kind == OPERAND_IMMEDIATE, needs_copy = !operand_is(value, binary.output);
    if (!is_constant && has_three_operand_shift(node)) {
        x86_encode_vex(code, opcode_sized(SHIFT | three_operand_prefix, binary.size), binary.output, count.base, value);
    } else if (is_constant && needs_copy && shift == SHIFT_ROTATE_RIGHT && emitter_has(emitter, CPU_HAS_BMI2)) {
        x86_encode_vex(code, opcode_sized(ROTATE, binary.size), binary.output, NO_REGISTER, value);
        x86_immediate(code, count.value, SIZE_8);
    } else if (is_constant && shift == SHIFT_LEFT && count.value == 1) {
        x86_lea(code, binary.size, binary.output, at_index(value.base, value.base, 0, 0));
    } else {
        emitter_load(emitter, node->type, binary.output, value);
        x86_shift(code, shift, binary.size, binary.output, count);
    }
}

/* The instruction would trap where Java's quotient wraps around, so a divisor of -1 goes its own way. */
static void emit_division(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Size size = size_of(node->type);
    Operand divisor = input_operand(emitter, node, 1);
    Label done = label_new(code);
    if (!(node->flags & NODE_HAS_PLAIN_INPUT)) {
        Label by_minus_one = label_new(code);
        x86_compare(code, size, divisor, immediate(-1));
        x86_jump_if(code, CC_EQUAL, by_minus_one);
        begin_cold(emitter, by_minus_one);
        x86_unary(code, UNARY_NEGATE, size, direct(RAX));
        x86_clear(code, RDX);
        end_cold(emitter, done);
    }
    x86_single(code, X86_SIGN_EXTEND_RAX, size);
    x86_unary(code, UNARY_DIVIDE, size, divisor);
    label_bind(code, done);
}

static void emit_count(Emitter *emitter, const Node *node, Opcode86 opcode) {
    Register output = output_of(emitter, node);
    Operand value = input_operand(emitter, node, 0);
    if (!operand_is(value, output)) x86_clear(emitter->code, output); /* some CPUs would wait for its old value */
    x86_encode(emitter->code, opcode_sized(opcode, size_of(operand_type(node, 0))), output, value);
}

/* The older instructions give the place of a bit, and nothing for zero. */
static void emit_zero_count(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    bool is_leading = node->op == IR_LEADING_ZEROS;
    Opcode86 scan = MAP_0F | (is_leading ? 0xbd : 0xbc);
    if (emitter_has(emitter, is_leading ? CPU_HAS_LZCNT : CPU_HAS_BMI1)) {
        emit_count(emitter, node, PREFIX_F3 | scan);
        return;
    }
    Operand output = direct(output_of(emitter, node));
    int32_t bits = 8 << size_of(operand_type(node, 0));
    Label found = label_new(code);
    emit_count(emitter, node, scan);
    x86_jump_if(code, CC_NOT_EQUAL, found);
    x86_move(code, SIZE_32, output, immediate(is_leading ? 2 * bits - 1 : bits));
    label_bind(code, found);
    if (is_leading) x86_alu(code, ALU_XOR, SIZE_32, output, immediate(bits - 1));
}

static void emit_unary(Emitter *emitter, const Node *node) {
    enum { LOWEST_BIT_GROUP = MAP_0F38 | 0xf3, CLEAR_LOWEST = 1, ISOLATE_LOWEST = 3 };
    Assembler *code = emitter->code;
    Register output = output_of(emitter, node);
    Operand value = input_operand(emitter, node, 0);
    Size size = size_of(node->type);
    switch (node->op) {
    case IR_NEGATE:
    case IR_ABSOLUTE:
        emitter_load(emitter, node->type, output, value);
        x86_unary(code, UNARY_NEGATE, size, direct(output));
        if (node->op == IR_ABSOLUTE) x86_move_if(code, CC_SIGN, size, output, value);
        break;
    case IR_REVERSE_BYTES:
        emitter_load(emitter, node->type, output, value);
        x86_swap_bytes(code, size, output);
        break;
    case IR_CONVERT:
    case IR_BIT_CAST:
        if (size == SIZE_32) {
            x86_zero_extend(code, SIZE_32, output, value);
        } else if (size_of(operand_type(node, 0)) == SIZE_32) {
            x86_sign_extend(code, SIZE_32, output, value);
        } else {
            emitter_load(emitter, node->type, output, value);
        }
        break;
    case IR_ZERO_EXTEND: emitter_load(emitter, IR_INT, output, value); break;
    case IR_NARROW: emitter_access(emitter, node->access, output, value); break;
    case IR_DECODE:
        x86_lea(code, SIZE_64, output,
                (operand_type(node, 0) == IR_REF ? object_field : metadata_field)(value.base, 0));
        break;
    case IR_X86_LOWEST_BIT:
    case IR_X86_CLEAR_LOWEST_BIT:
        x86_encode_vex(code, opcode_sized(LOWEST_BIT_GROUP, size),
                       node->op == IR_X86_LOWEST_BIT ? ISOLATE_LOWEST : CLEAR_LOWEST, output, value);
        note_result_flags(emitter, size, output);
        break;
    default: fatal("no instruction for %s of integers", ir_op_info[node->op].text);
    }
}

void emit_integer(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Register output = output_of(emitter, node);
    Size size = size_of(node->type);
    switch (node->op) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_AND:
    case IR_OR:
    case IR_XOR: emit_alu(emitter, node); break;
    case IR_MULTIPLY: emit_multiply(emitter, node); break;
    case IR_MULTIPLY_HIGH:
        x86_unary(code, UNARY_MULTIPLY, size, input_operand(emitter, node, !accumulator_position(node)));
        break;
    case IR_DIVIDE:
    case IR_REMAINDER: emit_division(emitter, node); break;
    case IR_MINIMUM:
    case IR_MAXIMUM: emit_extreme(emitter, node); break;
    case IR_SHIFT_LEFT: emit_shift(emitter, node, SHIFT_LEFT, PREFIX_66); break;
    case IR_SHIFT_RIGHT: emit_shift(emitter, node, SHIFT_RIGHT, PREFIX_F3); break;
    case IR_SHIFT_RIGHT_UNSIGNED: emit_shift(emitter, node, SHIFT_RIGHT_UNSIGNED, PREFIX_F2); break;
    case IR_ROTATE_RIGHT: emit_shift(emitter, node, SHIFT_ROTATE_RIGHT, 0); break;
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS: emit_zero_count(emitter, node); break;
    case IR_BIT_COUNT: emit_count(emitter, node, PREFIX_F3 | MAP_0F | 0xb8); break;
    case IR_THREAD: emitter_load(emitter, IR_LONG, output, direct(THREAD_REGISTER)); break;
    case IR_X86_SCALED_ADD:
        x86_lea(code, size, output,
                at_index(input_register(emitter, node, 0), input_register(emitter, node, 1), node->memory.shift,
                         node->memory.offset));
        break;
    case IR_X86_AND_NOT:
        x86_encode_vex(code, opcode_sized(MAP_0F38 | 0xf2, size), output, input_register(emitter, node, 0),
                       input_operand(emitter, node, 1));
        note_result_flags(emitter, size, output);
        break;
    default: emit_unary(emitter, node); break;
    }
}
