/* The operand stack while a block is lowered. Loads, constants and shuffles emit nothing: an entry says where its value
 * can be found, and the value is moved only when that place is about to be overwritten. Between blocks, the value at
 * depth N is in temporary N.
 *
 *   iload a; iconst 1; iadd; dup; istore b; ifeq L      becomes      add-int/lit8 b, a, 1; if-eqz b, L */
#pragma once

#include "classfile/operations.h"

typedef enum { ENTRY_IN_SLOT, ENTRY_CONSTANT, ENTRY_SECOND_HALF } EntryKind;

typedef struct {
    EntryKind kind;
    Operand place; /* a constant has only the shape */
    int64_t literal;
} StackEntry;

typedef struct {
    Operations *operations;
    StackEntry *entries; /* one for each of the JVM's slots */
    uint32_t depth;
    size_t block_start; /* the first operation of the current block */
    /* What new operations are given. */
    uint16_t line;
    const Catches *catches;
} SymbolicStack;

/* Appends an operation, which stays where it is until the next. It copies the operands. */
Operation *stack_emit(SymbolicStack *stack, Opcode opcode, uint32_t operand_count, const Operand *operands);
/* The temporary at that distance from the first. */
Operand stack_temporary(SymbolicStack *stack, uint32_t number, Shape shape);

void stack_push(SymbolicStack *stack, Operand place);
void stack_push_constant(SymbolicStack *stack, Shape shape, int64_t literal);
/* Pushes a temporary that no entry uses, for the caller to write. */
Operand stack_push_result(SymbolicStack *stack, Shape shape);
/* The value whose first slot is `slots` from the top. */
static inline StackEntry *stack_peek(SymbolicStack *stack, uint32_t slots) {
    return &stack->entries[stack->depth - slots];
}
/* Pops the values in the top `slots` slots, loading the constants among them. Returns how many there were. */
uint32_t stack_pop(SymbolicStack *stack, uint32_t slots, Operand *operands);

/* Whether another entry's value is in the same place as this one's, which is in a slot. */
bool stack_shares_place(const SymbolicStack *stack, const StackEntry *entry);
/* Whether the entry is in a temporary that no other entry uses. */
bool stack_owns_temporary(const SymbolicStack *stack, const StackEntry *entry);
/* Moves any values that are in `place` out of it. */
void stack_vacate(SymbolicStack *stack, Operand place);
/* Puts an entry's value in `place`, if possible by having the operation that made it write there. `is_guarded` says
 * that a handler may read what the place holds now. */
void stack_move(SymbolicStack *stack, StackEntry *entry, Operand place, bool is_guarded);
/* Puts the lowest `slots` slots where the next block expects them. */
void stack_settle(SymbolicStack *stack, uint32_t slots);
