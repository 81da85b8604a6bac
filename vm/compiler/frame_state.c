/* Making, copying and walking the interpreter frames that a deoptimisation rebuilds. */
#include "compiler/ir.h"

FrameState *state_new(Graph *graph, FrameState *caller, Method *method, uint32_t pc_units) {
    FrameState *state = arena_allocate(graph->arena, 1, sizeof(FrameState) + method->register_count * sizeof(Node *));
    *state = (FrameState){.caller = caller, .method = method, .pc_units = pc_units, .values = (Node **)(state + 1)};
    return state;
}

void state_visit(FrameState *state, void (*visit)(Node **value, void *context), void *context) {
    for (uint32_t i = 0; i < state->object_count; i++) {
        const VirtualObject *object = &state->objects[i];
        for (uint32_t j = 0; j < object->field_count; j++) {
            if (node_resolve(&object->fields[j].value)) visit(&object->fields[j].value, context);
        }
    }
    for (; state; state = state->caller) {
        for (uint32_t i = 0; i < state->method->register_count; i++) {
            if (node_resolve(&state->values[i])) visit(&state->values[i], context);
        }
    }
}

FrameState *state_copy(Graph *graph, const FrameState *state) {
    FrameState *copy = state_new(graph, NULL, state->method, 0);
    Node **values = memcpy(copy->values, state->values, state->method->register_count * sizeof(Node *));
    *copy = *state;
    copy->values = values;
    if (!state->object_count) return copy;
    copy->objects = arena_copy(graph->arena, state->objects, state->object_count * sizeof(VirtualObject));
    for (VirtualObject *object = copy->objects; object < copy->objects + copy->object_count; object++) {
        object->fields = arena_copy(graph->arena, object->fields, object->field_count * sizeof(VirtualField));
    }
    return copy;
}

FrameState *state_map(Graph *graph, FrameState *state, Node *(*map)(Node *value, void *context), void *context) {
    FrameState *caller = state->caller ? state_map(graph, state->caller, map, context) : NULL;
    FrameState *result = caller != state->caller || state->object_count ? state_copy(graph, state) : state;
    result->caller = caller;
    for (uint32_t i = 0; i < state->method->register_count; i++) {
        Node *value = node_resolve(&state->values[i]);
        Node *mapped = value ? map(value, context) : NULL;
        if (mapped == value) continue;
        if (result == state) result = state_copy(graph, state);
        result->values[i] = mapped;
    }
    for (uint32_t i = 0; i < result->object_count; i++) {
        const VirtualObject *object = &result->objects[i];
        for (VirtualField *field = object->fields; field < object->fields + object->field_count; field++) {
            if (node_resolve(&field->value)) field->value = map(field->value, context);
        }
    }
    return result;
}
