/* The innermost frame's registers, and the frame states that record them. */
#include "compiler/build/internal.h"

Node *coerce(const Builder *builder, BasicBlock *block, Node *value, IrType type) {
    if (value->type == type) return value;
    /* The only number that verified code may use as a reference, or the reverse, is zero. */
    if (type == IR_REF || value->type == IR_REF) return graph_constant(builder->graph, type, 0);
    if (value->op == IR_CONSTANT) return graph_constant(builder->graph, type, value->bits);
    Node *cast = NODE_NEW(builder->graph, IR_BIT_CAST, type, value);
    return block ? fold(builder->graph, node_append(block, cast)) : cast;
}

Node *peek_register(const Builder *builder, uint32_t number) {
    Node *value = node_resolve(&builder->path.registers[number]);
    CHECK(value);
    return value;
}

Node *read_register(Builder *builder, uint32_t number, IrType type) {
    return coerce(builder, builder->path.block, peek_register(builder, number), type);
}

void write_register(const Builder *builder, uint32_t number, Node *value) {
    builder->path.registers[number] = value;
    if (value->type == IR_LONG || value->type == IR_DOUBLE) builder->path.registers[number + 1] = NULL;
}

static bool is_derived_from(Node *better, const Node *value) {
    while (better != value && node_is(better, YIELDS_INPUT)) better = node_input(better, 0);
    return better == value;
}

Node *improve_registers(const Builder *builder, Node *value, Node *better) {
    if (better == value || node_origin(value)->op == IR_CONSTANT) return better;
    for (uint32_t i = 0; i < builder->activation->body->register_count; i++) {
        Node *held = node_resolve(&builder->path.registers[i]);
        if (held && (held == value || is_derived_from(better, held))) builder->path.registers[i] = better;
    }
    return better;
}

Node **copy_registers(const Builder *builder, const Activation *activation, Node *const *registers) {
    return arena_copy(builder->arena, registers, activation->body->register_count * sizeof(Node *));
}

FrameState *state_here(const Builder *builder) {
    const Activation *activation = builder->activation;
    return state_new(builder->graph, activation->caller_state, activation->method, activation->step->pc);
}

void state_add_live(const Builder *builder, FrameState *state, const Step *step) {
    const Body *body = builder->activation->body;
    const uint32_t *live = body_live_before(body, step);
    for (uint32_t i = 0; i < body->register_count; i++) {
        if (register_set_has(live, i)) state->values[i] = node_origin(node_resolve(&builder->path.registers[i]));
    }
}

FrameState *state_before(Builder *builder) {
    if (!builder->path.state) {
        builder->path.state = state_here(builder);
        state_add_live(builder, builder->path.state, builder->activation->step);
    }
    return builder->path.state;
}

FrameState *state_after(const Builder *builder) {
    const CodeGraph *code = &builder->activation->body->code;
    const Step *step = builder->activation->step;
    FrameState *state = state_here(builder);
    state->resumes_after = true;
    if (step_info(step)->flow & FLOW_NEXT) state_add_live(builder, state, step + 1);
    DexHandler handler;
    for (DexHandlers handlers = code_graph_handlers(code, step); dex_handlers_next(&handlers, &handler);) {
        state_add_live(builder, state, code->step_at[handler.pc]);
    }
    return state;
}
