#include "classfile/stack_sources.h"

/* HotSpot gives up past the first. The second bounds the time. */
enum { SLOT_LIMIT = 1000000, PASS_LIMIT = 100 };

typedef struct {
    const MethodBody *body;
    StackSources *states;
    size_t slot_count;
    bool has_reached_more;
} Search;

uint32_t stack_sources_taken(const ClassFile *file, const Bytecode *bytecode) {
    const char *takes = bytecode_info[bytecode->opcode].takes;
    switch (bytecode->action) {
    case DO_SHUFFLE: return (uint32_t)strlen(takes);
    case DO_NEW_MULTI_ARRAY: return (uint32_t)bytecode->value;
    case DO_PUT_FIELD:
        return signature_list_slots(takes) + type_letter_slots(*file->constants[bytecode->index].descriptor);
    case DO_INVOKE:
        return signature_list_slots(takes) + signature_argument_words(file->constants[bytecode->index].descriptor);
    default: return signature_list_slots(takes);
    }
}

static uint32_t slots_given(const ClassFile *file, const Bytecode *bytecode) {
    switch (bytecode->action) {
    case DO_LDC: return (uint32_t)bytecode->value;
    case DO_JSR: return 1;
    case DO_GET_FIELD: return type_letter_slots(*file->constants[bytecode->index].descriptor);
    case DO_INVOKE: return type_letter_slots(*signature_return_type(file->constants[bytecode->index].descriptor));
    default: return signature_list_slots(bytecode_info[bytecode->opcode].gives);
    }
}

/* Returns false if the stack is too shallow or too deep, as it can be in a handler that nothing reaches. */
static bool apply(const MethodBody *body, uint32_t index, StackSources *state) {
    const Bytecode *bytecode = &body->code.items[index];
    if (bytecode->action == DO_CAST) return true;
    if (bytecode->action == DO_STORE && bytecode->index < 64) state->written_locals |= UINT64_C(1) << bytecode->index;
    uint32_t taken = stack_sources_taken(body->file, bytecode);
    if (taken > state->depth) return false;
    state->depth -= taken;
    if (bytecode->action == DO_SHUFFLE) {
        uint32_t old[4];
        memcpy(old, state->sources + state->depth, taken * sizeof *old);
        for (const char *slot = bytecode_info[bytecode->opcode].gives; *slot; slot++) {
            state->sources[state->depth++] = old[*slot - 'a'];
        }
    } else {
        for (uint32_t i = slots_given(body->file, bytecode); i > 0; i--) state->sources[state->depth++] = index;
    }
    return state->depth <= body->method->code->max_stack;
}

/* `state` takes on the result too, and carries it to the instruction's other successors. */
static void flow_into(Search *search, uint32_t index, StackSources *state) {
    if (index >= search->body->code.count) return;
    StackSources *known = &search->states[index];
    if (!known->is_reached) {
        *known = (StackSources){true, state->depth, ARENA_ARRAY(search->body->arena, uint32_t, state->depth + 1), 0};
        search->slot_count += state->depth;
        search->has_reached_more = true;
    } else if (known->depth != state->depth) {
        return;
    } else {
        for (uint32_t i = 0; i < state->depth; i++) {
            if (state->sources[i] != known->sources[i]) state->sources[i] = NO_SOURCE;
        }
    }
    memcpy(known->sources, state->sources, state->depth * sizeof *state->sources);
    known->written_locals = state->written_locals |= known->written_locals;
}

static void visit(Search *search, uint32_t index, uint32_t *scratch) {
    const Bytecode *bytecode = &search->body->code.items[index];
    StackSources state = search->states[index];
    state.sources = memcpy(scratch, state.sources, state.depth * sizeof *scratch);
    if (!apply(search->body, index, &state)) return;
    if (bytecode_falls_through(bytecode) || bytecode->action == DO_SWITCH) flow_into(search, index + 1, &state);
    if (bytecode_has_target(bytecode)) flow_into(search, bytecode->target, &state);
    for (uint32_t i = 0; i < bytecode_case_count(bytecode); i++) flow_into(search, bytecode->cases[i].target, &state);
}

const StackSources *stack_sources_find(const MethodBody *body, uint32_t wanted_index) {
    Search search = {.body = body, .states = ARENA_ARRAY(body->arena, StackSources, body->code.count)};
    uint32_t *scratch = ARENA_ARRAY(body->arena, uint32_t, body->method->code->max_stack + 3U);
    flow_into(&search, 0, &(StackSources){.sources = scratch});
    scratch[0] = NO_SOURCE;
    VECTOR_FOR_EACH (range, &body->ranges) {
        flow_into(&search, range->handler, &(StackSources){.depth = 1, .sources = scratch});
    }
    for (int pass = 0; pass < PASS_LIMIT && search.has_reached_more; pass++) {
        search.has_reached_more = false;
        for (uint32_t index = 0; index < body->code.count; index++) {
            if (search.slot_count > SLOT_LIMIT) return search.states;
            if (!search.states[index].is_reached) continue;
            if (index == wanted_index) return search.states;
            visit(&search, index, scratch);
        }
    }
    return search.states;
}
