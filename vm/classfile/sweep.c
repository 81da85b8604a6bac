/* Removes the nops that other stages leave, the operations that nothing reaches, and the gotos that then lead only to
 * the next operation. A handler is reached only from an operation that can throw, or from a branch: see encode.c. */
#include "classfile/operations.h"

typedef struct {
    const Operations *operations;
    bool *is_kept;
    VECTOR(uint32_t) pending;
} Sweep;

static void reach(Sweep *sweep, uint32_t label) {
    uint32_t at = sweep->operations->labels.items[label];
    if (!sweep->is_kept[at]) VECTOR_PUSH_IN(sweep->operations->body->arena, &sweep->pending, at);
}

static void follow(Sweep *sweep, uint32_t at) {
    const Catches *known = NULL;
    for (; !sweep->is_kept[at]; at++) {
        const Operation *operation = &sweep->operations->list.items[at];
        sweep->is_kept[at] = true;
        if (operation->catches && operation->catches != known &&
            operation_has_flow(operation, FLOW_THROWS | FLOW_BRANCHES | FLOW_SWITCHES)) {
            known = operation->catches;
            VECTOR_FOR_EACH (handler, known) reach(sweep, handler->pc);
        }
        if (operation_has_flow(operation, FLOW_BRANCHES)) reach(sweep, operation->index);
        for (uint32_t i = 0; i < operation_case_count(operation); i++)
            reach(sweep, operation->selection->cases[i].target);
        if (!operation_has_flow(operation, FLOW_NEXT)) return;
    }
}

static void drop_idle_operations(Sweep *sweep) {
    const Operations *operations = sweep->operations;
    size_t next_kept = operations->list.count;
    for (size_t at = operations->list.count; at-- > 0;) {
        const Operation *operation = &operations->list.items[at];
        uint32_t target = operation->opcode == OP_GOTO ? operations->labels.items[operation->index] : 0;
        if (operation->opcode == OP_NOP || (target > at && target <= next_kept)) sweep->is_kept[at] = false;
        if (sweep->is_kept[at]) next_kept = at;
    }
}

void operations_sweep(Operations *operations) {
    Arena *arena = operations->body->arena;
    size_t count = operations->list.count;
    Sweep sweep = {.operations = operations, .is_kept = ARENA_ARRAY(arena, bool, count + 1)};
    follow(&sweep, 0);
    while (sweep.pending.count) follow(&sweep, sweep.pending.items[--sweep.pending.count]);
    drop_idle_operations(&sweep);
    if (!memchr(sweep.is_kept, false, count)) return;
    uint32_t *moved_to = ARENA_ARRAY(arena, uint32_t, count + 1);
    operations->list.count = 0;
    for (size_t at = 0; at <= count; at++) {
        moved_to[at] = (uint32_t)operations->list.count;
        if (sweep.is_kept[at]) operations->list.items[operations->list.count++] = operations->list.items[at];
    }
    VECTOR_FOR_EACH (label, &operations->labels) *label = moved_to[*label];
}
