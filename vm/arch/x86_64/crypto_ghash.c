/* GHASH. With its blocks' bytes reversed and its key multiplied by x it is POLYVAL, whose product needs no reflecting
 * of bits (RFC 8452). Blocks are taken in batches, each times its own power of the key, and reduced together. */
#include "arch/x86_64/crypto.h"

#include <immintrin.h>

#define USES_CARRYLESS_MULTIPLY __attribute__((target("pclmul,sse4.1")))
/* The terms x^127, x^126 and x^121 of the polynomial, which also has x^128 and 1. */
#define POLYNOMIAL_HIGH UINT64_C(0xc200000000000000)

enum { BATCH_BLOCKS = 8, SWAPPED_HALVES = 0x4e };

typedef struct {
    __m128i low, middle, high;
} Product;

USES_CARRYLESS_MULTIPLY static inline void add_product(Product *sum, __m128i a, __m128i b) {
    sum->low ^= _mm_clmulepi64_si128(a, b, 0x00);
    sum->middle ^= _mm_clmulepi64_si128(a, b, 0x01) ^ _mm_clmulepi64_si128(a, b, 0x10);
    sum->high ^= _mm_clmulepi64_si128(a, b, 0x11);
}

USES_CARRYLESS_MULTIPLY static inline __m128i divide_by_x_64(__m128i value) {
    return _mm_shuffle_epi32(value, SWAPPED_HALVES) ^
           _mm_clmulepi64_si128(value, _mm_set_epi64x(0, (int64_t)POLYNOMIAL_HIGH), 0x00);
}

/* Divides by x^128, modulo the polynomial. */
USES_CARRYLESS_MULTIPLY static inline __m128i reduce(Product product) {
    return divide_by_x_64(divide_by_x_64(product.low) ^ product.middle) ^ product.high;
}

USES_CARRYLESS_MULTIPLY static inline __m128i multiply(__m128i a, __m128i b) {
    Product product = {0};
    add_product(&product, a, b);
    return reduce(product);
}

static __m128i times_x(const uint64_t *halves) {
    uint64_t overflow = -(halves[0] >> 63);
    return _mm_set_epi64x((int64_t)((halves[0] << 1 | halves[1] >> 63) ^ (overflow & POLYNOMIAL_HIGH)),
                          (int64_t)(halves[1] << 1 ^ (overflow & 1)));
}

USES_CARRYLESS_MULTIPLY void ghash_update(uint64_t *state, const uint64_t *key, const uint8_t *blocks, size_t count) {
    const __m128i reversed = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const __m128i_u *next = (const __m128i_u *)blocks;
    __m128i hash = _mm_set_epi64x((int64_t)state[0], (int64_t)state[1]), powers[BATCH_BLOCKS];
    powers[0] = times_x(key);
    for (size_t i = 1; i < BATCH_BLOCKS && count >= BATCH_BLOCKS; i++)
        powers[i] = multiply(powers[i / 2], powers[(i - 1) / 2]);
    for (; count >= BATCH_BLOCKS; count -= BATCH_BLOCKS, next += BATCH_BLOCKS) {
        Product sum = {0};
#pragma GCC unroll 8
        for (size_t i = 1; i < BATCH_BLOCKS; i++) {
            add_product(&sum, _mm_shuffle_epi8(next[i], reversed), powers[BATCH_BLOCKS - 1 - i]);
        }
        add_product(&sum, hash ^ _mm_shuffle_epi8(next[0], reversed), powers[BATCH_BLOCKS - 1]);
        hash = reduce(sum);
    }
    for (; count > 0; count--) hash = multiply(hash ^ _mm_shuffle_epi8(*next++, reversed), powers[0]);
    state[0] = (uint64_t)hash[1];
    state[1] = (uint64_t)hash[0];
}
