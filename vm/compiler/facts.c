/* What follows about a value from its operation and its inputs: the range of an integer, the class of a reference. */
#include "compiler/compilation.h"

static Facts range(int64_t minimum, int64_t maximum) {
    return (Facts){.minimum = minimum, .maximum = maximum};
}

Facts facts_of_type(IrType type) {
    if (type == IR_INT) return range(INT32_MIN, INT32_MAX);
    return type == IR_LONG ? range(INT64_MIN, INT64_MAX) : range(0, 0);
}

Facts facts_of_access(Access access) {
    switch (access) {
    case ACCESS_BOOLEAN: return range(0, UINT8_MAX);
    case ACCESS_BYTE: return range(INT8_MIN, INT8_MAX);
    case ACCESS_CHAR: return range(0, UINT16_MAX);
    case ACCESS_SHORT: return range(INT16_MIN, INT16_MAX);
    default: return facts_of_type(access_type(access));
    }
}

bool facts_imply(IrType type, const Facts *facts, const Facts *other) {
    if (type_is_integer(type)) return facts->minimum >= other->minimum && facts->maximum <= other->maximum;
    if (type != IR_REF) return true;
    if (other->is_non_null && !facts->is_non_null) return false;
    return !other->class || facts_decide_type(facts, other->class, other->is_exact) == ALWAYS;
}

void facts_narrow(IrType type, Facts *facts, Facts more) {
    if (type_is_integer(type)) {
        Facts both = range(MAX(facts->minimum, more.minimum), MIN(facts->maximum, more.maximum));
        if (both.minimum <= both.maximum) *facts = both; /* or else this is never reached */
    } else if (type == IR_REF) {
        facts->is_non_null |= more.is_non_null;
        if (!more.class || facts->is_exact) return;
        /* Of two unrelated types only one fits, and a class says more than an interface. */
        bool is_better = !facts->class || more.is_exact || class_is_assignable(more.class, facts->class) ||
                         (class_is_interface(facts->class) && more.class->super);
        if (!is_better) return;
        facts->class = more.class;
        facts->is_exact = more.is_exact || class_has_no_subtype(more.class);
    }
}

static Class *common_supertype(Class *one, Class *other) {
    if (!one || !other) return NULL;
    if (class_is_assignable(other, one)) return one;
    if (class_is_assignable(one, other)) return other;
    while (!class_is_subclass(other, one)) one = one->super;
    return one->super ? one : NULL;
}

static Facts join(const Facts *a, bool is_constant, const Node *other) {
    const Facts *b = &other->facts;
    if (type_is_integer(other->type)) return range(MIN(a->minimum, b->minimum), MAX(a->maximum, b->maximum));
    if (other->type != IR_REF) return *b;
    if (other->op == IR_CONSTANT) return (Facts){.class = a->class, .is_exact = a->is_exact};
    if (is_constant) return (Facts){.class = b->class, .is_exact = b->is_exact};
    return (Facts){.class = common_supertype(a->class, b->class),
                   .is_exact = a->is_exact && b->is_exact && a->class == b->class,
                   .is_non_null = a->is_non_null && b->is_non_null};
}

Facts facts_join(const Node *one, const Node *other) {
    return join(&one->facts, one->op == IR_CONSTANT, other);
}

static Facts facts_of_phi(Node *phi) {
    Facts facts = facts_of_type(phi->type);
    const Node *sole = NULL; /* while all so far are one node */
    bool is_first = true;
    for (uint32_t i = 0; i < phi->input_count; i++) {
        Node *input = node_input(phi, i);
        if (node_origin(input) == phi || input == sole) continue;
        facts = is_first ? input->facts : join(&facts, sole && sole->op == IR_CONSTANT, input);
        sole = is_first ? input : NULL;
        is_first = false;
    }
    return facts;
}

Facts facts_of_condition(IrType type, Facts facts, Condition condition, const Node *other) {
    if (type == IR_REF) {
        if (condition == IF_EQUAL) facts_narrow(type, &facts, other->facts);
        if (condition == IF_NOT_EQUAL && other->op == IR_CONSTANT) facts.is_non_null = true;
        return facts;
    }
    if (!type_is_integer(type)) return facts;
    Facts bound = other->facts, more = facts;
    if (condition & IF_UNSIGNED) {
        if (bound.minimum < 0 || (condition & IF_GREATER && facts.minimum < 0)) return facts;
        more.minimum = 0;
    }
    bool is_strict = !(condition & IF_EQUAL);
    if (!(condition & IF_GREATER) && bound.maximum > INT64_MIN) more.maximum = bound.maximum - is_strict;
    if (!(condition & IF_LESS) && bound.minimum < INT64_MAX) more.minimum = bound.minimum + is_strict;
    if (condition == IF_NOT_EQUAL && bound.minimum == bound.maximum && facts.minimum < facts.maximum) {
        more =
            range(facts.minimum + (facts.minimum == bound.minimum), facts.maximum - (facts.maximum == bound.minimum));
    }
    facts_narrow(type, &facts, more);
    return facts;
}

/* The whole type unless the exact result fits it. */
static Facts unless_overflow(IrType type, __int128 minimum, __int128 maximum) {
    Facts whole = facts_of_type(type);
    return minimum < whole.minimum || maximum > whole.maximum ? whole : range((int64_t)minimum, (int64_t)maximum);
}

Facts facts_of_sum(IrType type, Facts a, Facts b) {
    return unless_overflow(type, (__int128)a.minimum + b.minimum, (__int128)a.maximum + b.maximum);
}

static Facts facts_of_product(IrType type, Facts a, __int128 least, __int128 most) {
    __int128 corners[] = {a.minimum * least, a.minimum * most, a.maximum * least, a.maximum * most};
    return unless_overflow(type, MIN(MIN(corners[0], corners[1]), MIN(corners[2], corners[3])),
                           MAX(MAX(corners[0], corners[1]), MAX(corners[2], corners[3])));
}

static Facts facts_of_bitwise(const Node *node, Facts a, Facts b) {
    if (node->op == IR_AND && (a.minimum >= 0 || b.minimum >= 0)) {
        return range(0, MIN(a.minimum >= 0 ? a.maximum : INT64_MAX, b.minimum >= 0 ? b.maximum : INT64_MAX));
    }
    /* The bits above the highest that differs from a sign bit all stay sign bits. */
    uint64_t magnitude = (uint64_t)MAX(MAX(a.maximum, b.maximum), MAX(~a.minimum, ~b.minimum));
    int64_t mask = magnitude ? (int64_t)(UINT64_MAX >> __builtin_clzll(magnitude)) : 0;
    return range(a.minimum >= 0 && b.minimum >= 0 ? 0 : ~mask, mask);
}

static Facts facts_of_shift(const Node *node, Facts a, Facts count) {
    int top = type_bit_count(node->type) - 1;
    int least = count.minimum >= 0 && count.maximum <= top ? (int)count.minimum : 0;
    int most = count.minimum >= 0 && count.maximum <= top ? (int)count.maximum : top;
    if (node->op == IR_SHIFT_LEFT) return facts_of_product(node->type, a, (__int128)1 << least, (__int128)1 << most);
    if (node->op == IR_SHIFT_RIGHT || a.minimum >= 0) {
        return range(MIN(a.minimum >> least, a.minimum >> most), MAX(a.maximum >> least, a.maximum >> most));
    }
    return least ? range(0, (int64_t)(UINT64_MAX >> (63 - top + least))) : facts_of_type(node->type);
}

static Facts facts_of_division(const Node *node, Facts a, Facts b) {
    if (node->op == IR_DIVIDE) {
        if (b.minimum < 0) return facts_of_type(node->type);
        return range(MIN(a.minimum / MAX(b.minimum, 1), 0), MAX(a.maximum / MAX(b.minimum, 1), 0));
    }
    int64_t most = MAX(b.maximum > 0 ? b.maximum - 1 : 0, b.minimum < 0 ? -(b.minimum + 1) : 0);
    return range(MAX(MIN(a.minimum, 0), -most), MIN(MAX(a.maximum, 0), most));
}

static Facts facts_of_integer(const Node *node) {
    IrType type = node->type;
    Facts whole = facts_of_type(type);
    const Node *first = node->input_count > 0 ? node_input(node, 0) : NULL;
    const Node *second = node->input_count > 1 ? node_input(node, 1) : NULL;
    Facts a = first && type_is_integer(first->type) ? first->facts : facts_of_type(IR_LONG);
    Facts b = second ? second->facts : whole;
    switch (node->op) {
    case IR_CONSTANT: return range(node->bits, node->bits);
    case IR_ADD: return facts_of_sum(type, a, b);
    case IR_SUBTRACT: return unless_overflow(type, (__int128)a.minimum - b.maximum, (__int128)a.maximum - b.minimum);
    case IR_MULTIPLY: return facts_of_product(type, a, b.minimum, b.maximum);
    case IR_NEGATE: return facts_of_product(type, a, -1, -1);
    case IR_DIVIDE:
    case IR_REMAINDER: return facts_of_division(node, a, b);
    case IR_AND:
    case IR_OR:
    case IR_XOR: return facts_of_bitwise(node, a, b);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED: return facts_of_shift(node, a, b);
    case IR_MINIMUM: return range(MIN(a.minimum, b.minimum), MIN(a.maximum, b.maximum));
    case IR_MAXIMUM: return range(MAX(a.minimum, b.minimum), MAX(a.maximum, b.maximum));
    case IR_ABSOLUTE: return unless_overflow(type, 0, MAX(-(__int128)a.minimum, a.maximum));
    case IR_LEADING_ZEROS:
    case IR_TRAILING_ZEROS:
    case IR_BIT_COUNT: return range(0, 64);
    case IR_COMPARE: return range(-1, 1);
    case IR_INSTANCE_OF:
    case IR_IS_SUBTYPE: return range(0, 1);
    case IR_CONVERT: return unless_overflow(type, a.minimum, a.maximum);
    case IR_ZERO_EXTEND: return a.minimum >= 0 ? a : range(0, UINT32_MAX);
    case IR_NARROW: return facts_of_access(node->access);
    case IR_LOAD: return node->memory.location == LOCATION_LENGTH ? range(0, INT32_MAX) : facts_of_access(node->access);
    default: return whole;
    }
}

static Facts facts_of_reference(const Node *node) {
    Facts made = {.is_exact = true, .is_non_null = true};
    switch (node->op) {
    case IR_OBJECT: made.class = node->object->class; return made;
    case IR_BOX:
    case IR_NEW: made.class = node->class; return made;
    case IR_NEW_ARRAY:
        made.class = node_constant_class(node_input(node, 0));
        made.is_exact = made.class != NULL;
        return made;
    case IR_CHECK_TYPE: return (Facts){.class = node->class, .is_exact = node->flags & NODE_IS_EXACT};
    case IR_LOAD: {
        const Node *array = node_input(node, 0);
        bool is_element = node->memory.location == LOCATION_ELEMENTS + ACCESS_REF && array->type == IR_REF;
        Class *component = is_element && array->facts.class ? array->facts.class->component : NULL;
        return (Facts){.class = component && !class_is_primitive(component) ? component : NULL};
    }
    default: return (Facts){0};
    }
}

void facts_infer(Node *node) {
    IrType type = node->type;
    if (!type_is_integer(type) && type != IR_REF) return;
    Facts *facts = &node->facts;
    if (node_is(node, YIELDS_INPUT)) facts_narrow(type, facts, node_input(node, 0)->facts);
    switch (node->op) {
    case IR_PHI: facts_narrow(type, facts, facts_of_phi(node)); break;
    case IR_SELECT: facts_narrow(type, facts, facts_join(node_input(node, 2), node_input(node, 3))); break;
    case IR_CHECK: *facts = facts_of_condition(type, *facts, node->condition, node_input(node, 1)); break;
    default: facts_narrow(type, facts, type == IR_REF ? facts_of_reference(node) : facts_of_integer(node));
    }
}

Condition facts_compare(Facts a, Facts b, bool is_unsigned) {
    if (is_unsigned && (a.minimum < 0 || b.minimum < 0)) {
        if (a.maximum < 0 && b.minimum >= 0) return IF_GREATER;
        if (b.maximum < 0 && a.minimum >= 0) return IF_LESS;
        if (b.minimum == 0 && b.maximum == 0) return IF_AT_LEAST;
        if (a.maximum >= 0 || b.maximum >= 0) return IF_ORDERED;
    }
    return (a.minimum < b.maximum ? IF_LESS : 0) | (a.maximum > b.minimum ? IF_GREATER : 0) |
           (a.minimum <= b.maximum && b.minimum <= a.maximum ? IF_EQUAL : 0);
}

static bool existed_before(const Node *node) {
    return node->op == IR_PARAMETER || node->op == IR_OBJECT;
}

bool facts_prove_distinct(Node *a, Node *b) {
    const Node *one = node_origin(a), *other = node_origin(b);
    if (one == other) return false;
    if (one->op == IR_CONSTANT) return b->facts.is_non_null;
    if (other->op == IR_CONSTANT) return a->facts.is_non_null;
    if (one->op == IR_OBJECT && other->op == IR_OBJECT) return true;
    if (node_is_allocation(one) && (node_is_allocation(other) || existed_before(other))) return true;
    if (node_is_allocation(other) && existed_before(one)) return true;
    return (a->facts.is_non_null || b->facts.is_non_null) && b->facts.class &&
           facts_decide_type(&a->facts, b->facts.class, b->facts.is_exact) == NEVER;
}

static Condition compare_floating(double a, double b) {
    return a < b ? IF_LESS : a > b ? IF_GREATER : a == b ? IF_EQUAL : IF_UNORDERED;
}

Condition facts_outcomes(Node *a, Node *b, bool is_unsigned) {
    const Node *one = node_origin(a), *other = node_origin(b);
    bool are_constant = one->op == IR_CONSTANT && other->op == IR_CONSTANT;
    if (type_is_floating(a->type)) {
        if (are_constant) return compare_floating(constant_as_double(one), constant_as_double(other));
        return one == other ? IF_EQUAL | IF_UNORDERED : IF_ORDERED | IF_UNORDERED;
    }
    if (one == other) return IF_EQUAL;
    if (type_is_integer(a->type)) return facts_compare(a->facts, b->facts, is_unsigned);
    return are_constant || (a->type == IR_REF && facts_prove_distinct(a, b)) ? IF_NOT_EQUAL : IF_ORDERED;
}

Verdict facts_decide(Node *a, Condition condition, Node *b) {
    return condition_decide(condition, facts_outcomes(a, b, condition & IF_UNSIGNED));
}

Verdict facts_decide_type(const Facts *facts, const Class *class, bool is_exact) {
    is_exact &= !class_has_no_subtype(class);
    const Class *known = facts->class;
    if (!is_exact && !class->super) return ALWAYS;
    if (!known) return UNDECIDED;
    if (facts->is_exact) return (is_exact ? known == class : class_is_assignable(known, class)) ? ALWAYS : NEVER;
    if (!is_exact && class_is_assignable(known, class)) return ALWAYS;
    if (class_is_assignable(class, known)) return UNDECIDED;
    if (is_exact || class_has_no_subtype(class)) return NEVER;
    return class_is_interface(class_element(known)) || class_is_interface(class_element(class)) ? UNDECIDED : NEVER;
}
