/* Gives each slot a register. When all fit in the 16 that every instruction can name, the frame is
 *
 *   [long argument lists, lock, temporaries][other locals][arguments]
 *
 * with the locals in their order. Otherwise the locals that gain most from a low register, by a count of uses that
 * favours loops, come first, arguments among them are copied there on entry, and the rest go through scratch:
 *
 *   [scratch][lock, temporaries][hot locals][other locals][long argument lists][arguments] */
#include "classfile/operations.h"

enum { BYTE_REGISTERS = 256, ALL_REGISTERS = 65536, LOOP_WEIGHT_BITS = 3, DEEPEST_WEIGHED_LOOP = 5 };

/* Locals that must stay side by side, for a long, a double or a range call. */
typedef struct {
    uint32_t first, size;
    uint64_t weight; /* the moves that low registers would save */
    bool is_placed;
} Group;

typedef struct {
    const Operations *operations;
    Assignment *assignment;
    bool *is_used, *is_tied_to_next; /* by slot */
    uint64_t *weights;               /* by slot; NULL for a small frame */
    VECTOR(Group) groups;
    uint32_t next; /* register */
} Allocator;

/* How many registers the operation can name. */
static uint32_t reach_of(const Operation *operation) {
    switch (opcode_info[operation->opcode].format) {
    case FORMAT_F12X: return operation->opcode <= OP_MOVE_OBJECT ? ALL_REGISTERS : NIBBLE_REGISTERS;
    case FORMAT_F22T:
    case FORMAT_F22S:
    case FORMAT_F22C:
    case FORMAT_F35C:
    case FORMAT_F45CC: return NIBBLE_REGISTERS;
    default: return BYTE_REGISTERS;
    }
}

bool operation_can_name(const Operation *operation, Operand operand, const Assignment *assignment) {
    /* A list of arguments names both halves of a pair. */
    uint32_t named = operation_is_call(operation) ? operand_width(operand) : 1;
    return assignment->registers[operand.slot] + named <= reach_of(operation);
}

bool operation_has_range(const Operation *operation, const Assignment *assignment) {
    if (!operation_is_call(operation)) return false;
    for (uint32_t i = 1; i < operation->operand_count; i++) {
        Operand before = operation->operands[i - 1];
        uint32_t expected = assignment->registers[before.slot] + operand_width(before);
        if (assignment->registers[operation->operands[i].slot] != expected) return false;
    }
    return true;
}

static bool needs_range(const Operation *operation) {
    return operation_is_call(operation) && operation_words(operation) > INSTRUCTION_MAX_LISTED_ARGUMENTS;
}

static void mark(Allocator *allocator, uint32_t first, uint32_t count) {
    for (uint32_t slot = first; slot < first + count; slot++) {
        allocator->is_used[slot] = true;
        if (slot > first) allocator->is_tied_to_next[slot - 1] = true;
    }
}

static void find_uses(Allocator *allocator) {
    const MethodBody *body = allocator->operations->body;
    uint32_t slot = body->argument_words - signature_argument_words(body->method->descriptor);
    for (const char *type = body->method->descriptor + 1; *type != ')'; type = signature_skip_type(type)) {
        mark(allocator, slot, type_letter_slots(*type));
        slot += type_letter_slots(*type);
    }
    VECTOR_FOR_EACH (operation, &allocator->operations->list) {
        if (needs_range(operation)) mark(allocator, operation->operands[0].slot, operation_words(operation));
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            mark(allocator, operation->operands[i].slot, operand_width(operation->operands[i]));
        }
    }
}

/* Takes a loop to be the stretch from a backward branch's target to the last such branch. */
static void weigh_slots(Allocator *allocator) {
    const Operations *operations = allocator->operations;
    uint32_t count = (uint32_t)operations->list.count;
    Arena *arena = operations->body->arena;
    uint32_t *loop_end = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t *loops_ending = ARENA_ARRAY(arena, uint32_t, count + 1);
    for (uint32_t at = 0; at < count; at++) {
        const Operation *operation = &operations->list.items[at];
        if (!operation_has_flow(operation, FLOW_BRANCHES)) continue;
        uint32_t target = operations->labels.items[operation->index];
        if (target <= at) loop_end[target] = at + 1;
    }
    allocator->weights = ARENA_ARRAY(arena, uint64_t, operations->slot_count);
    uint32_t depth = 0;
    for (uint32_t at = 0; at < count; at++) {
        depth -= loops_ending[at];
        if (loop_end[at]) {
            depth++;
            loops_ending[loop_end[at]]++;
        }
        const Operation *operation = &operations->list.items[at];
        bool reaches_all = needs_range(operation) || (operation_is_call(operation) && operation->operand_count == 1);
        if (reaches_all || reach_of(operation) != NIBBLE_REGISTERS) continue;
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            allocator->weights[operation->operands[i].slot] += 1U
                                                               << LOOP_WEIGHT_BITS * MIN(depth, DEEPEST_WEIGHED_LOOP);
        }
    }
}

static void form_groups(Allocator *allocator) {
    const MethodBody *body = allocator->operations->body;
    allocator->groups.count = 0;
    for (uint32_t slot = 0; slot < body->local_count;) {
        Group group = {.first = slot};
        do {
            if (allocator->weights) group.weight += allocator->weights[slot];
        } while (allocator->is_tied_to_next[slot++]);
        group.size = slot - group.first;
        /* In a small frame an unused local keeps its register, so that the others' numbers can be told. */
        if (allocator->is_used[group.first] || !allocator->weights)
            VECTOR_PUSH_IN(body->arena, &allocator->groups, group);
    }
}

static int compare_hottest_first(const void *left_pointer, const void *right_pointer) {
    const Group *left = left_pointer;
    const Group *right = right_pointer;
    if (left->weight * right->size == right->weight * left->size) return left->first < right->first ? -1 : 1;
    return left->weight * right->size > right->weight * left->size ? -1 : 1;
}

static void place_used(Allocator *allocator, uint32_t first, uint32_t end) {
    for (uint32_t slot = first; slot < end; slot++) {
        if (allocator->is_used[slot]) allocator->assignment->registers[slot] = allocator->next++;
    }
}

static void place_group(Allocator *allocator, Group *group) {
    for (uint32_t i = 0; i < group->size; i++) allocator->assignment->registers[group->first + i] = allocator->next++;
    group->is_placed = true;
}

static void lay_out(Allocator *allocator) {
    const Operations *operations = allocator->operations;
    Assignment *assignment = allocator->assignment;
    uint32_t argument_words = operations->body->argument_words;
    uint32_t first_low = allocator->weights ? operations->end_of_outgoing : operations->first_outgoing;
    allocator->next = assignment->scratch_count;
    place_used(allocator, first_low, operations->slot_count);
    assignment->temporary_count = allocator->next;
    VECTOR_FOR_EACH (group, &allocator->groups) {
        uint64_t cost = group->first < argument_words ? group->size : 0;
        group->is_placed = false;
        if (group->weight > cost && allocator->next + group->size <= NIBBLE_REGISTERS) place_group(allocator, group);
    }
    VECTOR_FOR_EACH (group, &allocator->groups) {
        if (!group->is_placed && group->first + group->size > argument_words) place_group(allocator, group);
    }
    place_used(allocator, operations->first_outgoing, first_low);
    assignment->register_count = allocator->next + argument_words;
    uint32_t first_argument = allocator->next;
    for (uint32_t slot = 0; slot < argument_words; slot++) {
        if (!allocator->is_used[slot] && allocator->weights) assignment->registers[slot] = first_argument + slot;
    }
    VECTOR_FOR_EACH (group, &allocator->groups) {
        allocator->next = first_argument + group->first;
        if (!group->is_placed) place_group(allocator, group);
    }
}

/* What is read takes scratch side by side, and what is written takes the first again. */
static uint32_t scratch_needed(const Operations *operations, const Assignment *assignment) {
    uint32_t most = 0;
    VECTOR_FOR_EACH (operation, &operations->list) {
        if (operation_has_range(operation, assignment)) continue;
        uint32_t read = 0;
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            Operand operand = operation->operands[i];
            if (operation_can_name(operation, operand, assignment)) continue;
            if (operation_reads(operation, i)) read += operand_width(operand);
            most = MAX(most, MAX(read, operand_width(operand)));
        }
    }
    return most;
}

bool operations_assign_registers(const Operations *operations, Assignment *assignment) {
    Arena *arena = operations->body->arena;
    *assignment = (Assignment){.registers = ARENA_ARRAY(arena, uint32_t, operations->slot_count)};
    Allocator allocator = {.operations = operations,
                           .assignment = assignment,
                           .is_used = ARENA_ARRAY(arena, bool, operations->slot_count),
                           .is_tied_to_next = ARENA_ARRAY(arena, bool, operations->slot_count)};
    find_uses(&allocator);
    form_groups(&allocator);
    lay_out(&allocator);
    if (assignment->register_count <= NIBBLE_REGISTERS) return true;

    weigh_slots(&allocator);
    form_groups(&allocator);
    if (allocator.groups.count)
        qsort(allocator.groups.items, allocator.groups.count, sizeof(Group), compare_hottest_first);
    for (;;) {
        lay_out(&allocator);
        uint32_t needed = scratch_needed(operations, assignment);
        if (needed <= assignment->scratch_count) break;
        assignment->scratch_count++;
    }
    return assignment->register_count < ALL_REGISTERS ||
           bytecode_reject(operations->body, NULL, "Too many registers for DEX");
}
