/* The nodes that compare two values: branches, checks, selections and three-way comparisons. */
#include "arch/x86_64/compiler/emitter.h"

enum { THEN = 2, ELSE = 3 }; /* inputs of a SELECT */

/* By the outcomes for which a condition holds. After comparing floats, the first four also hold for unordered ones. */
static const ConditionCode floating_codes[] = {CC_PARITY, CC_BELOW,     CC_EQUAL,     CC_NOT_ABOVE,
                                               CC_ABOVE,  CC_NOT_EQUAL, CC_NOT_BELOW, CC_NO_PARITY};
static const ConditionCode unsigned_codes[] = {CC_NEVER, CC_BELOW,     CC_EQUAL,     CC_NOT_ABOVE,
                                               CC_ABOVE, CC_NOT_EQUAL, CC_NOT_BELOW, CC_ALWAYS};
static const ConditionCode signed_codes[] = {CC_NEVER,   CC_LESS,      CC_EQUAL,    CC_NOT_GREATER,
                                             CC_GREATER, CC_NOT_EQUAL, CC_NOT_LESS, CC_ALWAYS};

static unsigned ordered_outcomes(Condition condition) {
    return condition & IF_ORDERED;
}

static bool compares_floats(const Node *node) {
    return type_is_floating(node_input(node, 0)->type);
}

/* Whether no one condition code has it right for unordered floats. */
static bool needs_parity(const Node *node) {
    return compares_floats(node) && !(node->condition & IF_UNORDERED) == !(node->condition & IF_GREATER);
}

static bool selects_truth(const Node *node) {
    return type_is_integer(node->type) && node_is_constant(node_input(node, THEN), 1) &&
           node_is_constant(node_input(node, ELSE), 0) && !needs_parity(node);
}

static void constrain_comparison(const Node *node, Constraints *constraints) {
    if (node->flags & NODE_FUSES_LOAD) {
        use_register_or_immediate(node, constraints, 0, EARLY);
    } else if (is_immediate(node_input(node, 1)) && !is_literal(node_input(node, 0))) {
        use_register_or_memory(node, constraints, 0, EARLY);
    } else {
        use_register(constraints, 0, EARLY);
    }
    use_operand(node, constraints, 1, EARLY);
}

void constrain_conditional(const Node *node, Constraints *constraints) {
    if (node->op == IR_GOTO) return;
    if (node->flags & NODE_TESTS_TYPE) {
        constrain_type_test(node, constraints);
        return;
    }
    constrain_comparison(node, constraints);
    if (node->op == IR_COMPARE) {
        if (compares_floats(node)) use_register(constraints, 1, EARLY);
        constraints->temporary_counts[0] = 1;
        give_output(constraints, -1);
    } else if (node->op == IR_SELECT && selects_truth(node)) {
        give_output(constraints, -1);
    } else if (node->op == IR_SELECT) {
        bool loads_else = is_literal(node_input(node, ELSE));
        use_register_or_memory(node, constraints, THEN, loads_else ? LATE : EARLY);
        use_operand(node, constraints, ELSE, EARLY);
        give_output(constraints, loads_else ? -1 : ELSE);
    }
}

static size_t main_position(const Emitter *emitter) {
    return emitter->code->sections[SECTION_MAIN].bytes.count;
}

void note_result_flags(Emitter *emitter, Size size, Register result) {
    emitter->flags = (KnownFlags){main_position(emitter), size, direct(result), immediate(0), .is_result = true};
}

/* Sets the flags, unless they say it already. */
static ConditionCode compare_integers(Emitter *emitter, Size size, Operand left, Condition condition, Operand right) {
    const KnownFlags *known = &emitter->flags;
    ConditionCode wanted = (condition & IF_UNSIGNED ? unsigned_codes : signed_codes)[ordered_outcomes(condition)];
    if (known->position && known->position == main_position(emitter) && known->size == size &&
        operand_equals(known->left, left) && operand_equals(known->right, right)) {
        if (!known->is_result || wanted == CC_EQUAL || wanted == CC_NOT_EQUAL) return wanted;
        if (wanted == CC_LESS) return CC_SIGN;
        if (wanted == CC_NOT_LESS) return CC_NO_SIGN;
    }
    x86_compare(emitter->code, size, left, right);
    /* Memory might be read again for its ordering. */
    if (left.kind == OPERAND_REGISTER && right.kind <= OPERAND_IMMEDIATE) {
        emitter->flags = (KnownFlags){main_position(emitter), size, left, right, .is_result = false};
    }
    return wanted;
}

static Size compared_size(const Node *node) {
    if (node->flags & NODE_FUSES_LOAD) return (Size)access_size_shift(node->access);
    IrType type = node_input(node, 0)->type;
    return type == IR_METADATA ? SIZE_32 : size_of(type);
}

/* Returns the code that holds if the condition does, but see needs_parity. */
static ConditionCode emit_comparison(Emitter *emitter, const Node *node, Condition condition) {
    Operand left = input_operand(emitter, node, 0), right = input_operand(emitter, node, 1);
    if (compares_floats(node)) {
        emitter_floating_compare(emitter, node_input(node, 0)->type, left.base, right);
        return floating_codes[ordered_outcomes(condition)];
    }
    Size size = compared_size(node);
    if (node->flags & NODE_TESTS_BITS) {
        x86_test(emitter->code, size, left, right);
        return signed_codes[ordered_outcomes(condition)];
    }
    if (left.kind == OPERAND_IMMEDIATE) {
        /* NOLINTNEXTLINE(readability-suspicious-call-argument) */
        return compare_integers(emitter, size, right, condition_swap(condition), left);
    }
    return compare_integers(emitter, size, left, condition, right);
}

void emitter_branch(Emitter *emitter, ConditionCode condition, Ways ways) {
    x86_jump_if(emitter->code, condition ^ ways.is_no_likelier, ways.is_no_likelier ? ways.no : ways.yes);
    x86_jump(emitter->code, ways.is_no_likelier ? ways.yes : ways.no);
}

static void emit_test(Emitter *emitter, const Node *node, Ways ways) {
    if (node->flags & NODE_TESTS_TYPE) {
        emitter_type_test(emitter, node,
                          node->condition == IF_EQUAL ? ways : (Ways){ways.no, ways.yes, !ways.is_no_likelier});
        return;
    }
    ConditionCode condition = emit_comparison(emitter, node, node->condition);
    if (needs_parity(node)) x86_jump_if(emitter->code, CC_PARITY, node->condition & IF_UNORDERED ? ways.yes : ways.no);
    emitter_branch(emitter, condition, ways);
}

static void select_by_branch(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Register output = output_of(emitter, node);
    Operand then = input_operand(emitter, node, THEN), otherwise = input_operand(emitter, node, ELSE);
    Label done = label_new(code);
    Ways ways = {operand_is(then, output) ? done : label_new(code),
                 operand_is(otherwise, output) ? done : label_new(code), false};
    emit_test(emitter, node, ways);
    if (ways.yes != done) {
        label_bind(code, ways.yes);
        emitter_load(emitter, node->type, output, then);
        x86_jump(code, done);
    }
    if (ways.no != done) {
        label_bind(code, ways.no);
        emitter_load(emitter, node->type, output, otherwise);
    }
    label_bind(code, done);
}

static void emit_select(Emitter *emitter, const Node *node) {
    if (type_is_in_vector_bank(node->type) || needs_parity(node)) {
        select_by_branch(emitter, node);
        return;
    }
    Assembler *code = emitter->code;
    Register output = output_of(emitter, node);
    ConditionCode condition = emit_comparison(emitter, node, node->condition);
    if (selects_truth(node)) {
        x86_set_if(code, condition, output);
        x86_zero_extend(code, SIZE_8, output, direct(output));
        return;
    }
    Operand then = input_operand(emitter, node, THEN), otherwise = input_operand(emitter, node, ELSE);
    if (operand_is(then, output)) {
        x86_move_if(code, condition ^ 1, size_of(node->type), output, otherwise);
    } else {
        emitter_load(emitter, node->type, output, otherwise);
        x86_move_if(code, condition, size_of(node->type), output, then);
    }
}

/* (greater) - (less). Unordered floats count as less, so they are compared the other way round to count as greater. */
static void emit_three_way(Emitter *emitter, const Node *node) {
    Assembler *code = emitter->code;
    Register output = output_of(emitter, node), less = temporary_of(emitter, node, 0);
    ConditionCode if_greater = CC_ABOVE, if_less = CC_BELOW;
    if (!compares_floats(node)) {
        if_greater = emit_comparison(emitter, node, IF_GREATER | (node->condition & IF_UNSIGNED));
        if (if_greater == CC_GREATER) if_less = CC_LESS;
    } else if (node->bits > 0) {
        emitter_floating_compare(emitter, operand_type(node, 0), input_register(emitter, node, 1),
                                 input_operand(emitter, node, 0));
        if_greater = CC_BELOW;
        if_less = CC_ABOVE;
    } else {
        emit_comparison(emitter, node, IF_GREATER);
    }
    x86_set_if(code, if_greater, output);
    x86_set_if(code, if_less, less);
    x86_alu(code, ALU_SUBTRACT, SIZE_8, direct(output), direct(less));
    x86_sign_extend(code, SIZE_8, output, direct(output));
}

void emit_conditional(Emitter *emitter, const Node *node) {
    BasicBlock *const *successors = node->block->successors.items;
    const Label *labels = emitter->block_labels;
    switch (node->op) {
    case IR_GOTO: x86_jump(emitter->code, labels[successors[0]->id]); break;
    case IR_IF:
        emit_test(
            emitter, node,
            (Ways){labels[successors[0]->id], labels[successors[1]->id], successors[1]->share > successors[0]->share});
        break;
    case IR_CHECK: {
        Ways ways = {label_new(emitter->code), exit_label(emitter, node), false};
        emit_test(emitter, node, ways);
        label_bind(emitter->code, ways.yes);
        break;
    }
    case IR_SELECT: emit_select(emitter, node); break;
    default: emit_three_way(emitter, node); break;
    }
}
