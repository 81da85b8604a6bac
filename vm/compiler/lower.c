/* Rewrites what is better done by other operations, while the facts from checks are still there to decide by.
 *
 * Division by a constant follows Granlund and Montgomery, "Division by Invariant Integers using Multiplication".
 * An indexed access gets a pointer for its base, which is decoded outside the loops in which the array stays the same.
 *
 *   v2 = divide v1, 2       ->    v7 = shift-right-unsigned v1, 31
 *                                 v8 = add v1, v7
 *                                 v2 = shift-right v8, 1
 *   v5 = load v3[v4]              v6 = decode v3
 *                                 v5 = load v6[v4]
 */
#include "compiler/fold.h"
#include "compiler/loops/loop.h"
#include "compiler/passes.h"
#include "runtime/compiled_calls.h"

/* Where new nodes go. */
typedef struct {
    Graph *graph;
    Node *node;
} Cursor;

static Node *binary(Cursor at, IrOp op, Node *left, Node *right) {
    return FOLD_BEFORE(at.graph, at.node, op, left->type, left, right);
}

static Node *with_constant(Cursor at, IrOp op, Node *left, int64_t right) {
    return binary(at, op, left, graph_constant(at.graph, left->type, right));
}

static Node *shifted(Cursor at, IrOp op, Node *value, int count) {
    return binary(at, op, value, graph_constant(at.graph, IR_INT, count));
}

static bool may_be(const Node *node, int64_t value) {
    return node->facts.minimum <= value && value <= node->facts.maximum;
}

/* Division */

/* Shifting rounds down, so a negative dividend is first raised by one less than the divisor. */
static Node *bias_towards_zero(Cursor at, Node *dividend, int shift) {
    if (shift == 0) return dividend;
    int bits = type_bit_count(dividend->type);
    Node *sign = shift == 1 ? dividend : shifted(at, IR_SHIFT_RIGHT, dividend, bits - 1);
    return binary(at, IR_ADD, dividend, shifted(at, IR_SHIFT_RIGHT_UNSIGNED, sign, bits - shift));
}

/* The divisor is above 2, and no power of two. */
static Node *divide_by_multiplying(Cursor at, Node *dividend, uint64_t divisor) {
    /* The factor is 2^shift / divisor, rounded up. The excess must be too small to change any quotient. */
    typedef unsigned __int128 Wide;
    int bits = type_bit_count(dividend->type), shift = bits;
    while (divisor - ((Wide)1 << shift) % divisor > (Wide)1 << (shift - (bits - 1))) shift++;
    int64_t factor = (int64_t)(((Wide)1 << shift) / divisor + 1);
    bool may_be_negative = dividend->facts.minimum < 0;

    Node *quotient = NULL;
    if (dividend->type == IR_INT) {
        Node *wide = FOLD_BEFORE(at.graph, at.node, may_be_negative ? IR_CONVERT : IR_ZERO_EXTEND, IR_LONG, dividend);
        quotient = shifted(at, IR_SHIFT_RIGHT, with_constant(at, IR_MULTIPLY, wide, factor), shift);
        quotient = FOLD_BEFORE(at.graph, at.node, IR_CONVERT, IR_INT, quotient);
    } else {
        quotient = with_constant(at, IR_MULTIPLY_HIGH, dividend, factor);
        if (factor < 0) quotient = binary(at, IR_ADD, quotient, dividend); /* the factor is meant to be unsigned */
        quotient = shifted(at, IR_SHIFT_RIGHT, quotient, shift - bits);
    }
    if (!may_be_negative) return quotient;
    return binary(at, IR_SUBTRACT, quotient, shifted(at, IR_SHIFT_RIGHT, dividend, bits - 1));
}

static Node *divide_by_constant(Cursor at, Node *dividend, int64_t divisor) {
    uint64_t magnitude = magnitude_of(divisor);
    int shift = __builtin_ctzll(magnitude);
    Node *quotient = is_power_of_two(magnitude)
                         ? shifted(at, IR_SHIFT_RIGHT, bias_towards_zero(at, dividend, shift), shift)
                         : divide_by_multiplying(at, dividend, magnitude);
    return divisor > 0 ? quotient : FOLD_BEFORE(at.graph, at.node, IR_NEGATE, quotient->type, quotient);
}

static Node *remainder_by_constant(Cursor at, Node *dividend, uint64_t magnitude) {
    Node *multiple =
        is_power_of_two(magnitude)
            ? with_constant(at, IR_AND, bias_towards_zero(at, dividend, __builtin_ctzll(magnitude)),
                            (int64_t)-magnitude)
            : with_constant(at, IR_MULTIPLY, divide_by_multiplying(at, dividend, magnitude), (int64_t)magnitude);
    return binary(at, IR_SUBTRACT, dividend, multiple);
}

static bool has_same_inputs(const Node *one, const Node *other) {
    return node_origin(node_input(one, 0)) == node_origin(node_input(other, 0)) &&
           node_origin(node_input(one, 1)) == node_origin(node_input(other, 1));
}

static bool has_quotient_nearby(const Node *remainder) {
    enum { DISTANCE_LIMIT = 32 };
    const Node *before = remainder, *after = remainder;
    for (int distance = 0; distance < DISTANCE_LIMIT; distance++) {
        if (before->previous) before = before->previous;
        if (after->next) after = after->next;
        if (before->op == IR_DIVIDE && has_same_inputs(before, remainder)) return true;
        if (after->op == IR_DIVIDE && has_same_inputs(after, remainder)) return true;
    }
    return false;
}

static void note_plain_division(Node *node) {
    int64_t least = node->type == IR_INT ? INT32_MIN : INT64_MIN;
    if (!may_be(node_input(node, 0), least) || !may_be(node_input(node, 1), -1)) node->flags |= NODE_HAS_PLAIN_INPUT;
}

static void lower_integer_division(Cursor at) {
    Node *node = at.node, *dividend = node_input(node, 0), *divisor = node_input(node, 1);
    const Node *constant = node_origin(divisor);
    if (constant->op == IR_CONSTANT && constant->bits != 0) {
        node_replace(node, node->op == IR_DIVIDE ? divide_by_constant(at, dividend, constant->bits)
                                                 : remainder_by_constant(at, dividend, magnitude_of(constant->bits)));
    } else if (node->op == IR_REMAINDER && has_quotient_nearby(node)) {
        /* Value numbering then leaves one division for both. */
        Node *quotient = node_insert_before(node, NODE_NEW(at.graph, IR_DIVIDE, node->type, dividend, divisor));
        note_plain_division(quotient);
        node_replace(node, binary(at, IR_SUBTRACT, dividend, binary(at, IR_MULTIPLY, quotient, divisor)));
    } else {
        note_plain_division(node);
    }
}

static void lower_floating_remainder(Node *node) {
    node->op = IR_CALL_LEAF;
    node->index = node->type == IR_FLOAT ? LEAF_FLOAT_REMAINDER : LEAF_DOUBLE_REMAINDER;
    node->memory.location = LOCATION_IMMUTABLE;
}

/* Types */

static void lower_type_test(Node *node) {
    if (class_has_no_subtype(node->class)) node->flags |= NODE_IS_EXACT;
    if (node->op == IR_CHECK_TYPE && node_input(node, 0)->facts.is_non_null) node->flags |= NODE_HAS_PLAIN_INPUT;
}

/* Most arrays are of their declared class. Where that class would take the value, it goes in `class`. */
static void lower_store_check(Graph *graph, Node *node) {
    const Facts *value = &node_input(node, 0)->facts, *array = &node_input(node, 1)->facts;
    if (value->is_non_null) node->flags |= NODE_HAS_PLAIN_INPUT;
    Class *declared = array->class;
    if (!declared || !class_is_array(declared)) declared = known_class(CLASS_OBJECT)->array_class;
    node->class = NULL;
    if (!declared) return;
    const Class *component = declared->component;
    if (component == known_class(CLASS_OBJECT) || (value->class && class_is_assignable(value->class, component))) {
        compilation_use_class(graph->compilation, declared);
        node->class = declared;
    }
}

/* Pointers */

typedef struct Decoded {
    Node *pointer;
    const Loop *loop; /* it stands just before this */
    struct Decoded *next;
} Decoded;

static bool has_reference_base(const Node *node) {
    return (node->op == IR_LOAD || node->op == IR_STORE) && node_input(node, 0)->type == IR_REF;
}

/* The loop before which the reference is best decoded for an access in `block`, or NULL. */
static const Loop *choose_loop(const Node *reference, const BasicBlock *block) {
    const Loop *best = NULL;
    float least = block->frequency;
    for (const Loop *loop = block->loop; loop && !loop_contains(loop, reference->block); loop = loop->parent) {
        if (loop_preheader(loop)->frequency >= least) continue;
        least = loop_preheader(loop)->frequency;
        best = loop;
    }
    return best;
}

static Node *find_pointer(const Decoded *decoded, const BasicBlock *block) {
    while (decoded && !loop_contains(decoded->loop, block)) decoded = decoded->next;
    return decoded ? decoded->pointer : NULL;
}

static void decode_base(Graph *graph, Node *access, Decoded **decoded) {
    Node *reference = node_origin(node_input(access, 0));
    if (find_pointer(decoded[reference->id], access->block)) return;
    Node *pointer = NODE_NEW(graph, IR_DECODE, IR_POINTER, reference);
    const Loop *loop = choose_loop(reference, access->block);
    access->inputs[0] = node_insert_before(loop ? loop_preheader(loop)->last : access, pointer);
    if (!loop) return;
    Decoded record = {pointer, loop, decoded[reference->id]};
    decoded[reference->id] = arena_copy(graph->arena, &record, sizeof record);
}

/* Within a loop that has a pointer, all accesses use it, so that the reference needs no register there. */
static void decode_bases(Graph *graph) {
    Decoded **decoded = ARENA_ARRAY(graph->arena, Decoded *, graph->node_count); /* by the reference's id */
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            const Node *index = has_reference_base(node) ? node_origin(node_input(node, 1)) : NULL;
            if (index && index->op != IR_CONSTANT) decode_base(graph, node, decoded);
        }
    }
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) {
            if (!block->loop || !has_reference_base(node)) continue;
            Node *pointer = find_pointer(decoded[node_origin(node_input(node, 0))->id], block);
            if (pointer) node->inputs[0] = pointer;
        }
    }
}

static void lower_node(Cursor at) {
    Node *node = at.node;
    switch (node->op) {
    case IR_DIVIDE:
    case IR_REMAINDER:
        if (type_is_integer(node->type)) {
            lower_integer_division(at);
        } else if (node->op == IR_REMAINDER) {
            lower_floating_remainder(node);
        }
        break;
    case IR_INSTANCE_OF:
    case IR_CHECK_TYPE: lower_type_test(node); break;
    case IR_CHECK_STORE: lower_store_check(at.graph, node); break;
    default: break;
    }
}

void lower_graph(Graph *graph) {
    GRAPH_FOR_EACH_BLOCK (block, graph) {
        BLOCK_FOR_EACH_NODE (node, block) lower_node((Cursor){graph, node});
    }
    decode_bases(graph);
}
