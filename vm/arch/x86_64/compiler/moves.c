/* Copies values of any type among registers, the stack and constants. */
#include "arch/x86_64/compiler/emitter.h"

enum { MOVE_UNALIGNED = MAP_0F | 0x10, MOVE_ALIGNED = MAP_0F | 0x28, MOVE_FROM_INTEGER = PREFIX_66 | MAP_0F | 0x6e };
enum { TO_STORE = 1, TO_INTEGER = 0x10 }; /* added to those, for the other direction */

static Opcode86 vector_length(IrType type) {
    return type == IR_VECTOR && target_get()->vector_bytes == 32 ? VEX_256 : 0;
}

static Opcode86 load_opcode(IrType type) {
    if (type == IR_VECTOR) return MOVE_UNALIGNED | vector_length(type);
    return MOVE_UNALIGNED | (size_of(type) == SIZE_32 ? PREFIX_F3 : PREFIX_F2);
}

void emitter_transfer(Emitter *emitter, Size size, Register to, Register from) {
    Opcode86 opcode = opcode_sized(MOVE_FROM_INTEGER, size);
    if (to >= XMM0) {
        x86_vector(emitter->code, opcode, to, NO_REGISTER, direct(from));
    } else {
        x86_vector(emitter->code, opcode + TO_INTEGER, from, NO_REGISTER, direct(to));
    }
}

void emitter_load(Emitter *emitter, IrType type, Register to, Operand from) {
    if (operand_is(from, to)) return;
    if (from.kind == OPERAND_REGISTER && (to >= XMM0) != (from.base >= XMM0)) {
        emitter_transfer(emitter, size_of(type), to, from.base);
    } else if (to < XMM0) {
        x86_move(emitter->code, size_of(type), direct(to), from);
    } else {
        Opcode86 opcode = from.kind == OPERAND_REGISTER ? MOVE_ALIGNED | vector_length(type) : load_opcode(type);
        x86_vector(emitter->code, opcode, to, NO_REGISTER, from);
    }
}

void emitter_store(Emitter *emitter, IrType type, Operand to, Register from) {
    if (from < XMM0) {
        x86_move(emitter->code, size_of(type), to, direct(from));
    } else {
        x86_vector(emitter->code, load_opcode(type) + TO_STORE, from, NO_REGISTER, to);
    }
}

static void load_literal(Emitter *emitter, Register to, const Node *literal) {
    if (node_is_constant(literal, 0)) {
        x86_clear(emitter->code, to);
    } else if (literal->op == IR_CONSTANT && literal->type == IR_LONG && to < XMM0) {
        x86_move_immediate(emitter->code, to, literal->bits);
    } else if (to >= XMM0 && is_immediate(literal)) {
        int64_t bits = literal_operand(emitter, literal).value;
        emitter_load(emitter, literal->type, to, pooled_operand(emitter, &bits, sizeof bits));
    } else {
        emitter_load(emitter, literal->type, to, literal_operand(emitter, literal));
    }
}

static void copy_memory(Emitter *emitter, IrType type, Operand to, Operand from, bool is_scratch_free) {
    if (is_scratch_free) {
        emitter_load(emitter, type, SCRATCH_REGISTER, from);
        emitter_store(emitter, type, to, SCRATCH_REGISTER);
        return;
    }
    uint32_t words = type == IR_VECTOR ? target_get()->vector_bytes / sizeof(uint64_t) : 1;
    for (; words; words--, from.value += sizeof(uint64_t), to.value += sizeof(uint64_t)) {
        x86_push(emitter->code, from);
        x86_pop(emitter->code, to);
    }
}

static void store_literal(Emitter *emitter, Operand to, const Node *literal, bool is_scratch_free) {
    if (literal->op == IR_CONSTANT && has_immediate_bits(literal)) {
        x86_move(emitter->code, size_of(literal->type), to, immediate((int32_t)literal->bits));
    } else if (has_immediate_bits(literal)) {
        x86_move(emitter->code, SIZE_32, to, literal_operand(emitter, literal));
    } else {
        copy_memory(emitter, literal->type, to, literal_operand(emitter, literal), is_scratch_free);
    }
}

static Operand place_operand(Place place) {
    if (place.kind == PLACE_STACK) return at(RBP, place.offset_bytes);
    return direct(place.kind == PLACE_SCRATCH ? SCRATCH_REGISTER : (Register)place.number);
}

static void move(Emitter *emitter, IrType type, Operand to, Place from, bool is_scratch_free) {
    if (from.kind == PLACE_CONSTANT && to.kind == OPERAND_REGISTER) {
        load_literal(emitter, to.base, from.constant);
    } else if (from.kind == PLACE_CONSTANT) {
        store_literal(emitter, to, from.constant, is_scratch_free);
    } else if (to.kind == OPERAND_REGISTER) {
        emitter_load(emitter, type, to.base, place_operand(from));
    } else if (from.kind == PLACE_STACK) {
        copy_memory(emitter, type, to, place_operand(from), is_scratch_free);
    } else {
        emitter_store(emitter, type, to, place_operand(from).base);
    }
}

void emitter_store_input(Emitter *emitter, const Node *node, uint32_t position, Operand to) {
    const Node *input = node_input(node, position);
    Place from = placement_of(emitter, node)->inputs[position];
    if (from.kind == PLACE_NONE) from = (Place){.kind = PLACE_CONSTANT, .constant = input};
    move(emitter, input->type, to, from, true);
}

static bool is_general_register(Place place) {
    return place.kind == PLACE_REGISTER && place.number < XMM0;
}

/* If the moves start with a cycle among general registers, how many of them make it up. Otherwise 0. */
static uint32_t measure_cycle(const Move *moves, uint32_t count) {
    if (moves->to.kind != PLACE_SCRATCH) return 0;
    for (uint32_t i = 1; i < count && is_general_register(moves[i - 1].from); i++) {
        if (!is_general_register(moves[i].to) || moves[i].to.number != moves[i - 1].from.number) return 0;
        if (moves[i].from.kind == PLACE_SCRATCH) return i + 1;
    }
    return 0;
}

/* Exchanging is quicker than a trip through the other bank. */
static void rotate_registers(Emitter *emitter, const Move *cycle, uint32_t length) {
    for (const Move *next = cycle + 1; next < cycle + length - 1; next++) {
        x86_exchange(emitter->code, MAX(size_of(cycle->type), size_of(next->type)), place_operand(next->to),
                     (Register)next->from.number);
    }
}

void emitter_move_all(Emitter *emitter, const Placement *placement) {
    bool is_scratch_free = true;
    for (uint32_t i = 0; i < placement->move_count; i++) {
        const Move *next = &placement->moves[i];
        uint32_t cycle_length = measure_cycle(next, placement->move_count - i);
        if (cycle_length) {
            rotate_registers(emitter, next, cycle_length);
            i += cycle_length - 1;
        } else {
            move(emitter, next->type, place_operand(next->to), next->from, is_scratch_free);
            if (next->to.kind == PLACE_SCRATCH) is_scratch_free = false;
            if (next->from.kind == PLACE_SCRATCH) is_scratch_free = true;
        }
        emitter->can_share_exit = false;
    }
}
