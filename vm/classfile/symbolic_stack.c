#include "classfile/symbolic_stack.h"

/* How far back stack_move looks for the operation that made a value. */
enum { LOOK_BACK_OPERATIONS = 32 };

static bool overlap(Operand left, Operand right) {
    return left.slot < right.slot + operand_width(right) && right.slot < left.slot + operand_width(left);
}

static bool uses(const StackEntry *entry, Operand place) {
    return entry->kind == ENTRY_IN_SLOT && overlap(entry->place, place);
}

Operation *stack_emit(SymbolicStack *stack, Opcode opcode, uint32_t operand_count, const Operand *operands) {
    Operations *operations = stack->operations;
    Arena *arena = operations->body->arena;
    VECTOR_PUSH_IN(arena, &operations->list,
                   (Operation){.opcode = opcode,
                               .operand_count = (uint8_t)operand_count,
                               .line = stack->line,
                               .operands = arena_copy(arena, operands, operand_count * sizeof *operands),
                               .catches = stack->catches});
    return &operations->list.items[operations->list.count - 1];
}

Operand stack_temporary(SymbolicStack *stack, uint32_t number, Shape shape) {
    Operations *operations = stack->operations;
    Operand temporary = {operations->first_temporary + number, shape};
    operations->slot_count = MAX(operations->slot_count, temporary.slot + operand_width(temporary));
    return temporary;
}

/* The lowest temporary that is clear of every entry, and of `reserved` unless that is NULL. */
static Operand free_temporary(SymbolicStack *stack, Shape shape, const Operand *reserved) {
    enum { TRACKED = 62 };
    uint64_t taken = 0;
    uint32_t end = 0;
    for (uint32_t i = 0; i < stack->depth + (reserved != NULL); i++) {
        if (i < stack->depth && stack->entries[i].kind != ENTRY_IN_SLOT) continue;
        Operand place = i < stack->depth ? stack->entries[i].place : *reserved;
        if (place.slot < stack->operations->first_temporary) continue;
        uint32_t number = place.slot - stack->operations->first_temporary;
        if (number <= TRACKED) taken |= (uint64_t)(place.shape == SHAPE_WIDE ? 3 : 1) << number;
        end = MAX(end, number + operand_width(place));
    }
    if (shape == SHAPE_WIDE) taken |= taken >> 1;
    uint32_t lowest = (uint32_t)__builtin_ctzll(~taken | 1ULL << TRACKED);
    return stack_temporary(stack, lowest < TRACKED ? lowest : end, shape);
}

static void push_entry(SymbolicStack *stack, StackEntry entry) {
    stack->entries[stack->depth++] = entry;
    if (entry.place.shape == SHAPE_WIDE) stack->entries[stack->depth++] = (StackEntry){.kind = ENTRY_SECOND_HALF};
}

void stack_push(SymbolicStack *stack, Operand place) {
    push_entry(stack, (StackEntry){ENTRY_IN_SLOT, place, 0});
}

void stack_push_constant(SymbolicStack *stack, Shape shape, int64_t literal) {
    push_entry(stack, (StackEntry){ENTRY_CONSTANT, {0, shape}, literal});
}

Operand stack_push_result(SymbolicStack *stack, Shape shape) {
    Operand result = free_temporary(stack, shape, NULL);
    stack_push(stack, result);
    return result;
}

static void copy_to(SymbolicStack *stack, StackEntry *entry, Operand place) {
    if (entry->kind == ENTRY_CONSTANT) {
        stack_emit(stack, place.shape == SHAPE_WIDE ? OP_CONST_WIDE : OP_CONST, 1, &place)->literal = entry->literal;
    } else {
        stack_emit(stack, move_opcode(place.shape), 2, (Operand[]){place, entry->place});
    }
    *entry = (StackEntry){ENTRY_IN_SLOT, place, 0};
}

uint32_t stack_pop(SymbolicStack *stack, uint32_t slots, Operand *operands) {
    uint32_t count = 0;
    for (uint32_t left = slots; left > 0; left--) {
        StackEntry *entry = stack_peek(stack, left);
        if (entry->kind == ENTRY_CONSTANT) {
            copy_to(stack, entry, free_temporary(stack, entry->place.shape, NULL));
            stack->operations->list.items[stack->operations->list.count - 1].index = CONSTANT_FOR_NEXT;
        }
        if (entry->kind == ENTRY_IN_SLOT) operands[count++] = entry->place;
    }
    stack->depth -= slots;
    return count;
}

bool stack_shares_place(const SymbolicStack *stack, const StackEntry *entry) {
    for (const StackEntry *other = stack->entries; other < stack->entries + stack->depth; other++) {
        if (other != entry && uses(other, entry->place)) return true;
    }
    return false;
}

bool stack_owns_temporary(const SymbolicStack *stack, const StackEntry *entry) {
    return entry->kind == ENTRY_IN_SLOT && entry->place.slot >= stack->operations->first_temporary &&
           !stack_shares_place(stack, entry);
}

/* The value in `from` is now in `to`. */
static void follow(SymbolicStack *stack, Operand from, Operand to) {
    for (StackEntry *entry = stack->entries; entry < stack->entries + stack->depth; entry++) {
        if (entry->kind == ENTRY_IN_SLOT && entry->place.slot == from.slot) entry->place = to;
    }
}

static void vacate(SymbolicStack *stack, Operand place, const StackEntry *spared) {
    for (StackEntry *entry = stack->entries; entry < stack->entries + stack->depth; entry++) {
        if (entry == spared || !uses(entry, place)) continue;
        Operand from = entry->place;
        copy_to(stack, entry, free_temporary(stack, from.shape, &place));
        follow(stack, from, entry->place);
    }
}

void stack_vacate(SymbolicStack *stack, Operand place) {
    vacate(stack, place, NULL);
}

/* Finds the operation that wrote the temporary `from`, if `to` could have held the value ever since. */
static Operation *find_definition(const SymbolicStack *stack, Operand from, Operand to, bool is_guarded) {
    const Operations *operations = stack->operations;
    size_t count = operations->list.count;
    for (size_t at = count; at > stack->block_start && count - at < LOOK_BACK_OPERATIONS; at--) {
        Operation *operation = &operations->list.items[at - 1];
        if (operation->operand_count && operation->operands[0].slot == from.slot && !operation_reads(operation, 0)) {
            return operation;
        }
        if (is_guarded && operation_has_flow(operation, FLOW_THROWS)) return NULL;
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            if (overlap(operation->operands[i], to)) return NULL;
        }
    }
    return NULL;
}

static bool redirect(SymbolicStack *stack, Operand from, Operand to, bool is_guarded) {
    Operation *definition = find_definition(stack, from, to, is_guarded);
    if (!definition) return false;
    definition->operands[0] = to;
    const Operations *operations = stack->operations;
    for (Operation *later = definition + 1; later < operations->list.items + operations->list.count; later++) {
        for (uint32_t i = 0; i < later->operand_count; i++) {
            if (later->operands[i].slot == from.slot) later->operands[i] = to;
        }
    }
    follow(stack, from, to);
    return true;
}

void stack_move(SymbolicStack *stack, StackEntry *entry, Operand place, bool is_guarded) {
    if (entry->kind == ENTRY_IN_SLOT && entry->place.slot == place.slot) return;
    vacate(stack, place, entry);
    /* Other entries for the value may follow it into a local, but not into a place that is this entry's alone. */
    bool is_temporary = entry->kind == ENTRY_IN_SLOT && entry->place.slot >= stack->operations->first_temporary;
    bool may_redirect =
        place.slot < stack->operations->first_outgoing ? is_temporary : stack_owns_temporary(stack, entry);
    if (!may_redirect || !redirect(stack, entry->place, place, is_guarded)) copy_to(stack, entry, place);
}

void stack_settle(SymbolicStack *stack, uint32_t slots) {
    /* From the top, since results take the lowest temporaries and so have to move up. */
    for (uint32_t depth = slots; depth-- > 0;) {
        StackEntry *entry = &stack->entries[depth];
        if (entry->kind != ENTRY_SECOND_HALF)
            stack_move(stack, entry, stack_temporary(stack, depth, entry->place.shape), false);
    }
}
