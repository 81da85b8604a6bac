/* Math, and the bits of numbers. */
#include "compiler/intrinsics/support.h"
#include "compiler/target.h"

/* The method is one operation on its arguments. */
INTRINSIC(operation) {
    IrType type = ir_type_of(*method_shorty(call->method));
    if (!target_supports(variant)) return false;
    return intrinsic_yield(builder,
                           emit(builder, node_new(builder->graph, variant, type, call->count, call->arguments)));
}

INTRINSIC(rounding) {
    if (!target_supports(IR_ROUND)) return false;
    Node *rounded = NODE_NEW(builder->graph, IR_ROUND, IR_DOUBLE, call->arguments[0]);
    rounded->index = (uint32_t)variant;
    return intrinsic_yield(builder, emit(builder, rounded));
}

INTRINSIC(function) {
    Node *base = call->arguments[0], *exponent = call->arguments[call->count - 1];
    if (variant == LEAF_POWER && exponent->op == IR_CONSTANT && constant_as_double(exponent) == 2) {
        return intrinsic_yield(builder, EMIT(builder, IR_MULTIPLY, IR_DOUBLE, base, base));
    }
    return intrinsic_yield(
        builder, emit_leaf_call(builder, variant, IR_DOUBLE, LOCATION_IMMUTABLE, false, call->count, call->arguments));
}

/* It fits if its upper half is only its sign. */
INTRINSIC(multiply_exactly) {
    if (!may_speculate(builder)) return false;
    Node *product = EMIT(builder, IR_MULTIPLY, IR_LONG, call->arguments[0], call->arguments[1]);
    Node *high = EMIT(builder, IR_MULTIPLY_HIGH, IR_LONG, call->arguments[0], call->arguments[1]);
    require(builder, high, IF_EQUAL, EMIT(builder, IR_SHIFT_RIGHT, IR_LONG, product, emit_int(builder, 63)));
    return intrinsic_yield(builder, product);
}

INTRINSIC(compare) {
    return intrinsic_yield(builder, EMIT(builder, IR_COMPARE, IR_INT, call->arguments[0], call->arguments[1]));
}

#define MATH "java/lang/Math"
#define EXACT_MATH(class)                                                                           \
    {class, "sqrt", NULL, operation, IR_SQUARE_ROOT}, {class, "floor", NULL, rounding, ROUND_DOWN}, \
        {class, "ceil", NULL, rounding, ROUND_UP}, {                                                \
        class, "rint", NULL, rounding, ROUND_TO_EVEN                                                \
    }
#define BITS(class)                                                                                                 \
    {class, "bitCount", NULL, operation, IR_BIT_COUNT}, {class, "reverseBytes", NULL, operation, IR_REVERSE_BYTES}, \
        {class, "numberOfLeadingZeros", NULL, operation, IR_LEADING_ZEROS},                                         \
        {class, "numberOfTrailingZeros", NULL, operation, IR_TRAILING_ZEROS}, {                                     \
        class, "compare", NULL, compare, 0                                                                          \
    }

const Intrinsic number_intrinsics[] = {
    EXACT_MATH(MATH),
    EXACT_MATH("java/lang/StrictMath"),
    BITS("java/lang/Integer"),
    BITS("java/lang/Long"),
    {"java/lang/Float", "floatToRawIntBits", NULL, operation, IR_BIT_CAST},
    {"java/lang/Float", "intBitsToFloat", NULL, operation, IR_BIT_CAST},
    {"java/lang/Double", "doubleToRawLongBits", NULL, operation, IR_BIT_CAST},
    {"java/lang/Double", "longBitsToDouble", NULL, operation, IR_BIT_CAST},
    {MATH, "abs", NULL, operation, IR_ABSOLUTE},
    {MATH, "min", NULL, operation, IR_MINIMUM},
    {MATH, "max", NULL, operation, IR_MAXIMUM},
    {MATH, "fma", NULL, operation, IR_MULTIPLY_ADD},
    {MATH, "multiplyHigh", NULL, operation, IR_MULTIPLY_HIGH},
    {MATH, "multiplyExact", "(JJ)J", multiply_exactly, 0},
    {MATH, "sin", NULL, function, LEAF_SINE},
    {MATH, "cos", NULL, function, LEAF_COSINE},
    {MATH, "tan", NULL, function, LEAF_TANGENT},
    {MATH, "log", NULL, function, LEAF_LOGARITHM},
    {MATH, "log10", NULL, function, LEAF_LOGARITHM_10},
    {MATH, "exp", NULL, function, LEAF_EXPONENTIAL},
    {MATH, "pow", NULL, function, LEAF_POWER},
    {0},
};
