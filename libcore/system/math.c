/* The arithmetic that HotSpot does natively even when it interprets. StrictMath's inexact functions stay libjava's. */
#include "runtime/kernels.h"
#include "runtime/natives.h"

#include <math.h>

NATIVE(same_word) {
    return value_int(argument_int(arguments, 0));
}

NATIVE(same_words) {
    return argument_wide(arguments, 0);
}

#define UNARY(function)                                               \
    NATIVE(math_##function) {                                         \
        return value_double(function(argument_double(arguments, 0))); \
    }
UNARY(sqrt)
UNARY(kernel_sine)
UNARY(kernel_cosine)
UNARY(kernel_tangent)
UNARY(log)
UNARY(kernel_logarithm_10)
UNARY(exp)
UNARY(fabs)
UNARY(floor)
UNARY(ceil)
UNARY(rint)

NATIVE(math_pow) {
    return value_double(kernel_power(argument_double(arguments, 0), argument_double(arguments, 2)));
}

NATIVE(math_fma) {
    return value_double(
        fma(argument_double(arguments, 0), argument_double(arguments, 2), argument_double(arguments, 4)));
}

NATIVE(math_fmaf) {
    return value_float(fmaf(argument_float(arguments, 0), argument_float(arguments, 1), argument_float(arguments, 2)));
}

NATIVE_METHODS(math_natives) = {
    {"java/lang/Float", "floatToRawIntBits", NULL, same_word},
    {"java/lang/Float", "intBitsToFloat", NULL, same_word},
    {"java/lang/Double", "doubleToRawLongBits", NULL, same_words},
    {"java/lang/Double", "longBitsToDouble", NULL, same_words},
    {"java/lang/Math", "sqrt", NULL, math_sqrt},
    {"java/lang/Math", "sin", NULL, math_kernel_sine},
    {"java/lang/Math", "cos", NULL, math_kernel_cosine},
    {"java/lang/Math", "tan", NULL, math_kernel_tangent},
    {"java/lang/Math", "log", NULL, math_log},
    {"java/lang/Math", "log10", NULL, math_kernel_logarithm_10},
    {"java/lang/Math", "exp", NULL, math_exp},
    {"java/lang/Math", "pow", NULL, math_pow},
    {"java/lang/Math", "abs", "(D)D", math_fabs},
    {"java/lang/Math", "floor", NULL, math_floor},
    {"java/lang/Math", "ceil", NULL, math_ceil},
    {"java/lang/Math", "rint", NULL, math_rint},
    {"java/lang/Math", "fma", "(DDD)D", math_fma},
    {"java/lang/Math", "fma", "(FFF)F", math_fmaf},
    {"java/lang/StrictMath", "sqrt", NULL, math_sqrt},
    {"java/lang/StrictMath", "floor", NULL, math_floor},
    {"java/lang/StrictMath", "ceil", NULL, math_ceil},
    {"java/lang/StrictMath", "rint", NULL, math_rint},
};
