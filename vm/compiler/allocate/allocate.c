/* Register allocation from start to finish. allocator.h says how it works. */
#include "compiler/allocate/allocator.h"

/* A block that runs in fewer of a loop's iterations has no say in the choice of the loop's registers. */
static const float HOT_SHARE = 0.1F;

static Constraints constraints_of(const Allocator *allocator, const Node *node) {
    Constraints constraints = {
        .uses = ARENA_ARRAY(allocator->arena, Use, node->input_count),
        .fixed_output = ANY_REGISTER,
        .reused_input = -1,
    };
    for (uint32_t i = 0; i < node->input_count; i++) constraints.uses[i].fixed = ANY_REGISTER;
    target_constrain(allocator->graph, node, &constraints);
    return constraints;
}

static void add_parameter(Allocator *allocator, Lifetime *value) {
    Constraints constraints = constraints_of(allocator, value->node);
    Place *place = &allocator->allocation->placements[value->node->id].output;
    if (constraints.stack_offset) {
        value->spill = SPILL_FROM_BIRTH;
        value->offset_bytes = constraints.stack_offset;
        *place = (Place){.kind = PLACE_STACK, .offset_bytes = constraints.stack_offset};
    } else {
        CHECK(constraints.fixed_output != ANY_REGISTER);
        *place = (Place){.kind = PLACE_REGISTER, .number = (uint8_t)constraints.fixed_output};
    }
}

static void note_contested_registers(Allocator *allocator, const BasicBlock *block, const Step *step) {
    RegisterSet set = step->constraints.clobbered | register_bit(step->constraints.fixed_output);
    for (uint32_t i = 0; i < step->node->input_count; i++) set |= register_bit(step->constraints.uses[i].fixed);
    if (!set || node_is(step->node, ENDS_BLOCK)) return;
    allocator->contested |= set;
    for (const Loop *loop = block->loop; loop; loop = loop->parent) {
        if (block->frequency >= HOT_SHARE * loop->header->frequency) {
            allocator_plan(allocator, loop->header)->contested |= set;
        }
    }
}

/* Makes the block's values and steps. Returns the position after it. */
static uint32_t plan_block(Allocator *allocator, BasicBlock *block, uint32_t position) {
    BlockPlan *plan = allocator_plan(allocator, block);
    BLOCK_FOR_EACH_NODE (node, block) plan->step_count += node_is_step(node);
    Step *step = plan->steps = ARENA_ARRAY(allocator->arena, Step, plan->step_count);
    plan->start = position++;
    BLOCK_FOR_EACH_NODE (node, block) {
        Lifetime *value = allocator_value(allocator, node);
        value->node = node;
        value->is_constant = node_is_rematerialized(node);
        value->home = value->preferred = NO_REGISTER;
        if (node->op == IR_PARAMETER) add_parameter(allocator, value);
        if (!node_is_step(node)) continue;
        step->node = node;
        step->position = position++;
        step->constraints = constraints_of(allocator, node);
        if (step_is_call(allocator, step))
            plan->has_call = true;
        else
            note_contested_registers(allocator, block, step);
        allocator->steps[node->id] = step++;
    }
    return plan->end = position;
}

/* After this, only the edges into merges need moves. */
static void remove_lone_phis(Graph *graph) {
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        if (block->predecessors.count != 1) continue;
        BLOCK_FOR_EACH_PHI (phi, block) node_replace(phi, node_input(phi, 0));
    }
}

Allocation *allocate_registers(Graph *graph) {
    Arena *arena = graph->arena;
    Allocator *allocator = ARENA_NEW(arena, Allocator);
    Allocation *allocation = ARENA_NEW(arena, Allocation);
    *allocation = (Allocation){.placements = ARENA_ARRAY(arena, Placement, graph->node_count), .allocator = allocator};
    *allocator = (Allocator){
        .graph = graph,
        .arena = arena,
        .allocation = allocation,
        .allocatable = target_get()->allocatable,
        .values = ARENA_ARRAY(arena, Lifetime, graph->node_count),
        .steps = ARENA_ARRAY(arena, Step *, graph->node_count),
        .plans = ARENA_ARRAY(arena, BlockPlan, graph->blocks.count),
    };
    remove_lone_phis(graph);
    uint32_t position = 0;
    GRAPH_FOR_EACH_BLOCK (block, graph) position = plan_block(allocator, block, position);

    allocator_find_liveness(allocator);
    allocator_scan(allocator);
    allocator_join_edges(allocator);
    allocator_place_spills(allocator);
    allocator_assign_slots(allocator);
    allocator_write_moves(allocator);
    allocator_find_slot_roots(allocator);
    allocation->layout = lay_out_blocks(graph);
    return allocation;
}
