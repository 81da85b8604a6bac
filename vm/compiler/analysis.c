/* The shape of a graph: its order, dominators, loops and frequencies; and what its parts write.
 * Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
#include "compiler/ir.h"

/* However seldom a loop seems to end, it counts as this many iterations at most. */
#define TRIP_LIMIT 10000.0F
/* A block that the profile never saw still needs a frequency, to rank the ones after it. */
#define LEAST_SHARE 1e-5F

static void number_blocks(Graph *graph) {
    for (uint32_t i = 0; i < graph->blocks.count; i++) graph->blocks.items[i]->order = i;
}

static void find_reverse_postorder(Graph *graph) {
    SCOPED_ARENA(scratch);
    uint32_t *visited = ARENA_ARRAY(&scratch, uint32_t, graph->block_count); /* 1 + the successors looked at */
    BasicBlock **stack = ARENA_ARRAY(&scratch, BasicBlock *, graph->block_count);
    BasicBlock **postorder = ARENA_ARRAY(&scratch, BasicBlock *, graph->block_count);
    uint32_t depth = 0, count = 0;
    stack[depth++] = graph->entry;
    visited[graph->entry->id] = 1;
    while (depth) {
        BasicBlock *block = stack[depth - 1];
        if (visited[block->id] > block->successors.count) {
            postorder[count++] = stack[--depth];
            continue;
        }
        BasicBlock *successor = block->successors.items[block->successors.count - visited[block->id]++];
        if (!visited[successor->id]) {
            visited[successor->id] = 1;
            stack[depth++] = successor;
        }
    }
    graph->blocks.count = 0;
    while (count) {
        BasicBlock *block = postorder[--count];
        VECTOR_PUSH_IN(graph->arena, &graph->blocks, block);
        for (size_t i = block->predecessors.count; i-- > 0;) {
            if (!visited[block->predecessors.items[i]->id]) block_unlink(graph, block->predecessors.items[i], block);
        }
        while (block->predecessors.count == 1 && block->first->op == IR_PHI) {
            node_replace(block->first, node_input(block->first, 0));
        }
        block->dominator = block->first_dominated = block->next_dominated = NULL;
        block->loop = NULL;
    }
    number_blocks(graph);
}

static bool is_back_edge(const BasicBlock *from, const BasicBlock *to) {
    return from->order >= to->order;
}

/* One pass is enough for a reducible graph, and for any other it finds a back edge whose target does not dominate. */
static bool find_dominators(const Graph *graph) {
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        VECTOR_FOR_EACH (predecessor, &block->predecessors) {
            if (is_back_edge(*predecessor, block)) continue;
            BasicBlock *one = block->dominator ? block->dominator : *predecessor, *other = *predecessor;
            while (one != other) {
                if (one->order > other->order) {
                    one = one->dominator;
                } else {
                    other = other->dominator;
                }
            }
            block->dominator = one;
        }
    }
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        VECTOR_FOR_EACH (predecessor, &block->predecessors) {
            if (!is_back_edge(*predecessor, block)) continue;
            const BasicBlock *above = *predecessor;
            while (above->order > block->order) above = above->dominator;
            if (above != block) return false;
        }
    }
    return true;
}

/* Leads all of a header's forward edges, or all its back edges, through one new block. */
static void gather_edges(Graph *graph, BasicBlock *header, bool back_edges) {
    BasicBlock *gathered = block_new(graph);
    gathered->order = back_edges ? UINT32_MAX : 0;
    block_goto(graph, gathered, header);
    size_t count = header->predecessors.count - 1;
    BLOCK_FOR_EACH_PHI (phi, header) {
        Node *merged = node_prepend(gathered, node_new(graph, IR_PHI, phi->type, 0, NULL));
        merged->access = phi->access;
        for (uint32_t i = (uint32_t)count; i-- > 0;) {
            if (is_back_edge(header->predecessors.items[i], header) == back_edges) {
                node_add_input(graph, merged, node_input(phi, i));
            }
        }
        node_add_input(graph, phi, fold(graph, merged));
    }
    for (size_t i = count; i-- > 0;) {
        BasicBlock *predecessor = header->predecessors.items[i];
        if (is_back_edge(predecessor, header) == back_edges) block_redirect(graph, predecessor, gathered);
    }
}

/* Returns whether it added blocks. */
static bool shape_loop(Graph *graph, BasicBlock *block) {
    size_t back_count = 0, count = block->predecessors.count;
    VECTOR_FOR_EACH (predecessor, &block->predecessors) back_count += is_back_edge(*predecessor, block);
    if (!back_count) return false;
    if (count - back_count > 1) gather_edges(graph, block, false);
    if (back_count > 1) gather_edges(graph, block, true);
    BasicBlock **predecessors = block->predecessors.items;
    if (is_back_edge(predecessors[0], block)) {
        SWAP(predecessors[0], predecessors[1]);
        BLOCK_FOR_EACH_PHI (phi, block) SWAP(phi->inputs[0], phi->inputs[1]);
    }
    return count > 2;
}

static Loop *outermost(Loop *loop) {
    while (loop->parent) loop = loop->parent;
    return loop;
}

/* Inner loops have been found already. */
static void find_loop(Graph *graph, BasicBlock *header, BlockList *stack, Arena *scratch) {
    Loop *loop = ARENA_NEW(graph->arena, Loop);
    *loop = (Loop){.header = header, .is_innermost = true};
    header->loop = loop;
    VECTOR_PUSH_IN(scratch, stack, header->predecessors.items[1]);
    while (stack->count) {
        BasicBlock *block = stack->items[--stack->count];
        if (!block->loop) {
            block->loop = loop;
            VECTOR_FOR_EACH (predecessor, &block->predecessors) VECTOR_PUSH_IN(scratch, stack, *predecessor);
        } else if (outermost(block->loop) != loop) {
            Loop *inner = outermost(block->loop);
            inner->parent = loop;
            loop->is_innermost = false;
            VECTOR_PUSH_IN(scratch, stack, inner->header->predecessors.items[0]);
        }
    }
}

/* `members` lists, by header, the blocks and inner headers that lie directly in each loop. */
static void place_blocks(Graph *graph, const BlockList *members, const BlockList *own) {
    VECTOR_FOR_EACH (entry, own) {
        BasicBlock *block = *entry;
        size_t start = graph->blocks.count;
        graph->blocks.items[graph->blocks.count++] = block;
        if (!block_is_loop_header(block)) continue;
        block->loop->depth = block->loop->parent ? block->loop->parent->depth + 1 : 1;
        VECTOR_PUSH_IN(graph->arena, &graph->loops, block->loop);
        place_blocks(graph, members, &members[block->id]);
        block->loop->block_count = (uint32_t)(graph->blocks.count - start);
    }
}

static void find_loops(Graph *graph) {
    SCOPED_ARENA(scratch);
    BlockList stack = {0}, top = {0};
    bool has_loops = false;
    graph->loops.count = 0;
    for (size_t i = graph->blocks.count; i-- > 0;) {
        BasicBlock *block = graph->blocks.items[i];
        if (block->predecessors.count != 2 || !is_back_edge(block->predecessors.items[1], block)) continue;
        find_loop(graph, block, &stack, &scratch);
        has_loops = true;
    }
    if (!has_loops) return;
    BlockList *members = ARENA_ARRAY(&scratch, BlockList, graph->block_count);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        const Loop *around = block_is_loop_header(block) ? block->loop->parent : block->loop;
        BlockList *list = around ? &members[around->header->id] : &top;
        VECTOR_PUSH_IN(&scratch, list, block);
    }
    graph->blocks.count = 0;
    place_blocks(graph, members, &top);
    number_blocks(graph);
}

static void build_dominator_tree(const Graph *graph) {
    GRAPH_FOR_EACH_BLOCK (block, graph) block->tree_end = 1; /* for now, the size of its subtree */
    for (size_t i = graph->blocks.count; i-- > 1;) {
        BasicBlock *block = graph->blocks.items[i];
        block->next_dominated = block->dominator->first_dominated;
        block->dominator->first_dominated = block;
        block->dominator->tree_end += block->tree_end;
    }
    graph->entry->tree_start = 0;
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        uint32_t start = block->tree_start + 1;
        for (BasicBlock *child = block->first_dominated; child; child = child->next_dominated) {
            child->tree_start = start;
            start += child->tree_end;
        }
        block->tree_end = start;
    }
}

/* Spreads a frequency of 1 from the first block. `trips` has, by header, the iterations of each loop within. */
static void spread_frequency(BasicBlock *const *blocks, size_t count, const float *trips) {
    for (size_t i = 0; i < count; i++) blocks[i]->frequency = i == 0;
    for (size_t i = 0; i < count; i++) {
        BasicBlock *block = blocks[i];
        if (i > 0 && block_is_loop_header(block)) block->frequency *= trips[block->id];
        float total = 0;
        VECTOR_FOR_EACH (successor, &block->successors) total += MAX((*successor)->share, LEAST_SHARE);
        VECTOR_FOR_EACH (successor, &block->successors) {
            if (is_back_edge(block, *successor)) continue;
            (*successor)->frequency += block->frequency * (MAX((*successor)->share, LEAST_SHARE) / total);
        }
    }
}

static void find_frequencies(const Graph *graph) {
    SCOPED_ARENA(scratch);
    float *trips = ARENA_ARRAY(&scratch, float, graph->loops.count ? graph->block_count : 0);
    for (size_t i = graph->loops.count; i-- > 0;) {
        const Loop *loop = graph->loops.items[i];
        spread_frequency(graph->blocks.items + loop->header->order, loop->block_count, trips);
        float leaving = 1 - loop->header->predecessors.items[1]->frequency;
        trips[loop->header->id] = 1 / MAX(leaving, 1 / TRIP_LIMIT);
    }
    spread_frequency(graph->blocks.items, graph->blocks.count, trips);
}

bool graph_analyze(Graph *graph) {
    if (graph->is_analyzed) return true;
    for (bool has_grown = true; has_grown;) {
        find_reverse_postorder(graph);
        if (!find_dominators(graph)) return false;
        has_grown = false;
        GRAPH_FOR_EACH_BLOCK (block, graph) has_grown |= shape_loop(graph, block);
    }
    find_loops(graph);
    build_dominator_tree(graph);
    find_frequencies(graph);
    graph->is_analyzed = true;
    return true;
}

static bool writes_include(const Writes *writes, Location location) {
    VECTOR_FOR_EACH (written, &writes->locations) {
        if (*written == location) return true;
    }
    return false;
}

void writes_add_block(Graph *graph, Writes *writes, const BasicBlock *block) {
    BLOCK_FOR_EACH_NODE (node, block) {
        Location location = node_written_location(node);
        if (location == LOCATION_ANY) {
            writes->writes_all = true;
        } else if (location != LOCATION_IMMUTABLE && !writes_include(writes, location)) {
            VECTOR_PUSH_IN(graph->arena, &writes->locations, location);
        }
    }
}

Writes writes_of_loop(Graph *graph, const Loop *loop) {
    Writes writes = {0};
    for (uint32_t i = 0; i < loop->block_count; i++) {
        writes_add_block(graph, &writes, graph->blocks.items[loop->header->order + i]);
    }
    return writes;
}

bool writes_affect(const Writes *writes, const Node *reader) {
    Location location = reader->memory.location;
    if (location == LOCATION_ANY || reader->flags & NODE_IS_VOLATILE) return true;
    if (location_is_immutable(location)) return false;
    return (writes->writes_all && !(reader->flags & NODE_IS_FINAL)) || writes_include(writes, location);
}
