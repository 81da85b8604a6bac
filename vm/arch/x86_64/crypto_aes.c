/* AES. A round takes several cycles but a new one can start in each, so the modes that allow it work on a batch. */
#include "arch/x86_64/crypto.h"
#include "base/macros.h"

#include <immintrin.h>

#define USES_AES __attribute__((target("aes,sse4.1")))
#define FOR_EACH_BLOCK(i, count) _Pragma("GCC unroll 8") for (size_t i = 0; (i) < (count); (i)++)

enum { BATCH_BLOCKS = 8, ROUND_LIMIT = 14 };

/* The keys in the order of their use. */
typedef struct {
    __m128i keys[ROUND_LIMIT + 1];
    size_t round_count;
} Schedule;

USES_AES static inline __m128i key_at(AesKeys keys, size_t place) {
    return _mm_shuffle_epi8(((const __m128i_u *)keys.words)[place],
                            _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3));
}

USES_AES static ALWAYS_INLINE void arrange(Schedule *schedule, AesKeys keys, bool decrypts) {
    schedule->round_count = keys.round_count;
    for (size_t round = 0; round < keys.round_count; round++) schedule->keys[round] = key_at(keys, round + decrypts);
    schedule->keys[keys.round_count] = key_at(keys, decrypts ? 0 : keys.round_count);
}

USES_AES static ALWAYS_INLINE void transform(const Schedule *schedule, bool decrypts, __m128i *blocks, size_t count) {
    FOR_EACH_BLOCK (i, count) blocks[i] ^= schedule->keys[0];
    for (size_t round = 1; round < schedule->round_count; round++) {
        __m128i key = schedule->keys[round];
        FOR_EACH_BLOCK (i, count)
            blocks[i] = decrypts ? _mm_aesdec_si128(blocks[i], key) : _mm_aesenc_si128(blocks[i], key);
    }
    __m128i last = schedule->keys[schedule->round_count];
    FOR_EACH_BLOCK (i, count) {
        blocks[i] = decrypts ? _mm_aesdeclast_si128(blocks[i], last) : _mm_aesenclast_si128(blocks[i], last);
    }
}

/* Modes */

typedef struct {
    const __m128i_u *input;
    __m128i_u *output;
    __m128i state;
} Stream;

USES_AES static ALWAYS_INLINE void substitute(const Schedule *schedule, bool decrypts, Stream *stream, size_t count) {
    __m128i blocks[BATCH_BLOCKS];
    FOR_EACH_BLOCK (i, count) blocks[i] = *stream->input++;
    transform(schedule, decrypts, blocks, count);
    FOR_EACH_BLOCK (i, count) *stream->output++ = blocks[i];
}

USES_AES static ALWAYS_INLINE void substitute_all(AesKeys keys, bool decrypts, Stream stream, size_t count) {
    Schedule schedule;
    arrange(&schedule, keys, decrypts);
    for (; count >= BATCH_BLOCKS; count -= BATCH_BLOCKS) substitute(&schedule, decrypts, &stream, BATCH_BLOCKS);
    for (; count > 0; count--) substitute(&schedule, decrypts, &stream, 1);
}

USES_AES void aes_encrypt(AesKeys keys, uint8_t *state, const uint8_t *input, uint8_t *output, size_t block_count) {
    (void)state;
    substitute_all(keys, false, (Stream){.input = (const __m128i_u *)input, .output = (__m128i_u *)output},
                   block_count);
}

USES_AES void aes_decrypt(AesKeys keys, uint8_t *state, const uint8_t *input, uint8_t *output, size_t block_count) {
    (void)state;
    substitute_all(keys, true, (Stream){.input = (const __m128i_u *)input, .output = (__m128i_u *)output}, block_count);
}

USES_AES void aes_encrypt_chained(AesKeys keys, uint8_t *state, const uint8_t *input, uint8_t *output,
                                  size_t block_count) {
    Schedule schedule;
    arrange(&schedule, keys, false);
    __m128i block = *(__m128i_u *)state;
    for (size_t i = 0; i < block_count; i++) {
        block ^= ((const __m128i_u *)input)[i];
        transform(&schedule, false, &block, 1);
        ((__m128i_u *)output)[i] = block;
    }
    *(__m128i_u *)state = block;
}

USES_AES static ALWAYS_INLINE void unchain(const Schedule *schedule, Stream *stream, size_t count) {
    __m128i blocks[BATCH_BLOCKS];
    FOR_EACH_BLOCK (i, count) blocks[i] = stream->input[i];
    transform(schedule, true, blocks, count);
    FOR_EACH_BLOCK (i, count) {
        __m128i plain = blocks[i] ^ stream->state;
        stream->state = *stream->input++;
        *stream->output++ = plain;
    }
}

USES_AES void aes_decrypt_chained(AesKeys keys, uint8_t *state, const uint8_t *input, uint8_t *output,
                                  size_t block_count) {
    Schedule schedule;
    arrange(&schedule, keys, true);
    Stream stream = {(const __m128i_u *)input, (__m128i_u *)output, *(__m128i_u *)state};
    for (; block_count >= BATCH_BLOCKS; block_count -= BATCH_BLOCKS) unchain(&schedule, &stream, BATCH_BLOCKS);
    for (; block_count > 0; block_count--) unchain(&schedule, &stream, 1);
    *(__m128i_u *)state = stream.state;
}

USES_AES static inline __m128i reverse_bytes(__m128i block) {
    return _mm_shuffle_epi8(block, _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
}

/* The stream's state is the counter, little-endian. In a batch, its low half does not wrap. */
USES_AES static ALWAYS_INLINE void count_off(const Schedule *schedule, Stream *stream, size_t count) {
    __m128i blocks[BATCH_BLOCKS];
    FOR_EACH_BLOCK (i, count) {
        blocks[i] = reverse_bytes(stream->state);
        stream->state = _mm_add_epi64(stream->state, _mm_set_epi64x(0, 1));
    }
    if (UNLIKELY(stream->state[0] == 0)) stream->state = _mm_add_epi64(stream->state, _mm_set_epi64x(1, 0));
    transform(schedule, false, blocks, count);
    FOR_EACH_BLOCK (i, count) *stream->output++ = *stream->input++ ^ blocks[i];
}

USES_AES void aes_apply_counter(AesKeys keys, uint8_t *state, const uint8_t *input, uint8_t *output,
                                size_t block_count) {
    Schedule schedule;
    arrange(&schedule, keys, false);
    Stream stream = {(const __m128i_u *)input, (__m128i_u *)output, reverse_bytes(*(__m128i_u *)state)};
    while (block_count > 0) {
        if (block_count >= BATCH_BLOCKS && (uint64_t)stream.state[0] <= UINT64_MAX - BATCH_BLOCKS) {
            count_off(&schedule, &stream, BATCH_BLOCKS);
            block_count -= BATCH_BLOCKS;
        } else {
            count_off(&schedule, &stream, 1);
            block_count--;
        }
    }
    *(__m128i_u *)state = reverse_bytes(stream.state);
}
