/* Drops the card marks that no collection can need, and the stores of zero to memory that is still zero.
 *
 * An object needs no barrier from its allocation until the next safepoint. Nor does a store of null. */
#include "compiler/passes.h"

static bool is_zero(Node *value) {
    return node_is_constant(node_origin(value), 0);
}

typedef struct {
    const Node *object; /* allocated since the last safepoint, or NULL */
    uint64_t touched;   /* a bit for each of its first 64 words that may not be zero */
} Newest;

static void visit_store(Newest *newest, Node *store) {
    bool is_to_newest = node_origin(node_input(store, 0)) == newest->object;
    Node *value = node_input(store, 2);
    if (store->access == ACCESS_REF && (is_to_newest || is_zero(value))) store->flags |= NODE_SKIPS_BARRIER;
    uint32_t word = (uint32_t)store->memory.offset / sizeof(uint32_t);
    if (!is_to_newest || node_input(store, 1) || word >= 63 || value->type == IR_VECTOR) {
        /* It may be to the newest object under another name. */
        if (is_to_newest || !node_is_allocation(node_origin(node_input(store, 0)))) newest->touched = UINT64_MAX;
        return;
    }
    uint64_t bits = (access_size_shift(store->access) == 3 ? 3ULL : 1ULL) << word;
    if (!is_zero(value)) {
        newest->touched |= bits;
    } else if (!(newest->touched & bits) && !(store->flags & NODE_IS_VOLATILE)) {
        node_remove(store);
    }
}

static Newest newest_on_entry(const BasicBlock *block, const Newest *exits) {
    if (!block->predecessors.count || block_is_loop_header(block)) return (Newest){0};
    Newest newest = exits[block->predecessors.items[0]->id];
    VECTOR_FOR_EACH (predecessor, &block->predecessors) {
        if (exits[(*predecessor)->id].object != newest.object) return (Newest){0};
        newest.touched |= exits[(*predecessor)->id].touched;
    }
    return newest;
}

void remove_barriers(Graph *graph) {
    SCOPED_ARENA(arena);
    Newest *exits = ARENA_ARRAY(&arena, Newest, graph->block_count);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        Newest newest = newest_on_entry(block, exits);
        BLOCK_FOR_EACH_NODE (node, block) {
            if (node_is(node, IS_SAFEPOINT)) {
                newest = (Newest){node_is_allocation(node) ? node : NULL, 0};
            } else if (node->op == IR_STORE) {
                visit_store(&newest, node);
            } else if (node_written_location(node) != LOCATION_IMMUTABLE) {
                newest.touched = UINT64_MAX;
            }
        }
        exits[block->id] = newest;
    }
}
