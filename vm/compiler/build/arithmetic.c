/* Arithmetic, conversions and comparisons. The opcode table gives each operand's type. */
#include "compiler/build/internal.h"

/* In the order of the opcodes, which each form repeats. A floating type has the first five. */
static const IrOp operations[] = {
    IR_ADD,
    IR_SUBTRACT,
    IR_MULTIPLY,
    IR_DIVIDE,
    IR_REMAINDER,
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_SHIFT_LEFT,
    IR_SHIFT_RIGHT,
    IR_SHIFT_RIGHT_UNSIGNED,
};

static IrOp binary_operation(Opcode opcode) {
    static const Opcode group_starts[] = {
        OP_ADD_INT_LIT8,  OP_ADD_INT_LIT16, OP_ADD_DOUBLE_2ADDR, OP_ADD_FLOAT_2ADDR, OP_ADD_LONG_2ADDR,
        OP_ADD_INT_2ADDR, OP_ADD_DOUBLE,    OP_ADD_FLOAT,        OP_ADD_LONG,        OP_ADD_INT,
    };
    const Opcode *start = group_starts;
    while (*start > opcode) start++;
    return operations[opcode - *start];
}

static IrType operand_type(const Instruction *instruction, size_t position) {
    static const IrType types[] = {
        [OPERAND_INT] = IR_INT, [OPERAND_FLOAT] = IR_FLOAT, [OPERAND_LONG] = IR_LONG, [OPERAND_DOUBLE] = IR_DOUBLE};
    return types[role_type(opcode_info[instruction->opcode].roles[position])];
}

static Node *read_operand(Builder *builder, const Instruction *instruction, size_t position) {
    if (opcode_info[instruction->opcode].roles[position] == ROLE_LITERAL) {
        return emit_int(builder, (int32_t)instruction->literal);
    }
    return read_register(builder, instruction->registers[position], operand_type(instruction, position));
}

static Node *emit_unary(Builder *builder, const Instruction *instruction) {
    Node *value = read_operand(builder, instruction, 1);
    IrType type = operand_type(instruction, 0);
    switch (instruction->opcode) {
    case OP_NOT_INT:
    case OP_NOT_LONG: return EMIT(builder, IR_XOR, type, value, graph_constant(builder->graph, type, -1));
    case OP_INT_TO_BYTE: return emit_narrow(builder, value, ACCESS_BYTE);
    case OP_INT_TO_CHAR: return emit_narrow(builder, value, ACCESS_CHAR);
    case OP_INT_TO_SHORT: return emit_narrow(builder, value, ACCESS_SHORT);
    default: return EMIT(builder, type == value->type ? IR_NEGATE : IR_CONVERT, type, value);
    }
}

static Node *emit_binary(Builder *builder, const Instruction *instruction) {
    Opcode opcode = instruction->opcode;
    size_t first = opcode_info[opcode].roles[0] & ROLE_READS ? 0 : 1;
    Node *left = read_operand(builder, instruction, first), *right = read_operand(builder, instruction, first + 1);
    if (opcode <= OP_CMP_LONG) {
        Node *compare = NODE_NEW(builder->graph, IR_COMPARE, IR_INT, left, right);
        compare->bits = opcode == OP_CMPL_FLOAT || opcode == OP_CMPL_DOUBLE ? -1 : 1;
        return emit(builder, compare);
    }
    if (opcode == OP_RSUB_INT || opcode == OP_RSUB_INT_LIT8) return EMIT(builder, IR_SUBTRACT, IR_INT, right, left);
    if (opcode_info[opcode].flow & FLOW_THROWS) right = emit_divisor_check(builder, right);
    return EMIT(builder, binary_operation(opcode), left->type, left, right);
}

void build_arithmetic(Builder *builder) {
    const Instruction *instruction = current_instruction(builder);
    bool is_unary = instruction->opcode >= OP_NEG_INT && instruction->opcode <= OP_INT_TO_SHORT;
    write_register(builder, instruction->a,
                   is_unary ? emit_unary(builder, instruction) : emit_binary(builder, instruction));
}
