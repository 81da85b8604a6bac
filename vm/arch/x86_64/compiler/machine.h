/* The IR as target_select leaves it, and the registers' roles. docs/machine-code.md shows the code that results. */
#pragma once

#include "arch/x86_64/compiler/assembler.h"
#include "arch/x86_64/features.h"
#include "compiler/target.h"

#define HEAP_REGISTER R14
#define THREAD_REGISTER R15
/* It holds nothing from one node, or one list of moves, to the next. */
#define SCRATCH_REGISTER XMM15

enum {
    /* An operand is in memory, as `memory` and `access` describe. Its base stands at fused_position, and its index is
     * one more input, the last. */
    NODE_FUSES_LOAD = 1 << 13,
    NODE_TESTS_BITS = 1 << 14, /* the condition compares a & b with zero, for equality */
    /* The condition is IF_EQUAL for "is", or IF_NOT_EQUAL. It is asked of a reference and `class` as by INSTANCE_OF, or
     * of two classes as by IS_SUBTYPE. */
    NODE_TESTS_TYPE = 1 << 15,
};

_Static_assert((NODE_FUSES_LOAD | NODE_TESTS_BITS | NODE_TESTS_TYPE) == NODE_MACHINE_FLAGS, "the flags are ours");

static inline uint32_t fused_position(const Node *node) {
    return node->op == IR_CONVERT ? 0 : 1;
}

static inline bool is_fused_at(const Node *node, uint32_t position) {
    return node->flags & NODE_FUSES_LOAD && position == fused_position(node);
}

/* The type of the value that the node takes at `position`. */
static inline IrType operand_type(const Node *node, uint32_t position) {
    return is_fused_at(node, position) ? access_type(node->access) : node_input(node, position)->type;
}

static inline bool type_is_in_vector_bank(IrType type) {
    return type_is_floating(type) || type == IR_VECTOR;
}

static inline Size size_of(IrType type) {
    return type == IR_INT || type == IR_REF || type == IR_FLOAT ? SIZE_32 : SIZE_64;
}

static inline bool is_literal(const Node *node) {
    return node->op == IR_CONSTANT || node->op == IR_OBJECT;
}

/* Whether an instruction of its size can hold its bits. */
static inline bool has_immediate_bits(const Node *node) {
    if (node->op == IR_OBJECT) return node->object->fixed;
    return node->op == IR_CONSTANT && (size_of(node->type) == SIZE_32 || fits_32_bits(node->bits));
}

static inline bool is_immediate(const Node *node) {
    return has_immediate_bits(node) && !type_is_floating(node->type);
}

/* Whether base + offset is at a constant distance from HEAP_BASE that a displacement can hold. */
static inline bool find_heap_displacement(const Node *base, int32_t offset, int32_t *displacement) {
    int64_t distance = offset;
    if (base->op == IR_OBJECT && base->object->fixed) {
        distance += (int64_t)base->object->fixed << REF_SHIFT;
    } else if (base->op == IR_CONSTANT && base->type == IR_METADATA) {
        distance += base->bits;
    } else {
        return false;
    }
    *displacement = (int32_t)distance;
    return fits_32_bits(distance);
}

/* An address has one of these forms, by its base:
 *   NULL                    r15 + index * scale + offset
 *   a nearby constant       r14 + index * scale + displacement
 *   a reference             r14 + base * 8 + offset, with no index
 *   metadata                r14 + base + offset, with no index
 *   a pointer or a long     base + index * scale + offset */
static inline bool base_needs_register(const Node *base, int32_t offset) {
    int32_t displacement = 0;
    return base && !find_heap_displacement(base, offset, &displacement);
}
