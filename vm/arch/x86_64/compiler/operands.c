/* How a node asks for its inputs, and how it finds them once registers are allocated. */
#include "arch/x86_64/compiler/emitter.h"

void use_fixed(Constraints *constraints, uint32_t position, Register number, Reading reading) {
    constraints->uses[position] = (Use){.kind = USE_REGISTER, .fixed = number, .is_late = reading == LATE};
}

void use_register(Constraints *constraints, uint32_t position, Reading reading) {
    use_fixed(constraints, position, NO_REGISTER, reading);
}

static void use_address_at(const Node *node, Constraints *constraints, uint32_t base, uint32_t index, Reading reading) {
    if (base_needs_register(node_input(node, base), node->memory.offset)) use_register(constraints, base, reading);
    if (node_input(node, index)) use_register(constraints, index, reading);
}

void use_address(const Node *node, Constraints *constraints, Reading reading) {
    use_address_at(node, constraints, 0, 1, reading);
}

void use_register_or_memory(const Node *node, Constraints *constraints, uint32_t position, Reading reading) {
    const Node *input = node_input(node, position);
    if (is_fused_at(node, position)) {
        use_address_at(node, constraints, position, node->input_count - 1, reading);
    } else if (!is_literal(input) || is_immediate(input)) {
        constraints->uses[position] = (Use){.kind = USE_ANY, .fixed = ANY_REGISTER, .is_late = reading == LATE};
    }
}

void use_operand(const Node *node, Constraints *constraints, uint32_t position, Reading reading) {
    if (is_fused_at(node, position) || !is_literal(node_input(node, position))) {
        use_register_or_memory(node, constraints, position, reading);
    }
}

void use_register_or_immediate(const Node *node, Constraints *constraints, uint32_t position, Reading reading) {
    if (!is_immediate(node_input(node, position))) use_register(constraints, position, reading);
}

void give_output(Constraints *constraints, int8_t reused_input) {
    constraints->has_output = true;
    constraints->reused_input = reused_input;
}

void give_fixed_output(Constraints *constraints, Register number) {
    constraints->has_output = true;
    constraints->fixed_output = number;
}

Operand pooled_operand(Emitter *emitter, const void *bytes, uint8_t size_bytes) {
    enum { SEARCH_LIMIT = 64 };
    size_t count = emitter->pool.count;
    for (size_t i = count - MIN(count, SEARCH_LIMIT); i < count; i++) {
        const PooledConstant *known = &emitter->pool.items[i];
        if (known->size_bytes == size_bytes && !memcmp(known->bytes, bytes, size_bytes)) return at_label(known->label);
    }
    Assembler *code = emitter->code;
    PooledConstant constant = {arena_copy(code->arena, bytes, size_bytes), size_bytes, label_new(code)};
    VECTOR_PUSH_IN(code->arena, &emitter->pool, constant);
    Section *current = code->section;
    assembler_enter(code, SECTION_DATA);
    label_bind_aligned(code, constant.label, size_bytes);
    assembler_bytes(code, bytes, size_bytes);
    code->section = current;
    return at_label(constant.label);
}

Operand literal_operand(Emitter *emitter, const Node *literal) {
    if (literal->op == IR_OBJECT) {
        const KnownObject *object = literal->object;
        return object->fixed ? immediate((int32_t)object->fixed) : at(HEAP_REGISTER, object->root);
    }
    if (is_immediate(literal)) return immediate((int32_t)literal->bits);
    return pooled_operand(emitter, &literal->bits, (uint8_t)(1 << size_of(literal->type)));
}

static Operand address_at(const Emitter *emitter, const Node *node, uint32_t base_position, uint32_t index_position) {
    const Node *base = node_input(node, base_position);
    Register index = node_input(node, index_position) ? input_register(emitter, node, index_position) : NO_REGISTER;
    uint8_t shift = index == NO_REGISTER ? 0 : node->memory.shift;
    int32_t offset = node->memory.offset, displacement = 0;
    if (!base) return at_index(THREAD_REGISTER, index, shift, offset);
    if (find_heap_displacement(base, offset, &displacement)) return at_index(HEAP_REGISTER, index, shift, displacement);
    Register number = input_register(emitter, node, base_position);
    if (base->type != IR_REF && base->type != IR_METADATA) return at_index(number, index, shift, offset);
    CHECK(index == NO_REGISTER);
    return base->type == IR_REF ? object_field(number, offset) : metadata_field(number, offset);
}

Operand address_operand(const Emitter *emitter, const Node *node) {
    return address_at(emitter, node, 0, 1);
}

Operand input_operand(Emitter *emitter, const Node *node, uint32_t position) {
    if (is_fused_at(node, position)) return address_at(emitter, node, position, node->input_count - 1);
    Place place = placement_of(emitter, node)->inputs[position];
    if (place.kind == PLACE_REGISTER) return direct((Register)place.number);
    if (place.kind == PLACE_STACK) return at(RBP, place.offset_bytes);
    CHECK(is_literal(node_input(node, position)));
    return literal_operand(emitter, node_input(node, position));
}
