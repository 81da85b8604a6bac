#include "arch/x86_64/checksums.h"

#include "arch/x86_64/features.h"
#include "base/macros.h"

#include <immintrin.h>
#include <string.h>
#include <zlib.h>

/* Cyclic checks. A lane of 16 bytes is multiplied by a power of x modulo the polynomial, which carries it forward to
 * the lane that it is added to. One lane is left at the end, and has the same remainder as all that went into it. */

enum { LANE_BYTES = 16, LANE_COUNT = 8, ROUND_BYTES = LANE_BYTES * LANE_COUNT };

/* For a distance of D bits: x^(D+32) and x^(D-32) modulo the polynomial, reflected and doubled. */
typedef struct {
    __m128i over_round, over_lane;
} FoldingFactors;

static const FoldingFactors crc32_factors = {{0x1e88ef372, 0x14a7fe880}, {0x1751997d0, 0xccaa009e}};
static const FoldingFactors crc32c_factors = {{0x6992cea2, 0xd3b6092}, {0xf20c0dfe, 0x14cd00bd6}};

static bool is_worth_folding(size_t size_bytes) {
    return size_bytes >= ROUND_BYTES && cpu_features() & CPU_HAS_CARRYLESS_MULTIPLY;
}

__attribute__((target("pclmul"))) static inline __m128i carry(__m128i lane, __m128i factors) {
    return _mm_clmulepi64_si128(lane, factors, 0x00) ^ _mm_clmulepi64_si128(lane, factors, 0x11);
}

/* Takes all the whole lanes. */
__attribute__((target("pclmul"))) static __m128i fold(const FoldingFactors *factors, uint32_t remainder,
                                                      const uint8_t *bytes, size_t size_bytes) {
    const __m128i_u *next = (const __m128i_u *)bytes, *end = next + size_bytes / LANE_BYTES;
    __m128i lanes[LANE_COUNT];
#pragma GCC unroll 8
    for (size_t i = 0; i < LANE_COUNT; i++) lanes[i] = *next++;
    lanes[0] ^= _mm_cvtsi32_si128((int32_t)remainder);
    while (end - next >= LANE_COUNT) {
#pragma GCC unroll 8
        for (size_t i = 0; i < LANE_COUNT; i++) lanes[i] = carry(lanes[i], factors->over_round) ^ *next++;
    }
    __m128i last = lanes[0];
#pragma GCC unroll 8
    for (size_t i = 1; i < LANE_COUNT; i++) last = carry(last, factors->over_lane) ^ lanes[i];
    while (next < end) last = carry(last, factors->over_lane) ^ *next++;
    return last;
}

uint32_t checksum_crc32(uint32_t checksum, const uint8_t *bytes, size_t size_bytes) {
    size_t done = 0;
    if (is_worth_folding(size_bytes)) {
        __m128i last = fold(&crc32_factors, ~checksum, bytes, size_bytes);
        checksum = (uint32_t)crc32_z(UINT32_MAX, (const uint8_t *)&last, sizeof last);
        done = align_down(size_bytes, LANE_BYTES);
    }
    return (uint32_t)crc32_z(checksum, bytes + done, size_bytes - done);
}

/* The instruction is part of x86-64-v2. */
__attribute__((target("sse4.2"))) static uint32_t crc32c_by_words(uint32_t remainder, const uint8_t *bytes,
                                                                  size_t size_bytes) {
    size_t done = 0;
    for (uint64_t word; size_bytes - done >= sizeof word; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        remainder = (uint32_t)_mm_crc32_u64(remainder, word);
    }
    for (; done < size_bytes; done++) remainder = _mm_crc32_u8(remainder, bytes[done]);
    return remainder;
}

uint32_t checksum_crc32c(uint32_t remainder, const uint8_t *bytes, size_t size_bytes) {
    size_t done = 0;
    if (is_worth_folding(size_bytes)) {
        __m128i last = fold(&crc32c_factors, remainder, bytes, size_bytes);
        remainder = crc32c_by_words(0, (const uint8_t *)&last, sizeof last);
        done = align_down(size_bytes, LANE_BYTES);
    }
    return crc32c_by_words(remainder, bytes + done, size_bytes - done);
}

/* Adler-32 */

enum { ADLER_MODULUS = 65521, VECTOR_BYTES = 32, ADLER_RUN_BYTES = 173 * VECTOR_BYTES /* no sum overflows in this */ };

__attribute__((target("avx2"))) static uint32_t sum_of_parts(__m256i parts) {
    uint32_t sum = 0;
    for (size_t i = 0; i < sizeof parts / sizeof sum; i++) sum += ((__v8su)parts)[i];
    return sum;
}

/* A byte adds itself to the second sum once for each byte from it to the end: so many within its own vector, and 32
 * for each later vector. */
__attribute__((target("avx2"))) static uint32_t adler32_of_run(uint32_t checksum, const uint8_t *bytes,
                                                               size_t size_bytes) {
    const __m256i weights = _mm256_set_epi8(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                            22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32);
    __m256i zero = _mm256_setzero_si256(), plain = zero, earlier = zero, weighted = zero;
    for (size_t done = 0; done < size_bytes; done += VECTOR_BYTES) {
        __m256i vector = *(const __m256i_u *)(bytes + done);
        earlier = _mm256_add_epi32(earlier, plain);
        plain = _mm256_add_epi32(plain, _mm256_sad_epu8(vector, zero));
        weighted =
            _mm256_add_epi32(weighted, _mm256_madd_epi16(_mm256_maddubs_epi16(vector, weights), _mm256_set1_epi16(1)));
    }
    uint64_t first = checksum & UINT16_MAX, second = (checksum >> 16) + first * size_bytes;
    second += (uint64_t)sum_of_parts(earlier) * VECTOR_BYTES + sum_of_parts(weighted);
    first += sum_of_parts(plain);
    return (uint32_t)(second % ADLER_MODULUS << 16 | first % ADLER_MODULUS);
}

uint32_t checksum_adler32(uint32_t checksum, const uint8_t *bytes, size_t size_bytes) {
    size_t done = 0;
    while (size_bytes - done >= VECTOR_BYTES && cpu_features() & CPU_HAS_AVX2) {
        size_t run_bytes = MIN(align_down(size_bytes - done, VECTOR_BYTES), ADLER_RUN_BYTES);
        checksum = adler32_of_run(checksum, bytes + done, run_bytes);
        done += run_bytes;
    }
    return (uint32_t)adler32_z(checksum, bytes + done, size_bytes - done);
}
