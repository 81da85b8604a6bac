/* Simplifies one node by looking at its inputs alone. This file has conditions, checks, types and memory.
 *
 *   c = compare a, b         becomes
 *   if c < 0                 if a < b
 *
 * A replacement must keep what made the node's users safe. So a check that is decided by facts which its own value does
 * not carry leaves a REFINE behind. */
#include "compiler/fold.h"

#include "compiler/passes.h"
#include "runtime/code/boxes.h"

typedef struct {
    Node *a, *b;
    Condition condition;
} Comparison;

static bool holds(int64_t a, Condition condition, int64_t b) {
    Facts one = {.minimum = a, .maximum = a}, other = {.minimum = b, .maximum = b};
    return condition & facts_compare(one, other, condition & IF_UNSIGNED);
}

static bool is_trivial(Condition condition, IrType type) {
    return !(condition & ~IF_UNSIGNED) || !(condition_negate(condition, type) & ~IF_UNSIGNED);
}

/* The comparison of a COMPARE's inputs that is the same as testing its result. */
static bool see_through_compare(Comparison *comparison) {
    const Node *compare = comparison->a;
    int64_t limit = comparison->b->bits;
    Node *a = node_input(compare, 0);
    Condition tested = comparison->condition;
    Condition condition = (holds(-1, tested, limit) ? IF_LESS : 0) | (holds(0, tested, limit) ? IF_EQUAL : 0) |
                          (holds(1, tested, limit) ? IF_GREATER : 0) |
                          (type_is_floating(a->type) && holds(compare->bits, tested, limit) ? IF_UNORDERED : 0);
    if (is_trivial(condition, a->type)) return false;
    *comparison = (Comparison){a, node_input(compare, 1), condition};
    return true;
}

static bool see_through_select(Comparison *comparison) {
    const Node *select = comparison->a;
    Verdict then = facts_decide(node_input(select, 2), comparison->condition, comparison->b);
    Verdict otherwise = facts_decide(node_input(select, 3), comparison->condition, comparison->b);
    if (then == UNDECIDED || otherwise == UNDECIDED || then == otherwise) return false;
    Node *a = node_input(select, 0);
    Condition condition = then == ALWAYS ? select->condition : condition_negate(select->condition, a->type);
    *comparison = (Comparison){a, node_input(select, 1), condition};
    return true;
}

/* What compareUnsigned does: adding the least value to both sides turns one order into the other. */
static Node *without_sign_flip(Graph *graph, const Node *node) {
    int64_t least = facts_of_type(node->type).minimum, constant = 0;
    if (node->op == IR_CONSTANT) return graph_constant(graph, node->type, node->bits ^ least);
    bool is_flipped = node_has_constant(node, IR_ADD, &constant) || node_has_constant(node, IR_XOR, &constant);
    return is_flipped && constant == least ? node_input(node, 0) : NULL;
}

/* The int that a long was widened from, or NULL. */
static Node *as_int(Graph *graph, const Node *node) {
    if (node->op == IR_CONSTANT)
        return node->bits == (int32_t)node->bits ? graph_constant(graph, IR_INT, node->bits) : NULL;
    bool keeps_value = node->op == IR_CONVERT || (node->op == IR_ZERO_EXTEND && node->facts.maximum <= INT32_MAX);
    return keeps_value && node_input(node, 0)->type == IR_INT ? node_input(node, 0) : NULL;
}

static bool simplify_integer_comparison(Graph *graph, Comparison *comparison, Node *user) {
    Node *a = comparison->a, *b = comparison->b;
    bool is_equality = comparison->condition == IF_EQUAL || comparison->condition == IF_NOT_EQUAL;
    Node *plain_a = without_sign_flip(graph, a), *plain_b = plain_a ? without_sign_flip(graph, b) : NULL;
    if (plain_b) {
        *comparison = (Comparison){plain_a, plain_b, comparison->condition ^ (is_equality ? 0 : IF_UNSIGNED)};
        return true;
    }
    plain_a = a->type == IR_LONG ? as_int(graph, a) : NULL;
    plain_b = plain_a ? as_int(graph, b) : NULL;
    if (plain_b) {
        *comparison = (Comparison){plain_a, plain_b, comparison->condition};
        return true;
    }
    if (b->op != IR_CONSTANT) return false;
    if (a->op == IR_COMPARE) return see_through_compare(comparison);
    int64_t constant = 0;
    if (!is_equality) return false;
    if (node_has_constant(a, IR_XOR, &constant)) {
        *comparison =
            (Comparison){node_input(a, 0), graph_constant(graph, a->type, b->bits ^ constant), comparison->condition};
        return true;
    }
    if (b->bits == 1 && a->facts.minimum == 0 && a->facts.maximum == 1) {
        *comparison =
            (Comparison){a, graph_constant(graph, a->type, 0), condition_negate(comparison->condition, a->type)};
        return true;
    }
    /* Whether a remainder by a power of two is zero does not depend on the signs. */
    if (b->bits == 0 && node_has_constant(a, IR_REMAINDER, &constant) && is_power_of_two(magnitude_of(constant))) {
        Node *mask = graph_constant(graph, a->type, (int64_t)(magnitude_of(constant) - 1));
        comparison->a = FOLD_BEFORE(graph, user, IR_AND, a->type, node_input(a, 0), mask);
        return true;
    }
    return false;
}

static bool simplify_comparison(Graph *graph, Comparison *comparison, Node *user) {
    Node *a = comparison->a, *b = comparison->b;
    if (facts_decide(a, comparison->condition, b) != UNDECIDED) return false;
    if (a->op == IR_SELECT && b->op == IR_CONSTANT && see_through_select(comparison)) return true;
    return type_is_integer(a->type) && simplify_integer_comparison(graph, comparison, user);
}

static Comparison simplest_comparison(Graph *graph, Node *node) {
    Comparison comparison = {node_input(node, 0), node_input(node, 1), node->condition};
    bool keeps_order = node->op == IR_CHECK; /* it yields the first */
    do {
        if (keeps_order || comparison.a->op != IR_CONSTANT || comparison.b->op == IR_CONSTANT) continue;
        comparison = (Comparison){comparison.b, comparison.a, condition_swap(comparison.condition)};
    } while (simplify_comparison(graph, &comparison, node));
    return comparison;
}

static void set_comparison(Node *node, Comparison comparison) {
    node->inputs[0] = comparison.a;
    node->inputs[1] = comparison.b;
    node->condition = comparison.condition;
}

Node *check_to_refinement(Graph *graph, Node *check) {
    Node *refinement = node_insert_before(check, NODE_NEW(graph, IR_REFINE, check->type, node_input(check, 0)));
    refinement->facts = check->facts;
    refinement->flags = check->op == IR_CHECK && check->condition & IF_UNSIGNED ? NODE_IS_INDEX : 0;
    return refinement;
}

static Node *fold_check(Graph *graph, Node *check) {
    Node *a = node_input(check, 0), *b = node_input(check, 1);
    if (facts_decide(a, check->condition, b) == ALWAYS) {
        return b->op == IR_CONSTANT || graph->has_no_refinements ? a : check_to_refinement(graph, check);
    }
    Comparison comparison = simplest_comparison(graph, check);
    if (comparison.a == a) return check;
    Node *simpler = node_insert_before(check, node_copy(graph, check));
    set_comparison(simpler, comparison);
    simpler->type = comparison.a->type;
    simpler->facts = facts_of_type(simpler->type);
    fold(graph, simpler);
    if (graph->has_no_refinements) return a;
    Node *refinement = check_to_refinement(graph, check);
    refinement->flags = NODE_IS_INDEX; /* its facts cannot say that a divisor is not 0 */
    return refinement;
}

static Node *fold_select(Graph *graph, Node *select) {
    set_comparison(select, simplest_comparison(graph, select));
    Node *a = node_input(select, 0), *b = node_input(select, 1);
    Node *then = node_input(select, 2), *otherwise = node_input(select, 3);
    Verdict verdict = facts_decide(a, select->condition, b);
    if (verdict != UNDECIDED || then == otherwise) return verdict == NEVER ? otherwise : then;
    if (!type_is_integer(select->type) || a->type != select->type) return select;
    bool is_copy = select->condition == IF_NOT_EQUAL
                       ? node_is_constant(then, 1) && node_is_constant(otherwise, 0)
                       : select->condition == IF_EQUAL && node_is_constant(then, 0) && node_is_constant(otherwise, 1);
    if (is_copy && node_is_constant(b, 0) && a->facts.minimum == 0 && a->facts.maximum == 1) return a;
    Condition order = select->condition & ~IF_EQUAL;
    bool is_straight = then == a && otherwise == b, is_crossed = then == b && otherwise == a;
    if ((order != IF_LESS && order != IF_GREATER) || (!is_straight && !is_crossed)) return select;
    return FOLD_BEFORE(graph, select, (order == IF_LESS) == is_straight ? IR_MINIMUM : IR_MAXIMUM, a->type, a, b);
}

static Node *fold_phi(Graph *graph, Node *phi) {
    Node *sole = NULL;
    bool is_one_node = true;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_input(phi, i);
        if (node_origin(input) == phi) continue;
        if (sole && node_origin(input) != node_origin(sole)) return phi;
        is_one_node &= !sole || input == sole;
        sole = input;
    }
    if (!sole || is_one_node) return sole ? sole : phi;
    Node *origin = node_origin(sole);
    if (graph->has_no_refinements || facts_imply(phi->type, &origin->facts, &phi->facts)) return origin;
    Node *refinement = node_prepend(phi->block, NODE_NEW(graph, IR_REFINE, phi->type, origin));
    refinement->facts = phi->facts;
    return refinement;
}

static Node *fold_instance_of(Graph *graph, Node *node) {
    Node *object = node_input(node, 0);
    Verdict verdict = facts_decide_type(&object->facts, node->class, node->flags & NODE_IS_EXACT);
    Node *no = graph_constant(graph, IR_INT, 0);
    if (verdict == NEVER || node_origin(object)->op == IR_CONSTANT) return no;
    if (verdict == UNDECIDED) return node;
    Node *select = NODE_NEW(graph, IR_SELECT, IR_INT, object, graph_constant(graph, IR_REF, 0),
                            graph_constant(graph, IR_INT, 1), no);
    select->condition = IF_NOT_EQUAL;
    return fold(graph, node_insert_before(node, select));
}

static Node *fold_is_subtype(Graph *graph, Node *node) {
    Node *first = node_input(node, 0);
    Class *class = node_constant_class(first), *target = node_constant_class(node_input(node, 1));
    if (first == node_input(node, 1)) return graph_constant(graph, IR_INT, 1);
    if (class && target) return graph_constant(graph, IR_INT, class_is_assignable(class, target));
    if (!target || first->op != IR_LOAD || first->memory.location != LOCATION_CLASS) return node;
    if (node_input(first, 0)->type != IR_REF) return node;
    if (class_is_primitive(target)) return graph_constant(graph, IR_INT, 0);
    Node *test = NODE_NEW(graph, IR_INSTANCE_OF, IR_INT, node_input(first, 0));
    test->class = target;
    return fold(graph, node_insert_before(node, test));
}

static Node *fold_check_store(Graph *graph, Node *check) {
    Node *value = node_input(check, 0), *array = node_input(check, 1);
    const Node *source = node_origin(value);
    bool is_own_element = source->op == IR_LOAD && source->memory.location == LOCATION_ELEMENTS + ACCESS_REF &&
                          node_origin(node_input(source, 0)) == node_origin(array);
    if (source->op == IR_CONSTANT || is_own_element) return value;
    if (!array->facts.is_exact || !array->facts.class->component) return check;
    Node *cast = node_copy(graph, check);
    cast->op = IR_CHECK_TYPE;
    cast->input_count = 1;
    cast->flags = 0;
    cast->class = array->facts.class->component;
    compilation_use_class(graph->compilation, cast->class);
    return fold(graph, node_insert_before(check, cast));
}

static Node *fold_interface_method(Graph *graph, Node *node) {
    const Class *class = node_constant_class(node_input(node, 0));
    const InterfaceEntry *entry = class ? class_find_interface(class, node->method->class) : NULL;
    if (!entry || !entry->vtable_indexes) return node;
    const Method *target = class_vtable_method(class, entry->vtable_indexes[node->method->vtable_index]);
    return target->access_flags & ACC_PUBLIC ? graph_method(graph, target) : node;
}

static Node *fold_load(Graph *graph, Node *load) {
    Node *base = node_input(load, 0);
    const Node *origin = node_origin(base);
    if (load->memory.location == LOCATION_CLASS && base->type == IR_REF && base->facts.is_exact) {
        return graph_class(graph, base->facts.class);
    }
    if (origin->op == IR_NEW_ARRAY && load->memory.location == LOCATION_CLASS) return node_input(origin, 0);
    if (origin->op == IR_NEW_ARRAY && load->memory.location == LOCATION_LENGTH) return node_input(origin, 1);
    if (origin->op == IR_BOX && load->memory.location == metadata_id(box_field(origin->class)))
        return node_input(origin, 1);
    Node *constant = graph->is_lowered ? NULL : build_constant_load(graph, load);
    return constant ? constant : load;
}

/* A store cuts its value short anyway. */
static void fold_store(Node *store) {
    const Node *value = node_input(store, 2);
    int size_bits = 8 << access_size_shift(store->access);
    int64_t mask = 0;
    if (value->type != IR_INT || size_bits > 16) return;
    if ((value->op == IR_NARROW && access_size_shift(value->access) >= access_size_shift(store->access)) ||
        (node_has_constant(value, IR_AND, &mask) && !(~mask & ((1 << size_bits) - 1)))) {
        store->inputs[2] = node_input(value, 0);
    }
}

static Node *simplify(Graph *graph, Node *node) {
    Node *first = node->input_count ? node_input(node, 0) : NULL;
    switch (node->op) {
    case IR_CONSTANT:
    case IR_OBJECT: return node;
    case IR_PHI: return fold_phi(graph, node);
    case IR_IF: set_comparison(node, simplest_comparison(graph, node)); return node;
    case IR_SELECT: return node->type == IR_VECTOR ? node : fold_select(graph, node);
    case IR_CHECK: return fold_check(graph, node);
    case IR_REFINE:
        return !(node->flags & NODE_IS_INDEX) && facts_imply(node->type, &first->facts, &node->facts) ? first : node;
    case IR_CHECK_TYPE:
        if (node_origin(first)->op == IR_CONSTANT) return first;
        return facts_decide_type(&first->facts, node->class, node->flags & NODE_IS_EXACT) == ALWAYS ? first : node;
    case IR_CHECK_STORE: return fold_check_store(graph, node);
    case IR_CHECK_INITIALIZED:
    case IR_INITIALIZE: return class_is_initialized(node->class) ? first : node;
    case IR_INSTANCE_OF: return fold_instance_of(graph, node);
    case IR_IS_SUBTYPE: return fold_is_subtype(graph, node);
    case IR_INTERFACE_METHOD: return fold_interface_method(graph, node);
    case IR_LOAD: return node->type == IR_VECTOR ? node : fold_load(graph, node);
    case IR_STORE: fold_store(node); return node;
    default: break;
    }
    if (!node_is(node, IS_PURE) || node->type == IR_VECTOR) return node;
    Node *constant = fold_constants(graph, node);
    if (!constant && type_is_integer(node->type) && node->facts.minimum == node->facts.maximum) {
        constant = graph_constant(graph, node->type, node->facts.minimum);
    }
    return constant ? constant : fold_arithmetic(graph, node);
}

Node *fold(Graph *graph, Node *node) {
    facts_infer(node);
    Node *simpler = simplify(graph, node);
    if (simpler != node) node_replace(node, simpler);
    return simpler;
}
