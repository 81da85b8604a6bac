/* Removes the gotos that an interpreter would otherwise dispatch: one to the next operation goes, one to a return
 * becomes that return, and one back to a loop's short test becomes a copy of the test.
 *
 *   test: if-ge i, n, out            test: if-ge i, n, out
 *         ...                        body: ...
 *         goto test                        if-lt i, n, body
 *   out:                             out:                        */
#include "classfile/operations.h"

enum { LONGEST_COPIED_TEST = 4, LONGEST_FOLLOWED_CHAIN = 4 };

/* A copy of the others would be a second call site, a second place of allocation, or need a second payload.
 * Small code copies no call either: the loops that gain most from a test at the end, the counted ones, have none. */
static bool may_be_copied(const Operation *operation, bool favours_size) {
    if (favours_size && operation_is_call(operation)) return false;
    return operation_has_flow(operation, FLOW_NEXT) && !operation_has_flow(operation, FLOW_BRANCHES | FLOW_SWITCHES) &&
           operation->opcode != OP_INVOKE_CUSTOM && operation->opcode != OP_NEW_INSTANCE &&
           operation->opcode != OP_FILL_ARRAY_DATA;
}

static void append(Operations *operations, Operation operation) {
    VECTOR_PUSH_IN(operations->body->arena, &operations->list, operation);
}

/* Appends what stands for the goto at `at`. Labels are still in terms of `old`. */
static void replace_goto(Operations *operations, const Operation *old, uint32_t at, bool favours_size) {
    Operation jump = old[at];
    uint32_t target = operations->labels.items[jump.index];
    if (target == at + 1) return;
    if (operation_has_flow(&old[target], FLOW_RETURNS)) {
        append(operations, old[target]);
        return;
    }
    uint32_t test = target;
    while (test < at && test - target + 1 < LONGEST_COPIED_TEST && may_be_copied(&old[test], favours_size)) test++;
    bool has_test = test < at && operation_is_conditional(&old[test]);
    uint32_t way_out = has_test ? operations->labels.items[old[test].index] : 0;
    /* Copying a test that stays in the loop either way would save nothing, and give the loop two entries. */
    if (has_test && (way_out > at || way_out < target)) {
        for (uint32_t i = target; i < test; i++) append(operations, old[i]);
        Operation again = old[test];
        jump.index = again.index;
        again.opcode = opposite_condition(again.opcode);
        again.index = (uint32_t)operations->labels.count;
        VECTOR_PUSH_IN(operations->body->arena, &operations->labels, test + 1);
        append(operations, again);
        if (way_out == at + 1) return;
    }
    append(operations, jump);
}

/* Sends each branch past the forward gotos at its target. A backward one is left, to become a loop's test. */
static void skip_chains(Operations *operations) {
    const uint32_t *labels = operations->labels.items;
    VECTOR_FOR_EACH (operation, &operations->list) {
        for (int i = 0; i < LONGEST_FOLLOWED_CHAIN && operation_has_flow(operation, FLOW_BRANCHES); i++) {
            const Operation *next = &operations->list.items[labels[operation->index]];
            if (next->opcode != OP_GOTO) break;
            if (operation->opcode != OP_GOTO && labels[next->index] <= labels[operation->index]) break;
            operation->index = next->index;
        }
    }
}

const bool *operations_find_targets(const Operations *operations) {
    const uint32_t *labels = operations->labels.items;
    bool *is_target = ARENA_ARRAY(operations->body->arena, bool, operations->list.count);
    VECTOR_FOR_EACH (operation, &operations->list) {
        if (operation_has_flow(operation, FLOW_BRANCHES)) is_target[labels[operation->index]] = true;
        for (uint32_t i = 0; i < operation_case_count(operation); i++)
            is_target[labels[operation->selection->cases[i].target]] = true;
    }
    return is_target;
}

/* An if-* over a forward goto becomes the opposite if-*. The goto then leads nowhere but on, and so is dropped. */
static void merge_tests_with_gotos(Operations *operations) {
    const uint32_t *labels = operations->labels.items;
    const bool *is_target = operations_find_targets(operations);
    for (uint32_t at = 1; at < operations->list.count; at++) {
        Operation *jump = &operations->list.items[at];
        Operation *test = jump - 1;
        if (jump->opcode != OP_GOTO || is_target[at] || labels[jump->index] <= at) continue;
        if (!operation_is_conditional(test) || labels[test->index] != at + 1) continue;
        uint32_t next = test->index;
        test->opcode = opposite_condition(test->opcode);
        test->index = jump->index;
        jump->index = next;
    }
}

/* A move that only feeds the return after it becomes a return of what it would have moved. */
static void return_in_place(Operations *operations) {
    for (size_t at = operations->list.count; at-- > 1;) {
        const Operation *leaving = &operations->list.items[at];
        Operation *move = &operations->list.items[at - 1];
        if (!operation_has_flow(leaving, FLOW_RETURNS) || !leaving->operand_count) continue;
        if (move->opcode != move_opcode(leaving->operands[0].shape)) continue;
        if (move->operands[0].slot != leaving->operands[0].slot) continue;
        move->opcode = leaving->opcode;
        move->operand_count = 1;
        move->operands++;
    }
}

void operations_shorten_jumps(Operations *operations, bool favours_size) {
    merge_tests_with_gotos(operations);
    skip_chains(operations);
    const Operation *old = operations->list.items;
    uint32_t count = (uint32_t)operations->list.count;
    uint32_t *moved_to = ARENA_ARRAY(operations->body->arena, uint32_t, count + 1);
    memset(&operations->list, 0, sizeof operations->list);
    VECTOR_RESERVE_IN(operations->body->arena, &operations->list, count + count / 8);
    for (uint32_t at = 0; at < count; at++) {
        moved_to[at] = (uint32_t)operations->list.count;
        if (old[at].opcode == OP_GOTO) {
            replace_goto(operations, old, at, favours_size);
        } else {
            append(operations, old[at]);
        }
    }
    moved_to[count] = (uint32_t)operations->list.count;
    VECTOR_FOR_EACH (label, &operations->labels) *label = moved_to[*label];
    return_in_place(operations);
}
