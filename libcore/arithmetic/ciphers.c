/* AES, by the block and in the modes ECB, CBC, CTR and GCM. */
#include "arch/x86_64/crypto.h"
#include "arch/x86_64/features.h"
#include "libcore/arithmetic/ranges.h"

static bool is_usable_aes(const Object *cipher) {
    return object_class(cipher) == known_class(CLASS_AES) && cpu_features() & CPU_HAS_AES &&
           object_get_object(cipher, FIELD_AES_ROUND_KEYS);
}

static AesKeys keys_of(const Object *cipher) {
    const Object *words = object_get_object(cipher, FIELD_AES_ROUND_KEYS);
    return (AesKeys){ARRAY_ELEMENTS(uint32_t, words), (size_t)array_length(words) / 4 - 1};
}

/* (cipher, input, start, output, start) */
static Value transform_block(Thread *self, const uint32_t *arguments, AesMode *transform) {
    const Object *cipher = ref_decode_nonnull(arguments[0]);
    if (!is_usable_aes(cipher) || !argument_has_range(arguments, 1, AES_BLOCK_BYTES) ||
        !argument_has_range(arguments, 3, AES_BLOCK_BYTES)) {
        return native_run_bytecode(self);
    }
    transform(keys_of(cipher), NULL, argument_bytes(arguments, 1), argument_bytes(arguments, 3), 1);
    return NO_VALUE;
}

NATIVE(encrypt_block) {
    return transform_block(self, arguments, aes_encrypt);
}

NATIVE(decrypt_block) {
    return transform_block(self, arguments, aes_decrypt);
}

/* Modes. Each takes (mode, input, start, length, output, start), and returns the length. */

enum { MODE = 0, INPUT = 1, LENGTH = 3, OUTPUT = 4 };

static const KnownField NO_STATE = KNOWN_FIELD_COUNT;

static Object *mode_field(const uint32_t *arguments, KnownField field) {
    return object_get_object(ref_decode_nonnull(arguments[MODE]), field);
}

/* How far the output starts after the input, if they overlap at all; or else -`length`. */
static int64_t output_lead(const uint32_t *arguments) {
    int64_t length = argument_int(arguments, LENGTH);
    int64_t lead = (int64_t)argument_int(arguments, OUTPUT + 1) - argument_int(arguments, INPUT + 1);
    return arguments[INPUT] == arguments[OUTPUT] && lead > -length && lead < length ? lead : -length;
}

static bool can_run_mode(const uint32_t *arguments) {
    int32_t length = argument_int(arguments, LENGTH);
    return is_usable_aes(mode_field(arguments, FIELD_CIPHER_MODE_CIPHER)) &&
           argument_has_range(arguments, INPUT, length) && argument_has_range(arguments, OUTPUT, length) &&
           output_lead(arguments) <= 0;
}

/* From `done` on, for as long as there are whole blocks. Returns how far that is. */
static size_t run_mode(Thread *self, const uint32_t *arguments, AesMode *mode, KnownField state, size_t done) {
    for (size_t left; (left = align_down(arguments[LENGTH] - done, AES_BLOCK_BYTES)) > 0;) {
        size_t size_bytes = MIN(left, SLICE_BYTES);
        mode(keys_of(mode_field(arguments, FIELD_CIPHER_MODE_CIPHER)),
             state == NO_STATE ? NULL : ARRAY_ELEMENTS(uint8_t, mode_field(arguments, state)),
             argument_bytes(arguments, INPUT) + done, argument_bytes(arguments, OUTPUT) + done,
             size_bytes / AES_BLOCK_BYTES);
        done += size_bytes;
        thread_poll(self);
    }
    return done;
}

static Value run_whole_blocks(Thread *self, const uint32_t *arguments, AesMode *mode, KnownField state) {
    if (!can_run_mode(arguments) || arguments[LENGTH] % AES_BLOCK_BYTES) return native_run_bytecode(self);
    return value_int((int32_t)run_mode(self, arguments, mode, state, 0));
}

NATIVE(encrypt_each) {
    return run_whole_blocks(self, arguments, aes_encrypt, NO_STATE);
}

NATIVE(decrypt_each) {
    return run_whole_blocks(self, arguments, aes_decrypt, NO_STATE);
}

NATIVE(encrypt_chained) {
    return run_whole_blocks(self, arguments, aes_encrypt_chained, FIELD_CHAINING_MODE_PREVIOUS);
}

/* The bytecode reads a block of ciphertext again after it has written the plaintext. */
NATIVE(decrypt_chained) {
    if (output_lead(arguments) > -MIN(argument_int(arguments, LENGTH), AES_BLOCK_BYTES))
        return native_run_bytecode(self);
    return run_whole_blocks(self, arguments, aes_decrypt_chained, FIELD_CHAINING_MODE_PREVIOUS);
}

/* Uses what is left of the last counter's pad, from `done` on. Returns how far that reaches. */
static size_t use_pad(const uint32_t *arguments, size_t done) {
    uint32_t *used_bytes = &OBJECT_FIELD(uint32_t, ref_decode_nonnull(arguments[MODE]), FIELD_COUNTER_MODE_USED_BYTES);
    const uint8_t *pad = ARRAY_ELEMENTS(uint8_t, mode_field(arguments, FIELD_COUNTER_MODE_PAD));
    const uint8_t *input = argument_bytes(arguments, INPUT);
    uint8_t *output = argument_bytes(arguments, OUTPUT);
    uint32_t used = *used_bytes;
    for (; used < AES_BLOCK_BYTES && done < arguments[LENGTH]; done++) output[done] = input[done] ^ pad[used++];
    *used_bytes = used;
    return done;
}

NATIVE(apply_counter) {
    if (!can_run_mode(arguments)) return native_run_bytecode(self);
    size_t done = run_mode(self, arguments, aes_apply_counter, FIELD_COUNTER_MODE_COUNTER, use_pad(arguments, 0));
    if (done < arguments[LENGTH]) {
        static const uint8_t zeros[AES_BLOCK_BYTES];
        aes_apply_counter(keys_of(mode_field(arguments, FIELD_CIPHER_MODE_CIPHER)),
                          ARRAY_ELEMENTS(uint8_t, mode_field(arguments, FIELD_COUNTER_MODE_COUNTER)), zeros,
                          ARRAY_ELEMENTS(uint8_t, mode_field(arguments, FIELD_COUNTER_MODE_PAD)), 1);
        OBJECT_FIELD(uint32_t, ref_decode_nonnull(arguments[MODE]), FIELD_COUNTER_MODE_USED_BYTES) = 0;
        use_pad(arguments, done);
    }
    return value_int(argument_int(arguments, LENGTH));
}

/* (array, start, number of blocks, state, key) */
NATIVE(hash_blocks) {
    int64_t size_bytes = (int64_t)argument_int(arguments, 2) * AES_BLOCK_BYTES;
    if (!(cpu_features() & CPU_HAS_CARRYLESS_MULTIPLY) || !argument_has_range(arguments, 0, size_bytes) ||
        !array_has_range(argument_object(arguments, 3), 0, 2) ||
        !array_has_range(argument_object(arguments, 4), 0, 2)) {
        return native_run_bytecode(self);
    }
    for (int64_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        if (done) thread_poll(self);
        ghash_update(ARRAY_ELEMENTS(uint64_t, argument_object(arguments, 3)),
                     ARRAY_ELEMENTS(uint64_t, argument_object(arguments, 4)), argument_bytes(arguments, 0) + done,
                     (size_t)MIN(size_bytes - done, SLICE_BYTES) / AES_BLOCK_BYTES);
    }
    return NO_VALUE;
}

NATIVE_METHODS(rows) = {
    {"com/sun/crypto/provider/AESCrypt", "implEncryptBlock", NULL, encrypt_block},
    {"com/sun/crypto/provider/AESCrypt", "implDecryptBlock", NULL, decrypt_block},
    {"com/sun/crypto/provider/ElectronicCodeBook", "implECBEncrypt", NULL, encrypt_each},
    {"com/sun/crypto/provider/ElectronicCodeBook", "implECBDecrypt", NULL, decrypt_each},
    {"com/sun/crypto/provider/CipherBlockChaining", "implEncrypt", NULL, encrypt_chained},
    {"com/sun/crypto/provider/CipherBlockChaining", "implDecrypt", NULL, decrypt_chained},
    {"com/sun/crypto/provider/CounterMode", "implCrypt", NULL, apply_counter},
    {"com/sun/crypto/provider/GHASH", "processBlocks", NULL, hash_blocks},
};
