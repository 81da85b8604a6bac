/* Orders the blocks of the code. Each is followed by its likeliest successor, a loop's blocks stay together, and rare
 * blocks go last. A loop is then rotated to end in the test that leaves it, so that an iteration takes one branch:
 *
 *     header: if done goto exit            goto header
 *     body                          body
 *     goto header                   header: if not done goto body
 *     exit                          exit */
#include "compiler/allocate/allocator.h"

/* Of the runs of its loop's header, or of the method. */
static const float RARE_SHARE = 0.004F;
/* A path that brings a merge this share of its runs goes straight on into it, ahead of the other paths. */
static const float DOMINANT_SHARE = 0.65F;

typedef struct {
    bool is_rare, is_placed;
    uint32_t awaited_count; /* its predecessors that are not placed yet, but for rarer ones and a latch */
} BlockStatus;

typedef struct {
    Graph *graph;
    BlockStatus *statuses; /* by order */
    BlockList blocks;
    bool places_rare;
} Layout;

static bool is_rare(const Layout *layout, const BasicBlock *block) {
    if (!block->dominator || block == layout->graph->entry) return false;
    if (layout->statuses[block->dominator->order].is_rare || block->last->op == IR_DEOPTIMIZE) return true;
    const BasicBlock *reference = block->loop ? block->loop->header : layout->graph->entry;
    return block->frequency < RARE_SHARE * reference->frequency;
}

static bool is_placeable(const Layout *layout, const Loop *loop, const BasicBlock *block) {
    const BlockStatus *status = &layout->statuses[block->order];
    return !status->is_placed && status->is_rare == layout->places_rare && (!loop || loop_contains(loop, block));
}

static void append(Layout *layout, BasicBlock *block) {
    layout->statuses[block->order].is_placed = true;
    layout->blocks.items[layout->blocks.count++] = block;
    VECTOR_FOR_EACH (successor, &block->successors) {
        BlockStatus *status = &layout->statuses[(*successor)->order];
        if (!status->is_placed && status->is_rare == layout->places_rare) status->awaited_count--;
    }
}

/* The block to fall into from `block`, or NULL. */
static BasicBlock *best_successor(const Layout *layout, const Loop *loop, const BasicBlock *block) {
    BasicBlock *best = NULL;
    VECTOR_FOR_EACH (item, &block->successors) {
        BasicBlock *successor = *item;
        if (!is_placeable(layout, loop, successor) || (best && successor->frequency <= best->frequency)) continue;
        if (!layout->statuses[successor->order].awaited_count ||
            block->frequency >= DOMINANT_SHARE * successor->frequency)
            best = successor;
    }
    return best;
}

static void reverse(BasicBlock **start, BasicBlock **end) {
    for (; start + 1 < end; start++, end--) {
        BasicBlock *first = *start;
        *start = end[-1];
        end[-1] = first;
    }
}

/* From (header .. test) (.. latch) (side paths) to the same three runs in the other order. */
static void rotate_loop(const Loop *loop, BasicBlock **start, BasicBlock **end) {
    BasicBlock **latch = start, **test = NULL;
    float most_exits = -1;
    for (; latch < end && *latch != loop->header->predecessors.items[1]; latch++) {
        const BasicBlock *block = *latch;
        if (block->loop != loop || block->last->op != IR_IF || 2 * block->frequency < loop->header->frequency) continue;
        VECTOR_FOR_EACH (successor, &block->successors) {
            if (loop_contains(loop, *successor) || (*successor)->frequency < most_exits) continue;
            most_exits = (*successor)->frequency;
            test = latch;
        }
    }
    if (latch == end || !test) return;
    reverse(start, test + 1);
    reverse(test + 1, latch + 1);
    reverse(latch + 1, end);
    reverse(start, end);
}

/* Places the blocks of a loop, or of the whole graph, that belong to the present section. */
static void place_region(Layout *layout, const Loop *loop) {
    BasicBlock *const *blocks = layout->graph->blocks.items;
    uint32_t order = loop ? loop->header->order : 0;
    uint32_t end = loop ? order + loop->block_count : (uint32_t)layout->graph->blocks.count;
    for (; order < end; order++) {
        BasicBlock *block = is_placeable(layout, loop, blocks[order]) ? blocks[order] : NULL;
        while (block) {
            if (block_is_loop_header(block) && block->loop != loop) {
                BasicBlock **start = layout->blocks.items + layout->blocks.count;
                place_region(layout, block->loop);
                rotate_loop(block->loop, start, layout->blocks.items + layout->blocks.count);
            } else {
                append(layout, block);
            }
            block = best_successor(layout, loop, layout->blocks.items[layout->blocks.count - 1]);
        }
    }
}

BlockList lay_out_blocks(Graph *graph) {
    Layout layout = {.graph = graph, .statuses = ARENA_ARRAY(graph->arena, BlockStatus, graph->blocks.count)};
    VECTOR_RESERVE_IN(graph->arena, &layout.blocks, graph->blocks.count);
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BlockStatus *status = &layout.statuses[block->order];
        status->is_rare = is_rare(&layout, block);
        VECTOR_FOR_EACH (predecessor, &block->predecessors) {
            uint32_t order = (*predecessor)->order;
            status->awaited_count += order < block->order && layout.statuses[order].is_rare == status->is_rare;
        }
    }
    place_region(&layout, NULL);
    layout.places_rare = true;
    place_region(&layout, NULL);
    return layout.blocks;
}
