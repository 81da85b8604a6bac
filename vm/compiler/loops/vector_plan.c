/* A loop qualifies if it counts up by one, has no other branch or check, walks through arrays of primitives, and
 * carries nothing from one iteration to the next but counters and sums of integers, or the like. */
#include "compiler/loops/vector_plan.h"

#include "compiler/target.h"

enum { NODE_LIMIT = 80, ACCESS_LIMIT = 8 };
#define LEAST_TRIPS 8.0F

typedef struct {
    Graph *graph;
    VectorPlan *plan;
    NodeList operations; /* the nodes whose values need a vector */
    bool looks_at_upper_bits;
} Planner;

static bool is_listed(const NodeList *list, const Node *node) {
    VECTOR_FOR_EACH (item, list) {
        if (*item == node) return true;
    }
    return false;
}

static bool is_counter(const Loop *loop, Node *phi, Counter *counter) {
    return phi->type == IR_INT && loop_find_counter(loop, phi, counter) && counter->step->op == IR_CONSTANT;
}

static bool steps_by_one(const Loop *loop, Node *index) {
    index = node_origin(index);
    Counter counter;
    if (index->op == IR_PHI) return is_counter(loop, index, &counter) && counter.step->bits == 1;
    for (uint32_t i = 0; i < (index->op == IR_ADD ? 2U : index->op == IR_SUBTRACT ? 1U : 0U); i++) {
        if (loop_is_invariant(loop, node_origin(node_input(index, 1 - i))))
            return steps_by_one(loop, node_input(index, i));
    }
    return false;
}

static bool is_plain_access(const VectorPlan *plan, const Node *node) {
    Node *index = node_input(node, 1);
    if (node->access >= ACCESS_REF || node->memory.location != LOCATION_ELEMENTS + (Location)node->access ||
        node->flags & NODE_IS_VOLATILE || !index || index->type != IR_INT ||
        !loop_is_invariant(plan->loop, node_origin(node_input(node, 0)))) {
        return false;
    }
    return access_is_invariant(plan, node) ? node->op == IR_LOAD : steps_by_one(plan->loop, index);
}

static bool need_vector(Planner *planner, Node *value) {
    const Loop *loop = planner->plan->loop;
    value = node_origin(value);
    if (value->type > IR_DOUBLE) return false;
    if (loop_is_invariant(loop, value) || is_listed(&planner->operations, value)) return true;
    VECTOR_PUSH_IN(planner->graph->arena, &planner->operations, value);
    switch (value->op) {
    case IR_LOAD: return true;
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NEGATE: break;
    default: planner->looks_at_upper_bits = true;
    }
    if (value->op == IR_PHI) return true;
    if (!node_is(value, IS_PURE)) return false;
    for (uint32_t i = 0; i < value->input_count; i++) {
        if (!need_vector(planner, node_input(value, i))) return false;
    }
    return true;
}

/* The one node of the loop that uses a value, or NULL. */
static Node *sole_user(const Planner *planner, const Node *value) {
    Node *user = NULL;
    LOOP_FOR_EACH_BLOCK (block, planner->graph, planner->plan->loop) {
        BLOCK_FOR_EACH_NODE (node, block) {
            for (uint32_t i = 0; node->op != IR_REFINE && i < node->input_count; i++) {
                if (node_origin(node_input(node, i)) != value) continue;
                if (user) return NULL;
                user = node;
            }
        }
    }
    return user;
}

IrOp reduction_operation(const Node *phi) {
    IrOp op = node_origin(node_input(phi, 1))->op;
    return op == IR_SUBTRACT ? IR_ADD : op;
}

static bool is_reduction(const Planner *planner, const Node *phi) {
    IrOp op = reduction_operation(phi);
    bool is_associative =
        op == IR_ADD || op == IR_AND || op == IR_OR || op == IR_XOR || op == IR_MINIMUM || op == IR_MAXIMUM;
    if (!type_is_integer(phi->type) || !is_associative) return false;
    for (const Node *link = phi;;) {
        const Node *user = sole_user(planner, link);
        if (!user || user == phi) return user != NULL;
        bool subtracts = op == IR_ADD && user->op == IR_SUBTRACT && node_origin(node_input(user, 0)) == link;
        if (user->op != op && !subtracts) return false;
        link = user;
    }
}

static bool take_node(Planner *planner, Node *node) {
    VectorPlan *plan = planner->plan;
    Counter counter;
    switch (node->op) {
    case IR_PHI:
        if (is_counter(plan->loop, node, &counter)) return true;
        VECTOR_PUSH_IN(planner->graph->arena, &plan->reductions, node);
        return is_reduction(planner, node) && need_vector(planner, node_input(node, 1));
    case IR_LOAD:
    case IR_STORE:
        VECTOR_PUSH_IN(planner->graph->arena, &plan->accesses, node);
        return is_plain_access(plan, node) && (node->op == IR_LOAD || need_vector(planner, node_input(node, 2)));
    case IR_REFINE:
    case IR_POLL:
    case IR_GOTO: return true;
    default: return node == plan->counted.test || node_is(node, IS_PURE);
    }
}

Access vector_plan_lane(const VectorPlan *plan, IrType type) {
    static const Access lanes[] = {[IR_LONG] = ACCESS_LONG, [IR_FLOAT] = ACCESS_FLOAT, [IR_DOUBLE] = ACCESS_DOUBLE};
    return type == IR_INT ? plan->int_lane : lanes[type];
}

static bool has_instruction(const VectorPlan *plan, const Node *node) {
    if (node->op == IR_LOAD || node->op == IR_PHI || node->op == IR_NARROW || node->op == IR_ZERO_EXTEND) return true;
    Access lane = vector_plan_lane(plan, node->type);
    if (node->op == IR_CONVERT) return target_converts_lanes(vector_plan_lane(plan, node_input(node, 0)->type), lane);
    bool is_shift = node->op >= IR_SHIFT_LEFT && node->op <= IR_ROTATE_RIGHT;
    return (!is_shift || node_input(node, 1)->op == IR_CONSTANT) && target_has_lanewise(node->op, lane);
}

static bool choose_lanes(const Planner *planner) {
    VectorPlan *plan = planner->plan;
    uint8_t widest_shift = 0;
    bool walks = false;
    VECTOR_FOR_EACH (access, &plan->accesses) {
        widest_shift = MAX(widest_shift, access_size_shift((*access)->access));
        walks |= !access_is_invariant(plan, *access);
    }
    plan->int_lane = planner->looks_at_upper_bits || widest_shift > 1 ? ACCESS_INT
                     : widest_shift                                   ? ACCESS_SHORT
                                                                      : ACCESS_BYTE;
    VECTOR_FOR_EACH (node, &planner->operations) {
        if (!has_instruction(plan, *node)) return false;
        widest_shift = MAX(widest_shift, access_size_shift(vector_plan_lane(plan, (*node)->type)));
    }
    plan->lane_count = (uint8_t)(target_get()->vector_bytes >> widest_shift);
    return walks;
}

bool vector_plan_make(Graph *graph, const Loop *loop, VectorPlan *plan) {
    *plan = (VectorPlan){.loop = loop};
    const CountedLoop *counted = &plan->counted;
    float trips = loop->header->frequency / loop_preheader(loop)->frequency;
    if (!loop->is_innermost || loop->block_count > 2 || !(trips >= LEAST_TRIPS) ||
        loop_node_count(graph, loop) > NODE_LIMIT || !loop_is_counted(graph, loop, &plan->counted)) {
        return false;
    }
    if (counted->limit->type != IR_INT || !node_is_constant(counted->counter.step, 1) || counted->offset < 0)
        return false;
    Planner planner = {.graph = graph, .plan = plan};
    LOOP_FOR_EACH_BLOCK (block, graph, loop) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (!take_node(&planner, node)) return false;
        }
    }
    return plan->accesses.count <= ACCESS_LIMIT && choose_lanes(&planner);
}
