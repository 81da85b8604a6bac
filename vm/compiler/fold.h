/* The parts of fold. Each returns the node itself, perhaps changed, or a folded node that is to replace it. */
#pragma once

#include "compiler/ir.h"

/* NULL unless all the inputs are constants and the operation is one that can be done now. */
Node *fold_constants(Graph *graph, const Node *node);
Node *fold_arithmetic(Graph *graph, Node *node);

static inline uint64_t magnitude_of(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

static inline bool is_power_of_two(uint64_t value) {
    return __builtin_popcountll(value) == 1;
}
