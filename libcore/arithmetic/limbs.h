/* Products of natural numbers that are arrays of 64-bit limbs, the lowest first. No count is 0, and no result overlaps
 * an operand. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef uint64_t Limb;

/* The product has as many limbs as both factors together. */
void limbs_multiply(const Limb *x, size_t x_count, const Limb *y, size_t y_count, Limb *product);
void limbs_square(const Limb *x, size_t count, Limb *product);
/* Montgomery's reduction: divides the 2 * `count` limbs of `number` by 2^(64 * count), modulo an odd `modulus` of
 * `count` limbs. The result replaces the upper half, and is below the modulus if that half was. `inverse` times the
 * modulus is -1, modulo 2^64. */
void limbs_reduce(Limb *number, const Limb *modulus, size_t count, Limb inverse);
