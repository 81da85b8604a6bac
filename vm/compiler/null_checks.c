/* Removes null checks that a neighbouring check can make as well. The header of null reads as zeros (see
 * NULL_OBJECT_BYTES), so it has no class and a length of 0. This runs last, since the graph no longer says why its
 * accesses are safe.
 *
 *   check v1, null !=
 *   v2 = load v1 length     ->    v2 = load v1 length
 *   check v0, v2 below            check v0, v2 below
 */
#include "compiler/passes.h"

enum { DISTANCE_LIMIT = 8 };

static bool is_null_check(const Node *node) {
    return node->op == IR_CHECK && node->condition == IF_NOT_EQUAL && node_input(node, 0)->type == IR_REF &&
           node_is_constant(node_input(node, 1), 0);
}

static bool loads_header(const Node *node, const Node *object, Location location) {
    if (node->op != IR_LOAD || node->memory.location != location) return false;
    const Node *base = node_input(node, 0);
    return (base->op == IR_DECODE ? node_input(base, 0) : base) == object;
}

/* Whether "`value` `condition` `other`" is false when the object is null. */
static bool comparison_rejects_null(const Node *value, Condition condition, const Node *other, const Node *object) {
    if (loads_header(value, object, LOCATION_LENGTH)) {
        return condition == condition_swap(IF_BELOW) || (condition == IF_GREATER && other->facts.minimum >= 0);
    }
    if (other->op != IR_CONSTANT) return false;
    bool is_zero_for_null =
        loads_header(value, object, LOCATION_CLASS) || (value->op == IR_INSTANCE_OF && node_input(value, 0) == object);
    return is_zero_for_null && condition == (other->bits ? IF_EQUAL : IF_NOT_EQUAL);
}

static bool rejects_null(const Node *node, const Node *object) {
    switch (node->op) {
    case IR_CHECK_TYPE: return node_input(node, 0) == object && node->flags & NODE_HAS_PLAIN_INPUT;
    case IR_INTERFACE_METHOD: return loads_header(node_input(node, 0), object, LOCATION_CLASS);
    case IR_CHECK:
        return comparison_rejects_null(node_input(node, 0), node->condition, node_input(node, 1), object) ||
               comparison_rejects_null(node_input(node, 1), condition_swap(node->condition), node_input(node, 0),
                                       object);
    default: return false;
    }
}

static bool is_harmless_for_null(const Node *node, const Node *object) {
    if (node_is(node, IS_PURE)) return node->op != IR_DIVIDE && node->op != IR_REMAINDER;
    return loads_header(node, object, LOCATION_CLASS) || loads_header(node, object, LOCATION_LENGTH);
}

/* With the same state, the interpreter still does the instruction that throws. */
static bool is_covered_by_next_check(const Node *check, const Node *object) {
    const Node *next = check->next;
    for (int distance = 0; distance < DISTANCE_LIMIT && is_harmless_for_null(next, object); distance++) {
        next = next->next;
    }
    return next->state == check->state && rejects_null(next, object);
}

static bool was_branch(const Node *check) {
    return check->failure == FAILURE_BRANCH || check->flags & NODE_WAS_BRANCH;
}

/* A cast lets null pass. If null would fail soon after, it may as well fail there. */
static bool give_to_earlier_cast(const Node *check, const Node *object) {
    Node *previous = check->previous;
    for (int distance = 0; previous && distance < DISTANCE_LIMIT; distance++, previous = previous->previous) {
        if (node_is(previous, IS_SAFEPOINT)) return false;
        if (previous->op != IR_CHECK_TYPE || node_input(previous, 0) != object) continue;
        if (was_branch(previous) || was_branch(check)) return false;
        previous->flags |= NODE_HAS_PLAIN_INPUT;
        return true;
    }
    return false;
}

void merge_null_checks(Graph *graph) {
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (!is_null_check(node)) continue;
            const Node *object = node_input(node, 0);
            if (give_to_earlier_cast(node, object) || is_covered_by_next_check(node, object)) node_remove(node);
        }
    }
}
