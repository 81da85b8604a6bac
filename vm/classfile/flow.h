/* Finds a method's basic blocks and the kind of value in each stack slot and local, by iteration to a fixed point.
 * StackMapTable is not used. Whatever is ill-formed at the level of kinds is rejected; which class a reference has is
 * left to the DEX verifier, except that DEX needs the element type of primitive arrays. */
#pragma once

#include "base/paged_slots.h"
#include "classfile/bytecode.h"

/* The usable kinds are descriptor letters, as in bytecodes.def. */
typedef enum {
    KIND_UNUSABLE = 0,
    KIND_INT = 'I',
    KIND_FLOAT = 'F',
    KIND_LONG = 'J',
    KIND_DOUBLE = 'D',
    KIND_REFERENCE = 'A',
    KIND_RETURN_ADDRESS = 'R',
    KIND_SECOND_HALF = 'H', /* the slot after a long or double */
} Kind;

typedef struct {
    uint32_t kind : 8;
    uint32_t detail : 24; /* private to flow.c */
} SlotType;

typedef struct {
    uint32_t start, end;                   /* instructions. The same exception ranges cover them all. */
    VECTOR(const ExceptionRange *) ranges; /* in order of priority, and none after one that catches everything */
    SavedSlots locals;                     /* on entry, as SlotTypes */
    SlotType *stack;                       /* on entry. NULL if nothing reaches it. */
    uint32_t depth;                        /* of the stack on entry */
    bool is_handler, is_entered_normally;
} Block;

typedef struct {
    Block *blocks;
    uint32_t block_count, deepest_stack;
    uint32_t *block_of; /* for each instruction */
} Flow;

/* Also fills in what each Bytecode records of the dataflow. */
MUST_CHECK bool flow_analyze(MethodBody *body, Flow *flow);

/* May follow the analysis, for shorter code. */
void flow_gather_array_literals(MethodBody *body, Flow *flow);

/* The kind of a value with this descriptor letter, which is not V. */
static inline Kind kind_of_letter(char letter) {
    switch (letter) {
    case 'L':
    case '[':
    case 'A': return KIND_REFERENCE;
    case 'J':
    case 'F':
    case 'D': return (Kind)letter;
    default: return KIND_INT;
    }
}
