/* Loads, stores, atomic operations and card marks. Every load acquires and every store releases as it is. */
#include "arch/x86_64/compiler/emitter.h"
#include "gc/barrier.h"

enum { VALUE = 2 }; /* the input after the base and the index */

static const Node *stored_value(const Node *node) {
    return node_input(node, node->input_count - 1);
}

static bool marks_card(const Node *node) {
    return node->access == ACCESS_REF && node->op != IR_LOAD && !(node->flags & NODE_SKIPS_BARRIER) &&
           !node_is_constant(stored_value(node), 0);
}

void constrain_memory(const Node *node, Constraints *constraints) {
    if (node->op == IR_FENCE) return;
    constraints->temporary_counts[0] = marks_card(node);
    switch (node->op) {
    case IR_LOAD:
        use_address(node, constraints, EARLY);
        give_output(constraints, -1);
        break;
    case IR_STORE:
    case IR_X86_UPDATE:
        use_address(node, constraints, EARLY);
        if (!has_immediate_bits(stored_value(node))) use_register(constraints, VALUE, EARLY);
        break;
    case IR_COMPARE_EXCHANGE:
        use_address(node, constraints, LATE);
        use_fixed(constraints, VALUE, RAX, EARLY);
        use_register(constraints, VALUE + 1, LATE);
        constraints->clobbered = register_bit(RAX);
        give_fixed_output(constraints, RAX);
        break;
    default:
        use_address(node, constraints, LATE);
        use_operand(node, constraints, VALUE, EARLY);
        give_output(constraints, VALUE);
        break;
    }
}

static Size size_of_access(Access access) {
    return (Size)access_size_shift(access);
}

void emitter_access(Emitter *emitter, Access access, Register to, Operand from) {
    if (access == ACCESS_BYTE || access == ACCESS_SHORT || access == ACCESS_METADATA) {
        x86_sign_extend(emitter->code, size_of_access(access), to, from);
    } else if (access == ACCESS_BOOLEAN || access == ACCESS_CHAR) {
        x86_zero_extend(emitter->code, size_of_access(access), to, from);
    } else {
        emitter_load(emitter, access_type(access), to, from);
    }
}

/* This is card_of, with HEAP_BASE in its register. */
static void mark_card(Emitter *emitter, Register temporary, Operand slot) {
    Assembler *code = emitter->code;
    x86_lea(code, SIZE_64, temporary, slot);
    x86_shift(code, SHIFT_RIGHT_UNSIGNED, SIZE_64, temporary, immediate(CARD_SHIFT));
    Operand card = at_index(HEAP_REGISTER, temporary, 0, 0);
    Label done = label_new(code);
    /* One cache line has the cards of several threads' buffers, so hot code writes only a card that changes. Cards are
     * cleaned only while the world is stopped. */
    if (!emitter->request->is_ahead_of_time) {
        x86_compare(code, SIZE_8, card, immediate(CARD_DIRTY));
        x86_jump_if(code, CC_EQUAL, done);
    }
    x86_move(code, SIZE_8, card, immediate(CARD_DIRTY));
    label_bind(code, done);
}

/* Any locked instruction is a full fence, and cheaper than MFENCE. This one touches a line that is surely ours. */
static void emit_fence(Emitter *emitter) {
    enum { BELOW_THE_FRAME = -64 };
    x86_single(emitter->code, X86_LOCK, SIZE_32);
    x86_alu(emitter->code, ALU_ADD, SIZE_32, at(RSP, BELOW_THE_FRAME), immediate(0));
}

static Operand value_operand(Emitter *emitter, const Node *node) {
    const Node *value = stored_value(node);
    if (value->op == IR_CONSTANT && has_immediate_bits(value)) return immediate((int32_t)value->bits);
    return input_operand(emitter, node, VALUE);
}

static void emit_write(Emitter *emitter, const Node *node, Operand address) {
    Operand value = value_operand(emitter, node);
    Size size = size_of_access(node->access);
    if (node->op == IR_X86_UPDATE) {
        x86_alu_without_carry(emitter->code, alu_of((IrOp)node->index), size, address, value);
    } else if (value.kind == OPERAND_REGISTER && value.base >= XMM0) {
        emitter_store(emitter, stored_value(node)->type, address, value.base);
    } else {
        x86_move(emitter->code, size, address, value);
    }
}

static void emit_atomic(Emitter *emitter, const Node *node, Operand address) {
    enum { EXCHANGE_ADD = MAP_0F | 0xc1 };
    CHECK(!type_is_in_vector_bank(node->type));
    Assembler *code = emitter->code;
    Register output = output_of(emitter, node);
    Size size = size_of_access(node->access);
    if (node->op == IR_COMPARE_EXCHANGE) {
        x86_compare_exchange(code, size, address, input_register(emitter, node, VALUE + 1));
    } else if (node->op == IR_EXCHANGE) {
        emitter_load(emitter, node->type, output, input_operand(emitter, node, VALUE));
        x86_exchange(code, size, address, output);
    } else {
        emitter_load(emitter, node->type, output, input_operand(emitter, node, VALUE));
        x86_single(code, X86_LOCK, SIZE_32);
        x86_encode(code, opcode_sized(EXCHANGE_ADD, size), output, address);
    }
    emitter_access(emitter, node->access, output, direct(output));
}

void emit_memory(Emitter *emitter, const Node *node) {
    if (node->op == IR_FENCE) {
        if (node->flags & NODE_IS_VOLATILE) emit_fence(emitter);
        return;
    }
    Operand address = address_operand(emitter, node);
    if (node->op == IR_LOAD) {
        emitter_access(emitter, node->access, output_of(emitter, node), address);
    } else if (node->op == IR_STORE || node->op == IR_X86_UPDATE) {
        emit_write(emitter, node, address);
    } else {
        emit_atomic(emitter, node, address);
    }
    if (marks_card(node)) mark_card(emitter, temporary_of(emitter, node, 0), address);
    if (node->op == IR_STORE && node->flags & NODE_IS_VOLATILE) emit_fence(emitter);
}
