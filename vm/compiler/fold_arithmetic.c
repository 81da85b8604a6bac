/* Algebra: identities, and cheaper or more regular forms of an operation. */
#include "compiler/fold.h"

#include <math.h>

/* The node that is being folded, taken apart. */
typedef struct {
    Graph *graph;
    Node *node, *a, *b;
    bool has_constant; /* b is one */
    int64_t constant;
} Operation;

static Node *binary(const Operation *operation, IrOp op, Node *a, Node *b) {
    return FOLD_BEFORE(operation->graph, operation->node, op, a->type, a, b);
}

static Node *with_constant(const Operation *operation, IrOp op, Node *a, int64_t constant) {
    bool is_shift = op >= IR_SHIFT_LEFT && op <= IR_ROTATE_RIGHT;
    return binary(operation, op, a, graph_constant(operation->graph, is_shift ? IR_INT : a->type, constant));
}

static Node *unary(const Operation *operation, IrOp op, Node *a) {
    return FOLD_BEFORE(operation->graph, operation->node, op, operation->node->type, a);
}

static Node *zero(const Operation *operation) {
    return graph_constant(operation->graph, operation->node->type, 0);
}

static Node *fold_add(const Operation *operation) {
    Node *a = operation->a, *b = operation->b;
    int64_t inner = 0;
    if (operation->has_constant) {
        if (operation->constant == 0) return a;
        if (node_has_constant(a, IR_ADD, &inner)) {
            return with_constant(operation, IR_ADD, node_input(a, 0), inner + operation->constant);
        }
    }
    if (b->op == IR_NEGATE) return binary(operation, IR_SUBTRACT, a, node_input(b, 0));
    if (a->op == IR_NEGATE) return binary(operation, IR_SUBTRACT, b, node_input(a, 0));
    if (a->op == IR_SUBTRACT && node_input(a, 1) == b) return node_input(a, 0);
    if (b->op == IR_SUBTRACT && node_input(b, 1) == a) return node_input(b, 0);
    return operation->node;
}

static Node *fold_subtract(const Operation *operation) {
    Node *a = operation->a, *b = operation->b;
    if (operation->has_constant) return with_constant(operation, IR_ADD, a, -operation->constant);
    if (node_origin(a) == node_origin(b)) return zero(operation);
    if (node_is_constant(a, 0)) return unary(operation, IR_NEGATE, b);
    if (b->op == IR_NEGATE) return binary(operation, IR_ADD, a, node_input(b, 0));
    for (uint32_t i = 0; a->op == IR_ADD && i < 2; i++) {
        if (node_origin(node_input(a, i)) == node_origin(b)) return node_input(a, 1 - i);
    }
    return operation->node;
}

static Node *fold_multiply(const Operation *operation) {
    Node *a = operation->a;
    int64_t factor = operation->constant, inner = 0;
    if (!operation->has_constant) return operation->node;
    if (factor == 0) return zero(operation);
    if (factor == -1) return unary(operation, IR_NEGATE, a);
    if (node_has_constant(a, IR_MULTIPLY, &inner)) {
        return with_constant(operation, IR_MULTIPLY, node_input(a, 0), inner * factor);
    }
    if (factor > 0 && is_power_of_two((uint64_t)factor))
        return with_constant(operation, IR_SHIFT_LEFT, a, __builtin_ctzll((uint64_t)factor));
    return operation->node;
}

/* Only what needs no correction for a negative dividend. Lowering deals with other constant divisors. */
static Node *fold_division(const Operation *operation) {
    Node *a = operation->a;
    uint64_t magnitude = magnitude_of(operation->constant);
    if (!operation->has_constant || !is_power_of_two(magnitude) || (magnitude > 1 && a->facts.minimum < 0))
        return operation->node;
    if (operation->node->op == IR_REMAINDER) return with_constant(operation, IR_AND, a, (int64_t)(magnitude - 1));
    Node *quotient = with_constant(operation, IR_SHIFT_RIGHT, a, __builtin_ctzll(magnitude));
    return operation->constant > 0 ? quotient : unary(operation, IR_NEGATE, quotient);
}

static Node *fold_mask(const Operation *operation) {
    Node *a = operation->a;
    int64_t mask = operation->constant;
    if (mask == 0) return zero(operation);
    bool is_low_bits = is_power_of_two((uint64_t)mask + 1);
    if (mask == -1 || (is_low_bits && a->facts.minimum >= 0 && a->facts.maximum <= mask)) return a;
    if (mask == UINT32_MAX && a->op == IR_CONVERT && node_input(a, 0)->type == IR_INT) {
        return unary(operation, IR_ZERO_EXTEND, node_input(a, 0));
    }
    if (a->op == IR_NARROW && mask >= 0 && mask < 1 << (8 << access_size_shift(a->access))) {
        return binary(operation, IR_AND, node_input(a, 0), operation->b);
    }
    return operation->node;
}

static bool counts_are_opposite(const Node *one, const Node *other, int width) {
    if (one->op == IR_CONSTANT && other->op == IR_CONSTANT) return one->bits + other->bits == width;
    if (other->op == IR_NEGATE) return node_input(other, 0) == one;
    return other->op == IR_SUBTRACT && node_is_constant(node_input(other, 0), width) && node_input(other, 1) == one;
}

static Node *find_rotation(const Operation *operation, const Node *left, const Node *right) {
    if (left->op != IR_SHIFT_LEFT || right->op != IR_SHIFT_RIGHT_UNSIGNED) return NULL;
    if (node_input(left, 0) != node_input(right, 0)) return NULL;
    Node *left_count = node_input(left, 1), *right_count = node_input(right, 1);
    int width = type_bit_count(left->type);
    /* By a count of 0 the two halves overlap, which only OR does not mind. */
    if (operation->node->op != IR_OR && right_count->op != IR_CONSTANT) return NULL;
    if (!counts_are_opposite(left_count, right_count, width) && !counts_are_opposite(right_count, left_count, width)) {
        return NULL;
    }
    return binary(operation, IR_ROTATE_RIGHT, node_input(left, 0), right_count);
}

static Node *fold_bitwise(const Operation *operation) {
    Node *a = operation->a, *b = operation->b;
    IrOp op = operation->node->op;
    if (a == b) return op == IR_XOR ? zero(operation) : a;
    if (!operation->has_constant) {
        Node *rotation = op == IR_AND ? NULL : find_rotation(operation, a, b);
        if (!rotation && op != IR_AND) rotation = find_rotation(operation, b, a);
        return rotation ? rotation : operation->node;
    }
    int64_t inner = 0;
    if (node_has_constant(a, op, &inner)) {
        return binary(operation, op, node_input(a, 0), binary(operation, op, node_input(a, 1), b));
    }
    if (op == IR_AND) return fold_mask(operation);
    if (operation->constant == 0) return a;
    return op == IR_OR && operation->constant == -1 ? b : operation->node;
}

static Node *fold_shift(const Operation *operation) {
    Node *a = operation->a;
    IrOp op = operation->node->op;
    int64_t top = type_bit_count(a->type) - 1, count = operation->constant, inner = 0;
    if (!operation->has_constant) {
        if (!node_has_constant(operation->b, IR_AND, &inner) || (inner & top) != top) return operation->node;
        return binary(operation, op, a, node_input(operation->b, 0));
    }
    if (count == 0) return a;
    if (count != (count & top)) return with_constant(operation, op, a, count & top);
    if (op != IR_ROTATE_RIGHT && node_has_constant(a, op, &inner) && inner + count <= top) {
        return with_constant(operation, op, node_input(a, 0), inner + count);
    }
    return operation->node;
}

static Node *fold_extremum(const Operation *operation) {
    Verdict is_at_most = facts_decide(operation->a, IF_AT_MOST, operation->b);
    if (is_at_most == UNDECIDED) {
        if (facts_decide(operation->a, IF_AT_LEAST, operation->b) != ALWAYS) return operation->node;
        is_at_most = NEVER;
    }
    /* The other's facts may hold only here, and the result's must not be taken to hold wherever it is available. */
    Node *chosen = (is_at_most == ALWAYS) == (operation->node->op == IR_MINIMUM) ? operation->a : operation->b;
    return facts_imply(chosen->type, &chosen->facts, &operation->node->facts) ? chosen : operation->node;
}

static Node *fold_conversion(const Operation *operation) {
    Node *node = operation->node, *a = operation->a;
    if (a->type == node->type) return a;
    if (a->type == IR_INT && node->type == IR_LONG && a->facts.minimum >= 0) return unary(operation, IR_ZERO_EXTEND, a);
    bool is_widened = a->op == IR_CONVERT || a->op == IR_ZERO_EXTEND;
    if (!is_widened || node_input(a, 0)->type != node->type) return node;
    return node->type == IR_INT && (a->type == IR_LONG || a->type == IR_DOUBLE) ? node_input(a, 0) : node;
}

static Node *fold_floating(const Operation *operation) {
    Node *node = operation->node, *a = operation->a;
    if (node->op != IR_DIVIDE || !operation->has_constant) return node;
    /* The reciprocal of a power of two is exact, if it is not too large or small for a float. */
    int exponent = 0;
    double divisor = constant_as_double(node_origin(operation->b));
    if (fabs(frexp(divisor, &exponent)) != 0.5 || abs(exponent) > 100) return node;
    int64_t bits =
        node->type == IR_FLOAT ? value_float((float)(1 / divisor)).as_int : value_double(1 / divisor).as_long;
    return with_constant(operation, IR_MULTIPLY, a, bits);
}

static Node *fold_integer(const Operation *operation) {
    Node *node = operation->node, *a = operation->a;
    switch (node->op) {
    case IR_ADD: return fold_add(operation);
    case IR_SUBTRACT: return fold_subtract(operation);
    case IR_MULTIPLY: return fold_multiply(operation);
    case IR_DIVIDE:
    case IR_REMAINDER: return fold_division(operation);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return fold_bitwise(operation);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED:
    case IR_ROTATE_RIGHT: return fold_shift(operation);
    case IR_MINIMUM:
    case IR_MAXIMUM: return fold_extremum(operation);
    case IR_NEGATE: return a->op == IR_NEGATE ? node_input(a, 0) : node;
    case IR_ABSOLUTE: return a->facts.minimum >= 0 ? a : node;
    case IR_NARROW: {
        Facts kept = facts_of_access(node->access);
        return facts_imply(IR_INT, &a->facts, &kept) ? a : node;
    }
    default: return node;
    }
}

Node *fold_arithmetic(Graph *graph, Node *node) {
    if (node->input_count == 0 || node->input_count > 2 || !node_input(node, 0)) return node;
    if (node_is(node, COMMUTES) && node_origin(node_input(node, 0))->op == IR_CONSTANT) {
        SWAP(node->inputs[0], node->inputs[1]);
    }
    Operation operation = {graph, node, node_input(node, 0), node_input(node, node->input_count - 1), false, 0};
    if (!operation.b) return node;
    operation.has_constant = node_origin(operation.b)->op == IR_CONSTANT;
    operation.constant = node_origin(operation.b)->bits;
    if (node->op == IR_CONVERT) return fold_conversion(&operation);
    if (node->op == IR_BIT_CAST) {
        bool undoes = operation.a->op == IR_BIT_CAST && node_input(operation.a, 0)->type == node->type;
        return undoes ? node_input(operation.a, 0) : operation.a->type == node->type ? operation.a : node;
    }
    if (type_is_floating(node->type)) return fold_floating(&operation);
    return type_is_integer(node->type) ? fold_integer(&operation) : node;
}
