/* Digests and ciphers by the CPU's own instructions. The caller has found the named feature in cpu_features(). */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* CPU_HAS_SHA (crypto_sha.c). The state's 32-bit words are in the standard's order. */

enum { SHA_BLOCK_BYTES = 64 };

void sha1_compress(void *words_of_state, const uint8_t *blocks, size_t count);
void sha256_compress(void *words_of_state, const uint8_t *blocks, size_t count);

/* CPU_HAS_AES (crypto_aes.c). An output starts no later than an input that it overlaps. */

enum { AES_BLOCK_BYTES = 16 };

/* Four words for each round and four more, each with its first byte highest. Those for decrypting are of the equivalent
 * inverse cipher, with the last round's first. */
typedef struct {
    const uint32_t *words;
    size_t round_count;
} AesKeys;

/* `state` is a block, which is moved on: the previous ciphertext, or a big-endian counter. The first two have none. */
typedef void AesMode(AesKeys keys, uint8_t *state, const uint8_t *input, uint8_t *output, size_t block_count);
AesMode aes_encrypt, aes_decrypt, aes_encrypt_chained, aes_decrypt_chained, aes_apply_counter;

/* CPU_HAS_CARRYLESS_MULTIPLY (crypto_ghash.c). The state and the key are two big-endian halves, the first half first.
 */
void ghash_update(uint64_t *state, const uint64_t *key, const uint8_t *blocks, size_t count);
