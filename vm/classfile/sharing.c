/* Lets one instruction do for several, in code that should be small. A constant that is used again and again gets a
 * register, loaded on entry, and a test that guards a return branches to a later return of the same register:
 *
 *   if-nez a, on                     const c, 0
 *   const t, 0                       if-eqz a, out
 *   return t                         ...
 *   on: ...                          out: return c
 *   const t, 0
 *   return t                                                     */
#include "classfile/operations.h"

typedef struct {
    Operation *load;
    Operation *user;
} Use;

/* Equal constants, which are side by side among the sorted uses. */
typedef struct {
    const Use *first;
    uint32_t count;
} UseRun;

static int compare_constants(const Operation *left, const Operation *right) {
    if (left->opcode != right->opcode) return left->opcode - right->opcode;
    return (left->literal > right->literal) - (left->literal < right->literal);
}

static int compare_uses(const void *left, const void *right) {
    return compare_constants(((const Use *)left)->load, ((const Use *)right)->load);
}

static int compare_longest_first(const void *left_pointer, const void *right_pointer) {
    const UseRun *left = left_pointer;
    const UseRun *right = right_pointer;
    if (left->count != right->count) return left->count > right->count ? -1 : 1;
    return compare_uses(left->first, right->first);
}

static bool loads_constant_for_next(const Operation *operation) {
    return (operation->opcode == OP_CONST || operation->opcode == OP_CONST_WIDE) &&
           operation->index == CONSTANT_FOR_NEXT;
}

static void redirect_use(Arena *arena, const Use *use, uint32_t slot) {
    /* A copied operation shares its operands with the original. */
    Operation *user = use->user;
    user->operands = arena_copy(arena, user->operands, user->operand_count * sizeof(Operand));
    for (uint32_t i = 0; i < user->operand_count; i++) {
        if (operation_reads(user, i) && user->operands[i].slot == use->load->operands[0].slot)
            user->operands[i].slot = slot;
    }
    use->load->opcode = OP_NOP;
}

static void prepend(Operations *operations, const Operation *loads, uint32_t count) {
    VECTOR_RESERVE_IN(operations->body->arena, &operations->list, count);
    memmove(operations->list.items + count, operations->list.items, operations->list.count * sizeof(Operation));
    memcpy(operations->list.items, loads, count * sizeof(Operation));
    operations->list.count += count;
    VECTOR_FOR_EACH (label, &operations->labels) *label += count;
}

void operations_share_constants(Operations *operations, uint32_t room) {
    Arena *arena = operations->body->arena;
    VECTOR(Use) uses = {0};
    Operation *user = NULL;
    for (Operation *operation = operations->list.items + operations->list.count;
         operation-- > operations->list.items;) {
        if (!loads_constant_for_next(operation)) {
            user = operation;
        } else if (user && user->opcode != OP_CHECK_CAST) { /* which would change the shared register's type */
            VECTOR_PUSH_IN(arena, &uses, (Use){operation, user});
        }
    }
    if (uses.count < 2 || !room) return;
    qsort(uses.items, uses.count, sizeof(Use), compare_uses);
    VECTOR(UseRun) runs = {.items = ARENA_ARRAY(arena, UseRun, uses.count), .capacity = uses.count};
    VECTOR_FOR_EACH (use, &uses) {
        if (use == uses.items || compare_uses(use - 1, use)) VECTOR_PUSH_IN(arena, &runs, (UseRun){use, 0});
        runs.items[runs.count - 1].count++;
    }
    qsort(runs.items, runs.count, sizeof(UseRun), compare_longest_first);

    Operation loads[NIBBLE_REGISTERS];
    uint32_t load_count = 0;
    VECTOR_FOR_EACH (run, &runs) {
        const Operation *load = run->first->load;
        Operand shared = {operations->slot_count, load->opcode == OP_CONST_WIDE ? SHAPE_WIDE : SHAPE_NARROW};
        if (run->count < 2 || operand_width(shared) > room) continue;
        room -= operand_width(shared);
        operations->slot_count += operand_width(shared);
        loads[load_count++] = (Operation){.opcode = load->opcode,
                                          .operand_count = 1,
                                          .line = operations->list.items[0].line,
                                          .literal = load->literal,
                                          .operands = arena_copy(arena, &shared, sizeof shared)};
        for (uint32_t i = 0; i < run->count; i++) redirect_use(arena, &run->first[i], shared.slot);
    }
    if (load_count) prepend(operations, loads, load_count);
}

static bool is_plain_copy(const Operation *operation) {
    return operation->opcode == OP_CONST || operation->opcode == OP_MOVE || operation->opcode == OP_MOVE_OBJECT;
}

static bool names_slot(const Operation *operation, uint32_t slot) {
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        if (operation->operands[i].slot == slot) return true;
    }
    return false;
}

/* A choice between two values at hand needs no goto, if the second is put in place before the test:
 *
 *   if-eqz a, no; const t, 1; goto on; no: const t, 0; on:      becomes      const t, 0; if-eqz a, on; const t, 1; on:
 */
void operations_share_choices(Operations *operations) {
    Operation *list = operations->list.items;
    const uint32_t *labels = operations->labels.items;
    uint32_t *ways_in = ARENA_ARRAY(operations->body->arena, uint32_t, operations->list.count);
    VECTOR_FOR_EACH (operation, &operations->list) {
        if (operation_has_flow(operation, FLOW_BRANCHES)) ways_in[labels[operation->index]]++;
        for (uint32_t i = 0; i < operation_case_count(operation); i++)
            ways_in[labels[operation->selection->cases[i].target]]++;
    }
    for (uint32_t at = 0; at + 4 < operations->list.count; at++) {
        Operation test = list[at];
        if (!operation_is_conditional(&test) || labels[test.index] != at + 3) continue;
        Operation first = list[at + 1], jump = list[at + 2], second = list[at + 3];
        if (jump.opcode != OP_GOTO || labels[jump.index] != at + 4 || !is_plain_copy(&first) || !is_plain_copy(&second))
            continue;
        uint32_t slot = second.operands[0].slot;
        if (ways_in[at + 1] || ways_in[at + 2] || ways_in[at + 3] > 1 || first.operands[0].slot != slot) continue;
        if (names_slot(&test, slot) || (first.operand_count > 1 && first.operands[1].slot == slot)) continue;
        if (at > 0 && loads_constant_for_next(&list[at - 1])) continue; /* which must stay next to the test */
        test.index = jump.index;
        list[at] = second;
        list[at + 1] = test;
        list[at + 2] = first;
        list[at + 3].opcode = OP_NOP;
        list[at + 3].operand_count = 0;
    }
}

/* For each return, the last one of the same register. A later one will do, but a backward branch would pass for a loop.
 */
static const uint32_t *find_last_twins(const Operations *operations) {
    Arena *arena = operations->body->arena;
    uint32_t *twins = ARENA_ARRAY(arena, uint32_t, operations->list.count);
    uint32_t *last_returns = ARENA_ARRAY(arena, uint32_t, operations->slot_count + 1); /* by slot, and then void */
    for (uint32_t at = (uint32_t)operations->list.count; at-- > 0;) {
        const Operation *leaving = &operations->list.items[at];
        if (!operation_has_flow(leaving, FLOW_RETURNS)) continue;
        uint32_t *last = &last_returns[leaving->operand_count ? leaving->operands[0].slot : operations->slot_count];
        if (*last) twins[at] = *last;
        *last = MAX(*last, at);
    }
    return twins;
}

static void aim_at(Operations *operations, Operation *branch, uint32_t target) {
    branch->index = (uint32_t)operations->labels.count;
    VECTOR_PUSH_IN(operations->body->arena, &operations->labels, target);
}

void operations_share_returns(Operations *operations) {
    operations_sweep(operations);
    const uint32_t *twins = find_last_twins(operations);
    VECTOR_FOR_EACH (branch, &operations->list) {
        uint32_t twin = operation_is_conditional(branch) ? twins[operations->labels.items[branch->index]] : 0;
        if (twin) aim_at(operations, branch, twin);
    }
    const bool *is_target = operations_find_targets(operations);
    for (uint32_t at = 1; at < operations->list.count; at++) {
        Operation *test = &operations->list.items[at - 1];
        if (!twins[at] || is_target[at] || !operation_is_conditional(test)) continue;
        if (operations->labels.items[test->index] != at + 1) continue;
        test->opcode = opposite_condition(test->opcode);
        aim_at(operations, test, twins[at]);
        operations->list.items[at].opcode = OP_NOP;
    }
}
