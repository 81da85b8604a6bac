/* Does an operation on constants, exactly as the interpreter would. */
#include "compiler/fold.h"
#include "runtime/arithmetic.h"

#include <math.h>

static Node *floating_constant(Graph *graph, IrType type, double value) {
    return graph_constant(graph, type,
                          type == IR_FLOAT ? value_float((float)value).as_int : value_double(value).as_long);
}

static uint64_t unsigned_bits(IrType type, int64_t value) {
    return type == IR_INT ? (uint32_t)value : (uint64_t)value;
}

static bool compute_integer(const Node *node, IrType type, int64_t a, int64_t b, int64_t *result) {
    int width = type_bit_count(type), count = (int)b & (width - 1);
    uint64_t bits = unsigned_bits(type, a);
    switch (node->op) {
    case IR_ADD: *result = a + b; break;
    case IR_SUBTRACT: *result = a - b; break;
    case IR_MULTIPLY: *result = a * b; break;
    case IR_MULTIPLY_HIGH: *result = (int64_t)((__int128)a * b >> 64); break;
    case IR_DIVIDE: *result = b ? DIVIDE(a, b) : 0; return b != 0;
    case IR_REMAINDER: *result = b ? REMAINDER(a, b) : 0; return b != 0;
    case IR_AND: *result = a & b; break;
    case IR_OR: *result = a | b; break;
    case IR_XOR: *result = a ^ b; break;
    case IR_SHIFT_LEFT: *result = (int64_t)(bits << count); break;
    case IR_SHIFT_RIGHT: *result = a >> count; break;
    case IR_SHIFT_RIGHT_UNSIGNED: *result = (int64_t)(bits >> count); break;
    case IR_ROTATE_RIGHT: *result = (int64_t)(bits >> count | bits << (-count & (width - 1))); break;
    case IR_MINIMUM: *result = MIN(a, b); break;
    case IR_MAXIMUM: *result = MAX(a, b); break;
    case IR_NEGATE: *result = -a; break;
    case IR_ABSOLUTE: *result = a < 0 ? -a : a; break;
    case IR_LEADING_ZEROS: *result = bits ? __builtin_clzll(bits) - (64 - width) : width; break;
    case IR_TRAILING_ZEROS: *result = bits ? __builtin_ctzll(bits) : width; break;
    case IR_BIT_COUNT: *result = __builtin_popcountll(bits); break;
    case IR_REVERSE_BYTES: *result = (int64_t)(__builtin_bswap64(bits) >> (64 - width)); break;
    case IR_COMPARE: *result = (a > b) - (a < b); break;
    case IR_CONVERT: *result = a; break;
    case IR_ZERO_EXTEND: *result = (int64_t)bits; break;
    case IR_NARROW: {
        Facts kept = facts_of_access(node->access);
        *result = ((a - kept.minimum) & (kept.maximum - kept.minimum)) + kept.minimum;
        break;
    }
    default: return false;
    }
    return true;
}

/* A double holds these results for floats exactly enough that rounding twice changes nothing. */
static Node *compute_floating(Graph *graph, const Node *node, double a, double b) {
    IrType type = node->type;
    double result = 0;
    switch (node->op) {
    case IR_COMPARE: return graph_constant(graph, type, COMPARE(a, b, node->bits));
    case IR_CONVERT:
        if (type == IR_INT) return graph_constant(graph, type, int_from_floating(a));
        if (type == IR_LONG) return graph_constant(graph, type, long_from_floating(a));
        result = a;
        break;
    case IR_ADD: result = a + b; break;
    case IR_SUBTRACT: result = a - b; break;
    case IR_MULTIPLY: result = a * b; break;
    case IR_DIVIDE: result = a / b; break;
    case IR_REMAINDER: result = fmod(a, b); break;
    case IR_NEGATE: result = -a; break;
    case IR_ABSOLUTE: result = fabs(a); break;
    case IR_SQUARE_ROOT: result = sqrt(a); break;
    default: return NULL;
    }
    return isnan(result) ? NULL : floating_constant(graph, type, result); /* a NaN's bits are the CPU's to choose */
}

Node *fold_constants(Graph *graph, const Node *node) {
    if (node->input_count == 0 || node->input_count > 2 || node->type == IR_VECTOR) return NULL;
    const Node *a = node_origin(node_input(node, 0)), *b = node_origin(node_input(node, node->input_count - 1));
    if (!a || !b || a->op != IR_CONSTANT || b->op != IR_CONSTANT) return NULL;
    if (node->op == IR_BIT_CAST) return graph_constant(graph, node->type, a->bits);
    if (type_is_floating(a->type)) return compute_floating(graph, node, constant_as_double(a), constant_as_double(b));
    if (node->op == IR_CONVERT && type_is_floating(node->type)) {
        return floating_constant(graph, node->type, node->type == IR_FLOAT ? (float)a->bits : (double)a->bits);
    }
    int64_t result = 0;
    bool is_computed = type_is_integer(a->type) && compute_integer(node, a->type, a->bits, b->bits, &result);
    return is_computed ? graph_constant(graph, node->type, result) : NULL;
}
