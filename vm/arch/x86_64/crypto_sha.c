/* SHA-1 and SHA-256, four rounds to a step. `schedule` holds the last sixteen words of the message schedule. */
#include "arch/x86_64/crypto.h"

#include <immintrin.h>

#define USES_SHA __attribute__((target("sha,sse4.1")))

enum { REVERSED_WORDS = 0x1b };

/* The instruction takes the kind of its rounds as an immediate. */
USES_SHA static inline __m128i sha1_rounds(__m128i abcd, __m128i words, size_t step) {
    switch (step / 5) {
    case 0: return _mm_sha1rnds4_epu32(abcd, words, 0);
    case 1: return _mm_sha1rnds4_epu32(abcd, words, 1);
    case 2: return _mm_sha1rnds4_epu32(abcd, words, 2);
    default: return _mm_sha1rnds4_epu32(abcd, words, 3);
    }
}

USES_SHA void sha1_compress(void *words_of_state, const uint8_t *blocks, size_t count) {
    uint32_t *state = words_of_state;
    const __m128i reversed = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m128i abcd = _mm_shuffle_epi32(*(__m128i_u *)state, REVERSED_WORDS),
            e = _mm_set_epi32((int32_t)state[4], 0, 0, 0);
    for (const __m128i_u *next = (const __m128i_u *)blocks; count > 0; count--) {
        __m128i schedule[4], start = abcd, earlier = abcd;
#pragma GCC unroll 20
        for (size_t step = 0; step < 20; step++) {
            __m128i *words = &schedule[step % 4];
            if (step < 4) {
                *words = _mm_shuffle_epi8(*next++, reversed);
            } else {
                __m128i partial = _mm_sha1msg1_epu32(*words, schedule[(step + 1) % 4]) ^ schedule[(step + 2) % 4];
                *words = _mm_sha1msg2_epu32(partial, schedule[(step + 3) % 4]);
            }
            __m128i with_e = step ? _mm_sha1nexte_epu32(earlier, *words) : _mm_add_epi32(e, *words);
            earlier = abcd;
            abcd = sha1_rounds(abcd, with_e, step);
        }
        e = _mm_sha1nexte_epu32(earlier, e);
        abcd = _mm_add_epi32(abcd, start);
    }
    *(__m128i_u *)state = _mm_shuffle_epi32(abcd, REVERSED_WORDS);
    state[4] = (uint32_t)_mm_extract_epi32(e, 3);
}

/* The first 32 bits of the fractions of the cube roots of the first 64 primes. */
static const _Alignas(__m128i) uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

USES_SHA void sha256_compress(void *words_of_state, const uint8_t *blocks, size_t count) {
    uint32_t *state = words_of_state;
    const __m128i swapped = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
    __m128i abcd = _mm_shuffle_epi32(*(__m128i_u *)state, REVERSED_WORDS);
    __m128i efgh = _mm_shuffle_epi32(*(__m128i_u *)(state + 4), REVERSED_WORDS);
    __m128i abef = _mm_unpackhi_epi64(efgh, abcd), cdgh = _mm_unpacklo_epi64(efgh, abcd);
    for (const __m128i_u *next = (const __m128i_u *)blocks; count > 0; count--) {
        __m128i schedule[4], start_abef = abef, start_cdgh = cdgh;
#pragma GCC unroll 16
        for (size_t step = 0; step < 16; step++) {
            __m128i *words = &schedule[step % 4];
            if (step < 4) {
                *words = _mm_shuffle_epi8(*next++, swapped);
            } else {
                __m128i latest = schedule[(step + 3) % 4];
                __m128i partial = _mm_add_epi32(_mm_sha256msg1_epu32(*words, schedule[(step + 1) % 4]),
                                                _mm_alignr_epi8(latest, schedule[(step + 2) % 4], 4));
                *words = _mm_sha256msg2_epu32(partial, latest);
            }
            __m128i sums = _mm_add_epi32(*words, ((const __m128i *)round_constants)[step]);
            cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums);
            abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(sums, sums));
        }
        abef = _mm_add_epi32(abef, start_abef);
        cdgh = _mm_add_epi32(cdgh, start_cdgh);
    }
    *(__m128i_u *)state = _mm_shuffle_epi32(_mm_unpackhi_epi64(cdgh, abef), REVERSED_WORDS);
    *(__m128i_u *)(state + 4) = _mm_shuffle_epi32(_mm_unpacklo_epi64(cdgh, abef), REVERSED_WORDS);
}
