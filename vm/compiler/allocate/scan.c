/* Walks the blocks in order, and decides what the registers hold as each is entered.
 *
 * A loop's header takes in advance all that the loop will soon want, and keeps the rest where it is. If some of that
 * proves not to last until the back edge, the loop is scanned again without it. So a value that the loop has no
 * room for is evicted before the loop rather than in it. */
#include "compiler/allocate/allocator.h"

/* Loops are scanned again only until that has cost this many scans of the whole graph, and this many nodes more. */
enum { RETRY_LIMIT = 3, RETRY_ALLOWANCE = 2000 };

/* A merge drops a value that is not needed soon, if this share of arrivals would have to reload it. */
static const float RELOAD_SHARE_LIMIT = 0.3F;

typedef struct {
    Lifetime *value;
    uint64_t idleness;
    int arrival; /* the register that it, or its input, comes in */
} Candidate;

typedef struct {
    Allocator *allocator;
    uint32_t live_mark;
    VECTOR(Candidate) candidates;
} Scan;

static bool is_wanted_soon(const Allocator *allocator, const Lifetime *value) {
    return value->next_use - allocator->position < DISTANCE_NEAR;
}

static bool is_free(const Allocator *allocator, int number) {
    return register_bit(number) & ~allocator->occupied;
}

static Lifetime *phi_input(const Allocator *allocator, const Lifetime *phi, uint32_t edge) {
    return allocator_value(allocator, node_input(phi->node, edge));
}

static void enter_method(const Scan *scan, const BasicBlock *block) {
    Allocator *allocator = scan->allocator;
    BLOCK_FOR_EACH_NODE (node, block) {
        Lifetime *value = allocator_value(allocator, node);
        Place place = allocator->allocation->placements[node->id].output;
        if (node->op == IR_PARAMETER && place.kind == PLACE_REGISTER && value->mark == scan->live_mark) {
            registers_take(allocator, place.number, value);
        }
    }
}

static bool is_worth_keeping(const Allocator *allocator, const BasicBlock *merge, const Lifetime *value) {
    if (merge->predecessors.count == 1 || (!value->is_constant && is_wanted_soon(allocator, value))) return true;
    float reloads = 0;
    VECTOR_FOR_EACH (predecessor, &merge->predecessors) {
        if (snapshot_find(allocator_plan(allocator, *predecessor)->exit, value) == NO_REGISTER) {
            reloads += (*predecessor)->frequency;
        }
    }
    return reloads <= RELOAD_SHARE_LIMIT * merge->frequency;
}

static void place_merge_phis(Allocator *allocator, const BasicBlock *block, uint32_t edge, Snapshot arriving) {
    BLOCK_FOR_EACH_PHI (node, block) {
        Lifetime *phi = allocator_value(allocator, node);
        int arrival = snapshot_find(arriving, phi_input(allocator, phi, edge));
        if (is_free(allocator, arrival)) registers_take(allocator, arrival, phi);
    }
    BLOCK_FOR_EACH_PHI (node, block) {
        Lifetime *phi = allocator_value(allocator, node);
        const Lifetime *input = phi_input(allocator, phi, edge);
        bool is_in_slot = !input->is_constant && snapshot_find(arriving, input) == NO_REGISTER;
        if (phi->home != NO_REGISTER || (is_in_slot && !is_wanted_soon(allocator, phi))) continue;
        int number = registers_find_free(allocator, allocator->allocatable, phi);
        if (number == NO_REGISTER) {
            number = registers_find_victim(allocator, bank_registers(type_bank(node->type)));
            if (!is_wanted_soon(allocator, phi) || is_wanted_soon(allocator, allocator->holders[number])) continue;
            registers_release(allocator, register_bit(number));
        }
        registers_take(allocator, number, phi);
    }
}

static void enter_from_hottest_predecessor(const Scan *scan, const BasicBlock *block) {
    Allocator *allocator = scan->allocator;
    BasicBlock *const *predecessors = block->predecessors.items;
    uint32_t edge = 0;
    for (uint32_t i = 1; i < block->predecessors.count; i++) {
        if (predecessors[i]->frequency > predecessors[edge]->frequency) edge = i;
    }
    Snapshot arriving = allocator_plan(allocator, predecessors[edge])->exit;
    REGISTERS_FOR_EACH (number, arriving.occupied) {
        Lifetime *value = snapshot_holder(arriving, (int)number);
        if (value->mark == scan->live_mark && is_worth_keeping(allocator, block, value)) {
            registers_take(allocator, (int)number, value);
        }
    }
    place_merge_phis(allocator, block, edge, arriving);
}

static int compare_candidates(const void *one, const void *other) {
    const Candidate *a = one, *b = other;
    if (a->idleness != b->idleness) return a->idleness < b->idleness ? -1 : 1;
    return a->value < b->value ? -1 : 1;
}

/* Leaves in `candidates` the values that are to have registers at the header, the most urgent first. */
static void choose_loop_values(Scan *scan, const BasicBlock *header) {
    Allocator *allocator = scan->allocator;
    const BlockPlan *plan = allocator_plan(allocator, header);
    Snapshot arriving = allocator_plan(allocator, header->predecessors.items[0])->exit;
    VECTOR_FOR_EACH (value, &plan->left_out) (*value)->mark = 0;
    scan->candidates.count = 0;
    VECTOR_FOR_EACH (live, &plan->live_in) {
        Lifetime *value = &allocator->values[live->id];
        if (value->mark != scan->live_mark) continue;
        bool is_phi = value_is_phi_of(value, header);
        int arrival = snapshot_find(arriving, is_phi ? phi_input(allocator, value, 0) : value);
        if (!is_phi && arrival == NO_REGISTER && !is_wanted_soon(allocator, value)) continue;
        VECTOR_PUSH_IN(allocator->arena, &scan->candidates,
                       (Candidate){value, registers_idleness(allocator, value), arrival});
    }
    if (!scan->candidates.count) return;
    qsort(scan->candidates.items, scan->candidates.count, sizeof(Candidate), compare_candidates);
    int room[2];
    for (int bank = 0; bank < 2; bank++) room[bank] = __builtin_popcount(allocator->allocatable & bank_registers(bank));
    size_t chosen = 0;
    VECTOR_FOR_EACH (candidate, &scan->candidates) {
        if (room[type_bank(candidate->value->node->type)]-- > 0) scan->candidates.items[chosen++] = *candidate;
    }
    scan->candidates.count = chosen;
}

static void enter_loop(Scan *scan, const BasicBlock *header) {
    Allocator *allocator = scan->allocator;
    BlockPlan *plan = allocator_plan(allocator, header);
    plan->entry.occupied = 0;
    choose_loop_values(scan, header);
    RegisterSet quiet = allocator->allocatable & ~plan->contested;
    for (int is_phi = 0; is_phi < 2; is_phi++) {
        VECTOR_FOR_EACH (candidate, &scan->candidates) {
            if (value_is_phi_of(candidate->value, header) != is_phi) continue;
            if (quiet & ~allocator->occupied & register_bit(candidate->arrival)) {
                registers_take(allocator, candidate->arrival, candidate->value);
            }
        }
    }
    VECTOR_FOR_EACH (candidate, &scan->candidates) {
        Lifetime *value = candidate->value;
        if (value->home == NO_REGISTER) {
            int number = registers_find_free(allocator, quiet, value);
            if (number == NO_REGISTER) number = registers_find_free(allocator, allocator->allocatable, value);
            registers_take(allocator, number, value);
        }
        value->preferred = value->home;
    }
}

static void scan_block(Scan *scan, BasicBlock *block) {
    Allocator *allocator = scan->allocator;
    BlockPlan *plan = allocator_plan(allocator, block);
    registers_release(allocator, allocator->occupied);
    allocator->block = block;
    allocator->position = plan->start;
    allocator->next_call = DISTANCE_NEVER;
    scan->live_mark = allocator_new_mark(allocator);
    VECTOR_FOR_EACH (live, &plan->live_in) {
        allocator->values[live->id].mark = scan->live_mark;
        allocator->values[live->id].next_use = plan->start + live->distance;
    }
    BLOCK_FOR_EACH_PHI (phi, block) {
        allocator_value(allocator, phi)->spill = SPILL_NEVER;
        allocator_value(allocator, phi)->was_evicted = false;
    }

    if (!block->predecessors.count)
        enter_method(scan, block);
    else if (block_is_loop_header(block))
        enter_loop(scan, block);
    else
        enter_from_hottest_predecessor(scan, block);

    BLOCK_FOR_EACH_PHI (node, block) {
        Lifetime *phi = allocator_value(allocator, node);
        if (phi->home == NO_REGISTER) phi->spill = SPILL_FROM_BIRTH;
    }
    plan->entry = snapshot_new(allocator->arena, allocator->holders, allocator->occupied);
    PLAN_FOR_EACH_STEP (step, plan) allocator_assign_step(allocator, step);
    plan->exit = snapshot_new(allocator->arena, allocator->holders, allocator->occupied);
}

/* Leaves out of the header whatever the back edge would have to reload. Returns whether there is any. */
static bool leave_out_lost_values(Allocator *allocator, const BasicBlock *header) {
    BlockPlan *plan = allocator_plan(allocator, header);
    size_t known_count = plan->left_out.count;
    Snapshot returning = allocator_plan(allocator, header->predecessors.items[1])->exit;
    REGISTERS_FOR_EACH (number, plan->entry.occupied) {
        Lifetime *value = snapshot_holder(plan->entry, (int)number);
        const Lifetime *source = value_is_phi_of(value, header) ? phi_input(allocator, value, 1) : value;
        if (snapshot_find(returning, source) == NO_REGISTER && (source == value || !source->is_constant)) {
            VECTOR_PUSH_IN(allocator->arena, &plan->left_out, value);
        }
    }
    return plan->left_out.count > known_count;
}

void allocator_scan(Allocator *allocator) {
    Scan scan = {.allocator = allocator};
    const BlockList *blocks = &allocator->graph->blocks;
    int64_t retry_budget = RETRY_ALLOWANCE + RETRY_LIMIT * (int64_t)allocator->plans[blocks->count - 1].end;
    for (uint32_t order = 0; order < blocks->count;) {
        BasicBlock *block = blocks->items[order++];
        scan_block(&scan, block);
        for (const Loop *loop = block->loop; loop && loop->header->order + loop->block_count == order;
             loop = loop->parent) {
            if (retry_budget <= 0 || !leave_out_lost_values(allocator, loop->header)) continue;
            retry_budget -= allocator_plan(allocator, block)->end - allocator_plan(allocator, loop->header)->start;
            order = loop->header->order;
            break;
        }
    }
    registers_release(allocator, allocator->occupied);
}
