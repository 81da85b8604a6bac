/* Rows of bits. A range runs from `from` up to `end`. */
#pragma once

#include "base/macros.h"

enum { BITMAP_WORD_BITS = 64 };

static inline bool bitmap_test(const uint64_t *bits, size_t index) {
    return bits[index / BITMAP_WORD_BITS] >> index % BITMAP_WORD_BITS & 1;
}

/* Returns the first index whose bit is `value`, or `end`. */
static ALWAYS_INLINE size_t bitmap_find(const uint64_t *bits, size_t from, size_t end, bool value) {
    while (from < end) {
        uint64_t word = bits[from / BITMAP_WORD_BITS];
        word = (value ? word : ~word) >> from % BITMAP_WORD_BITS;
        if (word) return MIN(from + (size_t)__builtin_ctzll(word), end);
        from = (from | (BITMAP_WORD_BITS - 1)) + 1;
    }
    return end;
}

/* Returns the index after the last set bit, or `from`. No bit just outside the range may be set. */
static inline size_t bitmap_find_end(const uint64_t *bits, size_t from, size_t end) {
    for (size_t i = (end + BITMAP_WORD_BITS - 1) / BITMAP_WORD_BITS; i > from / BITMAP_WORD_BITS; i--) {
        if (bits[i - 1]) return i * BITMAP_WORD_BITS - (size_t)__builtin_clzll(bits[i - 1]);
    }
    return from;
}

/* The range is not empty. */
static ALWAYS_INLINE void bitmap_fill(uint64_t *bits, size_t from, size_t end, bool value) {
    uint64_t *word = &bits[from / BITMAP_WORD_BITS];
    uint64_t mask = UINT64_MAX << from % BITMAP_WORD_BITS;
    for (const uint64_t *last = &bits[(end - 1) / BITMAP_WORD_BITS]; word < last; word++) {
        *word = value ? *word | mask : *word & ~mask;
        mask = UINT64_MAX;
    }
    mask &= UINT64_MAX >> (BITMAP_WORD_BITS - 1 - (end - 1) % BITMAP_WORD_BITS);
    *word = value ? *word | mask : *word & ~mask;
}
