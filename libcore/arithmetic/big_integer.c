/* BigInteger's inner loops. Its magnitudes are ints, the highest first, so products are worked out on copies in limbs.
 */
#include "base/memory.h"
#include "libcore/arithmetic/limbs.h"
#include "libcore/arithmetic/ranges.h"

enum {
    /* More steps than this would keep the collector waiting for milliseconds, so they are left to the bytecode. */
    STEP_LIMIT = 1 << 22,
    MONTGOMERY_LIMIT_INTS = 512, /* BigInteger has no larger modulus done here */
    STACK_LIMBS = 3 * MONTGOMERY_LIMIT_INTS / 2 + MONTGOMERY_LIMIT_INTS,
    INT_BITS = 32,
};

static uint32_t *ints_at(const uint32_t *arguments, size_t word) {
    return ARRAY_ELEMENTS(uint32_t, ref_decode_nonnull(arguments[word]));
}

static bool has_ints(const uint32_t *arguments, size_t word, int64_t count) {
    return count > 0 && array_has_range(argument_object(arguments, word), 0, count);
}

static Limb swap_halves(Limb limb) {
    return limb << INT_BITS | limb >> INT_BITS;
}

static Limb load_pair(const uint32_t *ints) {
    Limb limb;
    memcpy(&limb, ints, sizeof limb);
    return swap_halves(limb);
}

static void store_pair(uint32_t *ints, Limb limb) {
    limb = swap_halves(limb);
    memcpy(ints, &limb, sizeof limb);
}

/* Returns the end of the limbs. */
static Limb *to_limbs(const uint32_t *ints, size_t count, Limb *limbs) {
    for (; count >= 2; count -= 2) *limbs++ = load_pair(ints + count - 2);
    if (count) *limbs++ = ints[0];
    return limbs;
}

static void from_limbs(const Limb *limbs, uint32_t *ints, size_t count) {
    for (; count >= 2; count -= 2) store_pair(ints + count - 2, *limbs++);
    if (count) ints[0] = (uint32_t)*limbs;
}

/* Products. The destination may be one of the factors. */

static void multiply_ints(const uint32_t *x, size_t x_count, const uint32_t *y, size_t y_count, uint32_t *product) {
    Limb on_stack[STACK_LIMBS];
    size_t limb_count = x_count + y_count + 2;
    Limb *x_limbs = limb_count > STACK_LIMBS ? memory_allocate(limb_count, sizeof(Limb)) : on_stack;
    Limb *y_limbs = to_limbs(x, x_count, x_limbs), *result = to_limbs(y, y_count, y_limbs);
    if (x == y && x_count == y_count) {
        limbs_square(x_limbs, (size_t)(y_limbs - x_limbs), result);
    } else {
        limbs_multiply(x_limbs, (size_t)(y_limbs - x_limbs), y_limbs, (size_t)(result - y_limbs), result);
    }
    from_limbs(result, product, x_count + y_count);
    if (x_limbs != on_stack) free(x_limbs);
}

/* (x, its length, y, its length, an array for the product or null) */
NATIVE(multiply) {
    int64_t x_count = argument_int(arguments, 1), y_count = argument_int(arguments, 3);
    if (!has_ints(arguments, 0, x_count) || !has_ints(arguments, 2, y_count) || x_count * y_count > STEP_LIMIT) {
        return native_run_bytecode(self);
    }
    Object *product = has_ints(arguments, 4, x_count + y_count)
                          ? argument_object(arguments, 4)
                          : array_new(self, object_class(argument_object(arguments, 0)), (int32_t)(x_count + y_count));
    if (!product) return NO_VALUE;
    multiply_ints(ints_at(arguments, 0), (size_t)x_count, ints_at(arguments, 2), (size_t)y_count,
                  ARRAY_ELEMENTS(uint32_t, product));
    return value_object(product);
}

/* (x, its length, the product, its length) */
NATIVE(square) {
    int64_t count = argument_int(arguments, 1);
    if (!has_ints(arguments, 0, count) || argument_int(arguments, 3) != 2 * count ||
        !has_ints(arguments, 2, 2 * count) || count * count > STEP_LIMIT) {
        return native_run_bytecode(self);
    }
    multiply_ints(ints_at(arguments, 0), (size_t)count, ints_at(arguments, 0), (size_t)count, ints_at(arguments, 2));
    return value_object(argument_object(arguments, 2));
}

/* (x, [y,] the modulus, their length, the inverse, the product). `last` is the word of the last factor. */
static Value multiply_modulo(Thread *self, const uint32_t *arguments, size_t last) {
    size_t modulus = last + 1, product = last + 5;
    int32_t length = argument_int(arguments, last + 2);
    if (length % 2 || length > MONTGOMERY_LIMIT_INTS || !has_ints(arguments, 0, length) ||
        !has_ints(arguments, last, length) || !has_ints(arguments, modulus, length) ||
        !has_ints(arguments, product, length)) {
        return native_run_bytecode(self);
    }
    size_t count = (size_t)length / 2;
    Limb limbs[STACK_LIMBS];
    Limb *x = to_limbs(ints_at(arguments, modulus), (size_t)length, limbs), *y = x + count, *result = y + count;
    to_limbs(ints_at(arguments, 0), (size_t)length, x);
    if (last == 0) {
        limbs_square(x, count, result);
    } else {
        to_limbs(ints_at(arguments, last), (size_t)length, y);
        limbs_multiply(x, count, y, count, result);
    }
    limbs_reduce(result, limbs, count, (Limb)argument_long(arguments, last + 3));
    from_limbs(result + count, ints_at(arguments, product), (size_t)length);
    return value_object(argument_object(arguments, product));
}

NATIVE(montgomery_multiply) {
    return multiply_modulo(self, arguments, 1);
}

NATIVE(montgomery_square) {
    return multiply_modulo(self, arguments, 0);
}

/* (sum, x, how many ints of the sum lie lower, x's length, a factor). Adds the product, and returns the carry. */
NATIVE(multiply_and_add) {
    const Object *whole = argument_object(arguments, 0);
    int64_t lower = argument_int(arguments, 2), count = argument_int(arguments, 3);
    if (!has_ints(arguments, 1, count) || !array_has_range(whole, lower, count) || count > STEP_LIMIT ||
        arguments[0] == arguments[1]) {
        return native_run_bytecode(self);
    }
    uint32_t *sum = ints_at(arguments, 0) + (array_length(whole) - lower - count);
    const uint32_t *x = ints_at(arguments, 1);
    Limb factor = arguments[4], carry = 0;
    for (; count >= 2; count -= 2) {
        unsigned __int128 total =
            (unsigned __int128)load_pair(x + count - 2) * factor + load_pair(sum + count - 2) + carry;
        store_pair(sum + count - 2, (Limb)total);
        carry = (Limb)(total >> 2 * INT_BITS);
    }
    if (count) {
        carry += x[0] * factor + sum[0];
        sum[0] = (uint32_t)carry;
        carry >>= INT_BITS;
    }
    return value_int((int32_t)carry);
}

/* Shifts. Each takes (target, source, the target's first index, bits, count), and makes an int from each two neighbours
 * in the source. In place, the first goes forwards to index 0 and the second backwards to index 1. */

typedef uint32_t __attribute__((vector_size(16), aligned(4))) FourInts;

static bool can_shift(const uint32_t *arguments, int32_t index_in_place) {
    int64_t index = argument_int(arguments, 2), bits = argument_int(arguments, 3), count = argument_int(arguments, 4);
    return bits > 0 && bits < INT_BITS && count >= 0 && count <= STEP_LIMIT && has_ints(arguments, 1, count + 1) &&
           array_has_range(argument_object(arguments, 0), index, count) &&
           (arguments[0] != arguments[1] || index == index_in_place);
}

NATIVE(shift_left) {
    if (!can_shift(arguments, 0)) return native_run_bytecode(self);
    uint32_t *target = ints_at(arguments, 0) + arguments[2], bits = arguments[3], count = arguments[4], i = 0;
    const uint32_t *source = ints_at(arguments, 1);
    for (; i + 4 <= count; i += 4) {
        *(FourInts *)(target + i) =
            *(const FourInts *)(source + i) << bits | *(const FourInts *)(source + i + 1) >> (INT_BITS - bits);
    }
    for (; i < count; i++) target[i] = source[i] << bits | source[i + 1] >> (INT_BITS - bits);
    return NO_VALUE;
}

NATIVE(shift_right) {
    if (!can_shift(arguments, 1) || arguments[2] > 1) return native_run_bytecode(self);
    uint32_t *target = ints_at(arguments, 0) + arguments[2], bits = arguments[3], i = arguments[4];
    const uint32_t *source = ints_at(arguments, 1);
    for (; i >= 4; i -= 4) {
        *(FourInts *)(target + i - 4) =
            *(const FourInts *)(source + i - 3) >> bits | *(const FourInts *)(source + i - 4) << (INT_BITS - bits);
    }
    for (; i > 0; i--) target[i - 1] = source[i] >> bits | source[i - 1] << (INT_BITS - bits);
    return NO_VALUE;
}

NATIVE_METHODS(rows) = {
    {"java/math/BigInteger", "implMultiplyToLen", NULL, multiply},
    {"java/math/BigInteger", "implSquareToLen", NULL, square},
    {"java/math/BigInteger", "implMontgomeryMultiply", NULL, montgomery_multiply},
    {"java/math/BigInteger", "implMontgomerySquare", NULL, montgomery_square},
    {"java/math/BigInteger", "implMulAdd", NULL, multiply_and_add},
    {"java/math/BigInteger", "shiftLeftImplWorker", NULL, shift_left},
    {"java/math/BigInteger", "shiftRightImplWorker", NULL, shift_right},
};
