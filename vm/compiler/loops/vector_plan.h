/* Whether and how a loop can do several iterations at once. */
#pragma once

#include "compiler/loops/loop.h"

typedef struct {
    const Loop *loop;
    CountedLoop counted;
    Access int_lane; /* an int needs only the bits that are stored, if nothing looks at its upper ones */
    uint8_t lane_count;
    NodeList accesses;   /* its loads and stores, in order */
    NodeList reductions; /* the phis that are not counters */
} VectorPlan;

bool vector_plan_make(Graph *graph, const Loop *loop, VectorPlan *plan);
/* The lanes that hold a value of this type. */
Access vector_plan_lane(const VectorPlan *plan, IrType type);
/* The operation that combines a reduction's lanes. */
IrOp reduction_operation(const Node *phi);

/* Otherwise each iteration accesses the element after the last one's. */
static inline bool access_is_invariant(const VectorPlan *plan, const Node *access) {
    return loop_is_invariant(plan->loop, node_origin(node_input(access, 1)));
}
