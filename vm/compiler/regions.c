/* Makes every value that leaves a region of blocks do so through a phi, in the first block outside. Whoever then adds
 * another way into such a block has only to give its phis an input. */
#include "compiler/passes.h"

typedef struct Copy Copy;
struct Copy {
    const Node *value;
    Node *phi;
    Copy *next;
};

typedef struct {
    Graph *graph;
    Arena *arena;
    const uint32_t *regions;
    Copy **copies;    /* by block id */
    BasicBlock *user; /* the block whose uses are being rewritten */
} Closer;

static Node *value_in(Closer *closer, Node *value, BasicBlock *block);

/* The block's immediate dominator is in the value's region, and it is not. */
static Node *phi_in(Closer *closer, Node *value, BasicBlock *block) {
    for (const Copy *known = closer->copies[block->id]; known; known = known->next) {
        if (known->value == value) return known->phi;
    }
    Node *phi = node_new(closer->graph, IR_PHI, value->type, 0, NULL);
    phi->facts = value->facts;
    phi->access = value->type == IR_VECTOR ? value->access : 0;
    Copy *copy = ARENA_NEW(closer->arena, Copy);
    *copy = (Copy){value, node_prepend(block, phi), closer->copies[block->id]};
    closer->copies[block->id] = copy;
    VECTOR_FOR_EACH (predecessor, &block->predecessors) {
        node_add_input(closer->graph, phi, value_in(closer, value, *predecessor));
    }
    return phi;
}

static Node *value_in(Closer *closer, Node *value, BasicBlock *block) {
    while (value && value->block) {
        uint32_t region = closer->regions[value->block->id];
        if (!region || closer->regions[block->id] == region) break;
        BasicBlock *outside = block;
        while (closer->regions[outside->dominator->id] != region) outside = outside->dominator;
        value = phi_in(closer, value, outside);
    }
    return value;
}

static Node *value_for_user(Node *value, void *context) {
    Closer *closer = context;
    return value_in(closer, value, closer->user);
}

void close_regions(Graph *graph, const uint32_t *regions) {
    SCOPED_ARENA(arena);
    Closer closer = {graph, &arena, regions, ARENA_ARRAY(&arena, Copy *, graph->block_count), NULL};
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        closer.user = block;
        FrameState *last_state = NULL, *last_mapped = NULL;
        BLOCK_FOR_EACH_NODE (node, block) {
            for (uint32_t i = 0; i < node->input_count; i++) {
                BasicBlock *where = node->op == IR_PHI ? block->predecessors.items[i] : block;
                node->inputs[i] = value_in(&closer, node_input(node, i), where);
            }
            if (!node->state) continue;
            if (node->state != last_state) last_mapped = state_map(graph, node->state, value_for_user, &closer);
            last_state = node->state;
            node->state = last_mapped;
        }
    }
}
