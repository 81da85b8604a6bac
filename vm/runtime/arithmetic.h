/* Java's arithmetic where it is not C's. Signed overflow wraps, by -fwrapv. */
#pragma once

#include "base/macros.h"

/* The divisor is not 0. Dividing the least value by -1 would trap. */
#define DIVIDE(a, b) ((b) == -1 ? -(a) : (a) / (b))
#define REMAINDER(a, b) ((b) == -1 ? 0 : (a) % (b))

/* `if_unordered` is the answer when either is NaN. */
#define COMPARE(a, b, if_unordered) (__builtin_isunordered(a, b) ? (if_unordered) : ((a) > (b)) - ((a) < (b)))

static inline int32_t int_from_floating(double value) {
    if (LIKELY(value > INT32_MIN && value < INT32_MAX)) return (int32_t)value;
    if (__builtin_isnan(value)) return 0;
    return value < 0 ? INT32_MIN : INT32_MAX;
}

static inline int64_t long_from_floating(double value) {
    if (LIKELY(value > -0x1p63 && value < 0x1p63)) return (int64_t)value;
    if (__builtin_isnan(value)) return 0;
    return value < 0 ? INT64_MIN : INT64_MAX;
}

double double_remainder(double dividend, double divisor);
