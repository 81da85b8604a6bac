/* MD5, SHA-1 and the SHA-2 family. */
#include "arch/x86_64/crypto.h"
#include "arch/x86_64/features.h"
#include "libcore/arithmetic/ranges.h"

#include <md5.h>
#include <sha2.h>

typedef void Compressor(void *state, const uint8_t *blocks, size_t count);

typedef struct {
    KnownClass class;
    KnownField state;
    uint32_t block_bytes, features;
    Compressor *compress;
} Algorithm;

static void md5_compress(void *state, const uint8_t *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) MD5Transform(state, blocks + i * MD5_BLOCK_LENGTH);
}

static void sha512_compress(void *state, const uint8_t *blocks, size_t count) {
    for (size_t i = 0; i < count; i++) SHA512Transform(state, blocks + i * SHA512_BLOCK_LENGTH);
}

static const Algorithm algorithms[] = {
    {CLASS_SHA_256, FIELD_SHA_256_STATE, SHA256_BLOCK_LENGTH, CPU_HAS_SHA, sha256_compress},
    {CLASS_SHA_1, FIELD_SHA_1_STATE, SHA_BLOCK_BYTES, CPU_HAS_SHA, sha1_compress},
    {CLASS_MD5, FIELD_MD5_STATE, MD5_BLOCK_LENGTH, 0, md5_compress},
    {CLASS_SHA_512, FIELD_SHA_512_STATE, SHA512_BLOCK_LENGTH, 0, sha512_compress},
};

/* NULL if the bytecode must do it. */
static const Algorithm *algorithm_of(const Object *digest) {
    for (const Algorithm *row = algorithms; row < algorithms + COUNT_OF(algorithms); row++) {
        if (class_is_subclass(object_class(digest), known_class(row->class)))
            return row->features & ~cpu_features() ? NULL : row;
    }
    return NULL;
}

/* (digest, array, start, ...). Takes each block that starts no later than `last`, and returns where they end. */
static Value compress(Thread *self, const uint32_t *arguments, int64_t last) {
    const Algorithm *algorithm = algorithm_of(ref_decode_nonnull(arguments[0]));
    if (!algorithm) return native_run_bytecode(self);
    int64_t start = argument_int(arguments, 2);
    int64_t size_bytes = last < start ? 0 : (int64_t)align_up((size_t)(last - start + 1), algorithm->block_bytes);
    if (!argument_has_range(arguments, 1, size_bytes)) return native_run_bytecode(self);
    for (int64_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        if (done) thread_poll(self);
        Object *state = object_get_object(ref_decode_nonnull(arguments[0]), algorithm->state);
        algorithm->compress(ARRAY_ELEMENTS(void, state), argument_bytes(arguments, 1) + done,
                            (size_t)MIN(size_bytes - done, SLICE_BYTES) / algorithm->block_bytes);
    }
    return value_int((int32_t)(start + size_bytes));
}

NATIVE(compress_block) {
    return compress(self, arguments, argument_int(arguments, 2));
}

NATIVE(compress_blocks) {
    return compress(self, arguments, argument_int(arguments, 3));
}

NATIVE_METHODS(rows) = {
    {"sun/security/provider/MD5", "implCompress0", NULL, compress_block},
    {"sun/security/provider/SHA", "implCompress0", NULL, compress_block},
    {"sun/security/provider/SHA2", "implCompress0", NULL, compress_block},
    {"sun/security/provider/SHA5", "implCompress0", NULL, compress_block},
    {"sun/security/provider/DigestBase", "implCompressMultiBlock0", NULL, compress_blocks},
};
