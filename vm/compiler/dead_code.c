/* Removes the nodes that no effect, check or frame state needs, cycles of phis included. */
#include "compiler/passes.h"

typedef struct {
    Arena *arena;
    bool *is_live; /* by node id */
    NodeList pending;
} Marker;

static void mark(Node **place, void *context) {
    Marker *marker = context;
    Node *node = node_resolve(place);
    if (!node || marker->is_live[node->id]) return;
    marker->is_live[node->id] = true;
    VECTOR_PUSH_IN(marker->arena, &marker->pending, node);
}

void remove_dead_code(Graph *graph) {
    SCOPED_ARENA(arena);
    Marker marker = {.arena = &arena, .is_live = ARENA_ARRAY(&arena, bool, graph->node_count)};
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (!node_is_removable(node)) mark(&node, &marker);
        }
    }
    while (marker.pending.count) {
        const Node *node = marker.pending.items[--marker.pending.count];
        for (uint32_t i = 0; i < node->input_count; i++) mark(&node->inputs[i], &marker);
        if (node->state) state_visit(node->state, mark, &marker);
    }
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (!marker.is_live[node->id]) node_remove(node);
        }
    }
}
