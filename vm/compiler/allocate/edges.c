/* Makes the GOTO before each merge put every value where the merge expects it. */
#include "compiler/allocate/allocator.h"

static void add_transfer(Allocator *allocator, Step *jump, Snapshot leaving, Lifetime *source, Lifetime *target,
                         int to) {
    int from = snapshot_find(leaving, source);
    if (from == to && to != NO_REGISTER) return;
    VECTOR_PUSH_IN(allocator->arena, &jump->transfers, (Transfer){source, target, (int8_t)from, (int8_t)to});
}

/* The values that pass through the merge, and are in no register there, bear `slot_mark`. */
static void join_edge(Allocator *allocator, const BasicBlock *merge, uint32_t edge, uint32_t slot_mark) {
    const BasicBlock *predecessor = merge->predecessors.items[edge];
    Step *jump = allocator->steps[predecessor->last->id];
    Snapshot leaving = allocator_plan(allocator, predecessor)->exit, entry = allocator_plan(allocator, merge)->entry;
    CHECK(jump->node->op == IR_GOTO && !jump->transfers.count);
    REGISTERS_FOR_EACH (number, leaving.occupied) {
        Lifetime *value = snapshot_holder(leaving, (int)number);
        if (value->mark != slot_mark) continue;
        VECTOR_PUSH_IN(allocator->arena, &jump->evictions, (Transfer){value, value, (int8_t)number, NO_REGISTER});
    }
    REGISTERS_FOR_EACH (number, entry.occupied) {
        Lifetime *value = snapshot_holder(entry, (int)number);
        if (!value_is_phi_of(value, merge)) add_transfer(allocator, jump, leaving, value, value, (int)number);
    }
    BLOCK_FOR_EACH_PHI (node, merge) {
        Lifetime *phi = allocator_value(allocator, node);
        add_transfer(allocator, jump, leaving, allocator_value(allocator, node_input(node, edge)), phi,
                     snapshot_find(entry, phi));
    }
}

void allocator_join_edges(Allocator *allocator) {
    GRAPH_FOR_EACH_BLOCK (block, allocator->graph) {
        if (block->predecessors.count < 2) continue;
        const BlockPlan *plan = allocator_plan(allocator, block);
        uint32_t slot_mark = allocator_new_mark(allocator);
        VECTOR_FOR_EACH (live, &plan->live_in) {
            Lifetime *value = &allocator->values[live->id];
            if (!value->is_constant && !value_is_phi_of(value, block)) value->mark = slot_mark;
        }
        REGISTERS_FOR_EACH (number, plan->entry.occupied) snapshot_holder(plan->entry, (int)number)->mark = 0;
        for (uint32_t edge = 0; edge < block->predecessors.count; edge++) join_edge(allocator, block, edge, slot_mark);
    }
}
