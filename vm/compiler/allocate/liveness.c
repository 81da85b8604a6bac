/* Finds which values are live into each block, how far off their next uses are, and where each dies.
 *
 * In a reducible SSA graph two backward passes are enough. The first ignores back edges, which leaves each header with
 * all that its own loop keeps alive. The second carries that round the loops. */
#include "compiler/allocate/allocator.h"

enum {
    LOOP_EXIT_DISTANCE = 100000,
    EVEN_BRANCH_DISTANCE = 10, /* it grows with the odds against the edge */
    RARE_BRANCH_DISTANCE = 20000,
    CONSTANT_REACH = 500, /* further from a use than this, a constant is not tracked */
};

typedef struct {
    Allocator *allocator;
    LiveList *exposed; /* by block order: what the block uses before defining it, and its phis */
    LiveList set;      /* the marked values */
    uint32_t mark;
    BasicBlock *block;
    Step *step;
} Liveness;

static void clear_set(Liveness *liveness) {
    liveness->set.count = 0;
    liveness->mark = allocator_new_mark(liveness->allocator);
}

static void add_to_set(Liveness *liveness, Lifetime *value, uint32_t distance) {
    distance = MIN(distance, DISTANCE_NEVER);
    if (value->mark == liveness->mark) {
        CHECK(value->index < liveness->set.count && liveness->set.items);
        LiveValue *known = &liveness->set.items[value->index];
        known->distance = MIN(known->distance, distance);
    } else if (!value->is_constant || distance < CONSTANT_REACH) {
        value->mark = liveness->mark;
        value->index = (uint32_t)liveness->set.count;
        VECTOR_PUSH_IN(liveness->allocator->arena, &liveness->set, (LiveValue){value->node->id, distance});
    }
}

static LiveList copy_set(const Liveness *liveness) {
    size_t count = liveness->set.count;
    if (!count) return (LiveList){0};
    return (LiveList){arena_copy(liveness->allocator->arena, liveness->set.items, count * sizeof(LiveValue)), count,
                      count};
}

static bool is_defined_by_step_of(const Lifetime *value, const BasicBlock *block) {
    return value->node->block == block && node_is_step(value->node);
}

static bool is_tracked_in_states(const Node *node) {
    return !node_is_rematerialized(node) && node->op != IR_VIRTUAL;
}

static void expose_state_value(Node **node, void *context) {
    Liveness *liveness = context;
    if (!is_tracked_in_states(*node) ||
        is_defined_by_step_of(allocator_value(liveness->allocator, *node), liveness->block))
        return;
    add_to_set(liveness, allocator_value(liveness->allocator, *node), DISTANCE_NEVER);
}

static LiveList find_exposed_uses(Liveness *liveness, BasicBlock *block) {
    Allocator *allocator = liveness->allocator;
    const BlockPlan *plan = allocator_plan(allocator, block);
    liveness->block = block;
    clear_set(liveness);
    BLOCK_FOR_EACH_PHI (phi, block) add_to_set(liveness, allocator_value(allocator, phi), DISTANCE_NEVER);
    bool is_after_call = false;
    const FrameState *last_state = NULL;
    PLAN_FOR_EACH_STEP (step, plan) {
        for (uint32_t i = 0; i < step->node->input_count; i++) {
            Lifetime *value = step_input(allocator, step, i);
            if (!value || is_defined_by_step_of(value, block)) continue;
            bool wants_register = !is_after_call && step->constraints.uses[i].kind != USE_ANYWHERE;
            add_to_set(liveness, value, wants_register ? step->position - plan->start : DISTANCE_NEVER);
        }
        FrameState *state = step->node->state;
        if (state && state != last_state) {
            state_visit(state, expose_state_value, liveness);
            last_state = state;
        }
        is_after_call |= step_is_call(allocator, step);
    }
    return copy_set(liveness);
}

static uint32_t edge_distance(const BasicBlock *from, const BasicBlock *to) {
    if (from->successors.count == 1) return 0;
    if (from->loop && !loop_contains(from->loop, to)) return LOOP_EXIT_DISTANCE;
    float distance = EVEN_BRANCH_DISTANCE * (from->frequency - to->frequency);
    if (distance <= 0) return 0;
    return distance < RARE_BRANCH_DISTANCE * to->frequency ? (uint32_t)(distance / to->frequency)
                                                           : RARE_BRANCH_DISTANCE;
}

static void add_edge(Liveness *liveness, const BasicBlock *from, const BasicBlock *to) {
    Allocator *allocator = liveness->allocator;
    const LiveList *live_in = &allocator_plan(allocator, to)->live_in;
    if (!live_in->count) live_in = &liveness->exposed[to->order]; /* a header, in the first pass */
    uint32_t distance = edge_distance(from, to);
    uint32_t edge = block_predecessor_index(to, from);
    VECTOR_FOR_EACH (live, live_in) {
        Lifetime *value = &allocator->values[live->id];
        if (value_is_phi_of(value, to)) {
            value = allocator_value(allocator, node_input(value->node, edge));
            if (value->is_constant) continue;
        }
        add_to_set(liveness, value, live->distance + distance);
    }
}

/* Leaves in the set what is live at the block's end, with distances from there. */
static void find_live_out(Liveness *liveness, const BasicBlock *block) {
    Allocator *allocator = liveness->allocator;
    clear_set(liveness);
    VECTOR_FOR_EACH (successor, &block->successors) add_edge(liveness, block, *successor);
    if (!block->loop || block->loop->header->predecessors.items[1] != block) return;
    for (const Loop *outer = block->loop->parent; outer; outer = outer->parent) {
        VECTOR_FOR_EACH (live, &allocator_plan(allocator, outer->header)->live_in) {
            Lifetime *value = &allocator->values[live->id];
            if (!value_is_phi_of(value, outer->header))
                add_to_set(liveness, value, live->distance + LOOP_EXIT_DISTANCE);
        }
    }
}

static void find_live_in(Liveness *liveness, const BasicBlock *block) {
    Allocator *allocator = liveness->allocator;
    BlockPlan *plan = allocator_plan(allocator, block);
    find_live_out(liveness, block);
    size_t live_out_count = liveness->set.count;
    clear_set(liveness);
    for (size_t i = 0; i < live_out_count; i++) { /* in place: the set never overtakes `i` */
        LiveValue live = liveness->set.items[i];
        Lifetime *value = &allocator->values[live.id];
        if (is_defined_by_step_of(value, block)) continue;
        add_to_set(liveness, value, plan->has_call ? DISTANCE_NEVER : live.distance + plan->step_count);
    }
    VECTOR_FOR_EACH (live, &liveness->exposed[block->order])
        add_to_set(liveness, &allocator->values[live->id], live->distance);
    plan->live_in = copy_set(liveness);
}

/* Walking backwards, the first use that is met is the last. Returns whether this is that one. */
static bool note_use(Liveness *liveness, Lifetime *value, bool is_in_state) {
    if (value->mark == liveness->mark) return false;
    value->mark = liveness->mark;
    value->next_use = DISTANCE_NEVER;
    VECTOR_PUSH_IN(liveness->allocator->arena, &liveness->step->deaths, (Death){value, is_in_state});
    return true;
}

static void note_state_use(Node **node, void *context) {
    Liveness *liveness = context;
    if (is_tracked_in_states(*node)) note_use(liveness, allocator_value(liveness->allocator, *node), true);
}

static void note_hints(const Liveness *liveness, Lifetime *value, uint32_t input, bool is_last_use) {
    const Step *step = liveness->step;
    if (value->is_constant || 2 * liveness->block->frequency < value->node->block->frequency) return;
    int8_t fixed = step->constraints.uses[input].fixed;
    if (fixed != ANY_REGISTER && (is_last_use || !value->partner)) value->preferred = fixed;
    if (is_last_use && !value->partner && step->constraints.reused_input == (int)input) {
        value->partner = allocator_value(liveness->allocator, step->node);
    }
}

static void note_input_uses(Liveness *liveness, Step *step) {
    Allocator *allocator = liveness->allocator;
    uint32_t input_count = step->node->input_count;
    step->next_uses = ARENA_ARRAY(allocator->arena, uint32_t, input_count);
    for (uint32_t i = 0; i < input_count; i++) {
        Lifetime *value = step_input(allocator, step, i);
        if (!value) continue;
        note_hints(liveness, value, i, note_use(liveness, value, false));
        step->next_uses[i] = value->next_use;
    }
    for (uint32_t i = 0; i < input_count; i++) {
        Lifetime *value = step_input(allocator, step, i);
        if (value && step->constraints.uses[i].kind != USE_ANYWHERE) value->next_use = step->position;
    }
}

static void annotate_steps(Liveness *liveness, BasicBlock *block) {
    Allocator *allocator = liveness->allocator;
    const BlockPlan *plan = allocator_plan(allocator, block);
    liveness->block = block;
    find_live_out(liveness, block);
    VECTOR_FOR_EACH (live, &liveness->set) allocator->values[live->id].next_use = plan->end + live->distance;
    uint32_t next_call = DISTANCE_NEVER;
    const FrameState *last_state = NULL;
    for (uint32_t i = plan->step_count; i-- > 0;) {
        Step *step = liveness->step = &plan->steps[i];
        const Lifetime *output = allocator_value(allocator, step->node);
        step->is_output_dead = output->mark != liveness->mark;
        step->output_use = step->is_output_dead ? DISTANCE_NEVER : output->next_use;
        if (step_is_call(allocator, step)) next_call = step->position;
        step->next_call = next_call;
        FrameState *state = step->node->state;
        if (state && state != last_state) {
            state_visit(state, note_state_use, liveness);
            last_state = state;
        }
        note_input_uses(liveness, step);
    }
}

/* Of several phis that take a value, the hottest becomes its partner. */
static void pair_phi_inputs(Allocator *allocator, const BasicBlock *block) {
    BLOCK_FOR_EACH_PHI (phi, block) {
        for (uint32_t i = 0; i < phi->input_count; i++) {
            Lifetime *input = allocator_value(allocator, node_input(phi, i));
            if (input->is_constant) continue;
            if (!input->partner || input->partner->node->block->frequency < block->predecessors.items[i]->frequency) {
                input->partner = allocator_value(allocator, phi);
            }
        }
    }
}

void allocator_find_liveness(Allocator *allocator) {
    Graph *graph = allocator->graph;
    BasicBlock **blocks = graph->blocks.items;
    Liveness liveness = {.allocator = allocator,
                         .exposed = ARENA_ARRAY(allocator->arena, LiveList, graph->blocks.count)};
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        liveness.exposed[block->order] = find_exposed_uses(&liveness, block);
        pair_phi_inputs(allocator, block);
    }
    for (size_t i = graph->blocks.count; i-- > 0;) find_live_in(&liveness, blocks[i]);
    for (size_t i = graph->blocks.count; i-- > 0;) {
        if (blocks[i]->loop) find_live_in(&liveness, blocks[i]);
    }
    for (size_t i = graph->blocks.count; i-- > 0;) annotate_steps(&liveness, blocks[i]);
}
