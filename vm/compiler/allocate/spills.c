/* Decides where each evicted value is stored: once, in the least frequent block that dominates all its evictions, or
 * else at each of them, if they are rarer in sum. */
#include "compiler/allocate/allocator.h"

/* Separate stores make more code, so they must save a good part of the cost. */
static const float SEPARATE_STORES_SHARE = 0.75F;

static void note_eviction(Lifetime *value, BasicBlock *block) {
    if (value->spill == SPILL_FROM_BIRTH) return;
    if (value->spill == SPILL_NEVER) value->spill_block = block;
    value->spill = SPILL_AT_EVICTIONS;
    value->eviction_frequency += block->frequency;
    while (!block_dominates(value->spill_block, block)) value->spill_block = value->spill_block->dominator;
}

/* Since no eviction comes before the block that is chosen, the value is still in a register there. */
static void choose_store(Allocator *allocator, Lifetime *value) {
    BasicBlock *best = value->spill_block;
    for (BasicBlock *block = best; block != value->node->block;) {
        block = block->dominator;
        if (block->frequency < best->frequency) best = block;
    }
    if (value->eviction_frequency < SEPARATE_STORES_SHARE * best->frequency) return;
    value->spill = SPILL_ONCE;
    value->spill_block = best;
    if (best != value->node->block || !node_is_step(value->node)) {
        VECTOR_PUSH_IN(allocator->arena, &allocator_plan(allocator, best)->stored_at_start, value);
    }
}

void allocator_place_spills(Allocator *allocator) {
    GRAPH_FOR_EACH_BLOCK (block, allocator->graph) {
        PLAN_FOR_EACH_STEP (step, allocator_plan(allocator, block)) {
            VECTOR_FOR_EACH (eviction, &step->evictions) note_eviction(eviction->source, block);
        }
    }
    for (uint32_t id = 0; id < allocator->graph->node_count; id++) {
        if (allocator->values[id].spill == SPILL_AT_EVICTIONS) choose_store(allocator, &allocator->values[id]);
    }
}
