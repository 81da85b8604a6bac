/* The IR as text. It has no addresses, so that it is the same from run to run. */
#include "compiler/compilation.h"

#include <inttypes.h>

static const char *const type_names[] = {"void", "int",     "long",     "float", "double",
                                         "ref",  "pointer", "metadata", "vector"};
static const char *const access_names[] = {"boolean", "byte",  "char",   "short", "int",
                                           "long",    "float", "double", "ref",   "metadata"};

static void print_value(Buffer *text, const Node *node) {
    if (!node) {
        buffer_append_text(text, "_");
    } else if (node->op == IR_VIRTUAL) {
        buffer_format(text, "virtual%u", node->index);
    } else if (node->op == IR_CONSTANT && type_is_integer(node->type)) {
        buffer_format(text, "%" PRId64 "%s", node->bits, node->type == IR_LONG ? "L" : "");
    } else if (node->op == IR_CONSTANT && type_is_floating(node->type)) {
        buffer_format(text, "%g%s", constant_as_double(node), node->type == IR_FLOAT ? "F" : "D");
    } else if (node->op == IR_CONSTANT && node->type == IR_REF) {
        buffer_append_text(text, "null");
    } else {
        buffer_format(text, "v%u", node->id);
    }
}

static void print_condition(Buffer *text, Condition condition) {
    static const char *const orders[] = {"never", "<", "==", "<=", ">", "!=", ">=", "ordered"};
    buffer_format(text, " %s%s%s", orders[condition & 7], condition & IF_UNSIGNED ? "u" : "",
                  condition & IF_UNORDERED ? "?" : "");
}

static void print_method(Buffer *text, Arena *arena, const Method *method) {
    buffer_format(text, " %s.%s", class_name(arena, method->class), method->name);
}

static void print_memory(Buffer *text, const Node *node) {
    static const char *const names[] = {"immutable", "class", "length", "any"};
    Location location = node->memory.location;
    const char *name = location < 0                   ? ((const Field *)metadata_at(location))->name
                       : location < LOCATION_ELEMENTS ? names[location]
                                                      : "elements";
    buffer_format(text, " %s %s %+d", access_names[node->access], name, node->memory.offset);
    if (node->memory.shift) buffer_format(text, " <<%u", node->memory.shift);
}

static void print_details(Buffer *text, Arena *arena, const Node *node) {
    switch (node->op) {
    case IR_PARAMETER:
    case IR_ROUND:
    case IR_CALL_SLOW:
    case IR_CALL_LEAF: buffer_format(text, " #%u", node->index); break;
    case IR_INSTANCE_OF:
    case IR_CHECK_TYPE:
    case IR_CHECK_INITIALIZED:
    case IR_INITIALIZE: buffer_format(text, " %s", class_name(arena, node->class)); break;
    case IR_INTERFACE_METHOD: print_method(text, arena, node->method); break;
    case IR_CALL: {
        const Node *callee = node_input(node, 0);
        if (callee && callee->op == IR_CONSTANT) print_method(text, arena, metadata_at((MetadataId)callee->bits));
        break;
    }
    case IR_SWITCH:
        for (uint32_t i = 0; i < node->cases->count; i++) {
            buffer_format(text, " %d:%u", node->cases->cases[i].key, node->cases->cases[i].successor);
        }
        break;
    case IR_NARROW: buffer_format(text, " %s", access_names[node->access]); break;
    default:
        if (node_is(node, READS | WRITES) || (node->op >= IR_COMPARE_EXCHANGE && node->op <= IR_FETCH_ADD)) {
            print_memory(text, node);
        } else if (node->op == IR_LANEWISE || node->op == IR_REDUCE_LANES) {
            buffer_format(text, " %s", ir_op_info[node->index].text);
        }
    }
    if (node->lane_count) buffer_format(text, " (%u x %s)", node->lane_count, access_names[node->access]);
    if (node->condition) print_condition(text, node->condition);
    static const char *const flag_names[] = {"exact", "volatile", "writes", "catches", "no-barrier", "final", "index"};
    for (size_t i = 0; i < COUNT_OF(flag_names); i++) {
        if (node->flags & 1 << i) buffer_format(text, " %s", flag_names[i]);
    }
}

static void print_facts(Buffer *text, Arena *arena, const Node *node) {
    Facts whole = facts_of_type(node->type);
    const Facts *facts = &node->facts;
    if (facts_imply(node->type, &whole, facts)) return;
    if (node->type == IR_REF) {
        buffer_format(text, " {%s%s%s}", facts->is_exact ? "=" : "",
                      facts->class ? class_name(arena, facts->class) : "", facts->is_non_null ? "!" : "");
    } else {
        buffer_format(text, " {%" PRId64 "..%" PRId64 "}", facts->minimum, facts->maximum);
    }
}

static void print_state(Buffer *text, FrameState *state) {
    for (FrameState *frame = state; frame; frame = frame->caller) {
        buffer_format(text, " %s %s@%u%s(", frame == state ? " at" : "in", frame->method->name, frame->pc_units,
                      frame == state && frame->resumes_after ? "+" : "");
        const char *separator = "";
        for (uint32_t i = 0; i < frame->method->register_count; i++) {
            if (!node_resolve(&frame->values[i])) continue;
            buffer_format(text, "%s%u:", separator, i);
            print_value(text, frame->values[i]);
            separator = " ";
        }
        buffer_append_text(text, ")");
    }
}

static void print_virtual_objects(Buffer *text, Arena *arena, const FrameState *state) {
    for (uint32_t number = 0; number < state->object_count; number++) {
        const VirtualObject *object = &state->objects[number];
        buffer_format(text, " virtual%u=%s(", object->number, class_name(arena, object->class));
        for (uint32_t i = 0; i < object->field_count; i++) {
            buffer_format(text, "%s%u:", i ? " " : "", object->fields[i].offset_bytes);
            print_value(text, node_resolve(&object->fields[i].value));
        }
        buffer_append_text(text, ")");
    }
}

static void print_node(Buffer *text, Arena *arena, const Node *node) {
    if (node->op == IR_CONSTANT && node->type != IR_METADATA) return;
    buffer_append_text(text, "    ");
    if (node->type != IR_VOID) buffer_format(text, "%s v%u = ", type_names[node->type], node->id);
    buffer_append_text(text, ir_op_info[node->op].text);
    for (uint32_t i = 0; i < node->input_count; i++) {
        buffer_append_text(text, i ? ", " : " ");
        print_value(text, node_input(node, i));
    }
    print_details(text, arena, node);
    print_facts(text, arena, node);
    if (node->state) {
        print_state(text, node->state);
        print_virtual_objects(text, arena, node->state);
    }
    if (!node->next)
        VECTOR_FOR_EACH (successor, &node->block->successors) buffer_format(text, " b%u", (*successor)->id);
    buffer_append_text(text, "\n");
}

void graph_print(Graph *graph, Buffer *text) {
    SCOPED_ARENA(arena);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        buffer_format(text, "  b%u:", block->id);
        if (block->predecessors.count) buffer_append_text(text, " from");
        VECTOR_FOR_EACH (predecessor, &block->predecessors) buffer_format(text, " b%u", (*predecessor)->id);
        if (block->loop) buffer_format(text, " in loop b%u", block->loop->header->id);
        buffer_format(text, " x%.3g\n", block->frequency);
        BLOCK_FOR_EACH_NODE (node, block) print_node(text, &arena, node);
    }
}
