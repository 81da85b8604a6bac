/* Handles: references that C code holds across a collection. A handle is the address of a root slot, which is also
 * what a JNI reference is. A thread's handles form a stack, cut back at the end of each scope. */
#pragma once

#include "runtime/types.h"

typedef struct {
    Ref *slot; /* never NULL; a null reference is a slot that holds 0 */
} Handle;

enum { HANDLE_BLOCK_SLOTS = 124 };

typedef struct HandleBlock {
    struct HandleBlock *previous, *next; /* blocks after the current one are kept for reuse */
    Ref slots[HANDLE_BLOCK_SLOTS];
} HandleBlock;

typedef struct {
    HandleBlock *block;
    Ref *top; /* the next free slot of `block` */
} HandleStack;

typedef struct {
    HandleStack *stack;
    HandleStack saved;
} HandleScope;

void handle_stack_grow(HandleStack *stack);

static inline Handle handle_stack_push(HandleStack *stack, const Object *object) {
    if (UNLIKELY(stack->top == stack->block->slots + HANDLE_BLOCK_SLOTS)) handle_stack_grow(stack);
    *stack->top = ref_encode(object);
    return (Handle){stack->top++};
}

static inline void handle_stack_visit(const HandleStack *stack, void (*visit)(Ref *slot, void *context),
                                      void *context) {
    for (HandleBlock *block = stack->block; block; block = block->previous) {
        const Ref *end = block == stack->block ? stack->top : block->slots + HANDLE_BLOCK_SLOTS;
        for (Ref *slot = block->slots; slot < end; slot++) visit(slot, context);
    }
}

static inline Object *handle_get(Handle handle) {
    return ref_decode(*handle.slot);
}

static inline Array *handle_array(Handle handle) {
    return (Array *)handle_get(handle);
}

static inline void handle_set(Handle handle, const Object *object) {
    *handle.slot = ref_encode(object);
}

static inline void handle_scope_end(const HandleScope *scope) {
    *scope->stack = scope->saved;
}

/* Releases the handles made after it when the enclosing block ends. */
#define HANDLE_SCOPE(self) CLEANUP(handle_scope_end) HandleScope handle_scope = {&(self)->handles, (self)->handles}
