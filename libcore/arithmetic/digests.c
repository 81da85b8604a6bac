/* SHA-1, SHA-224 and SHA-256. */
#include "arch/x86_64/crypto.h"
#include "arch/x86_64/features.h"
#include "libcore/arithmetic/ranges.h"

/* (digest, array, start, ...). Returns false, having done nothing, if the bytecode must do it. */
static bool compress(Thread *self, const uint32_t *arguments, int64_t size_bytes) {
    const Class *class = object_class(ref_decode_nonnull(arguments[0]));
    bool is_sha_1 = class == known_class(CLASS_SHA_1);
    if (!(is_sha_1 || class->super == known_class(CLASS_SHA_2)) || !(cpu_features() & CPU_HAS_SHA) ||
        !argument_has_range(arguments, 1, size_bytes)) {
        return false;
    }
    for (int64_t done = 0; done < size_bytes; done += SLICE_BYTES) {
        if (done) thread_poll(self);
        Object *state =
            object_get_object(ref_decode_nonnull(arguments[0]), is_sha_1 ? FIELD_SHA_1_STATE : FIELD_SHA_2_STATE);
        (is_sha_1 ? sha1_compress : sha256_compress)(ARRAY_ELEMENTS(uint32_t, state),
                                                     argument_bytes(arguments, 1) + done,
                                                     (size_t)MIN(size_bytes - done, SLICE_BYTES) / SHA_BLOCK_BYTES);
    }
    return true;
}

NATIVE(compress_block) {
    return compress(self, arguments, SHA_BLOCK_BYTES) ? NO_VALUE : native_run_bytecode(self);
}

/* (digest, array, start, the last place where a block may start). Returns where the blocks end. */
NATIVE(compress_blocks) {
    int64_t start = argument_int(arguments, 2), last = argument_int(arguments, 3);
    int64_t size_bytes = last < start ? 0 : ((last - start) / SHA_BLOCK_BYTES + 1) * SHA_BLOCK_BYTES;
    return compress(self, arguments, size_bytes) ? value_int((int32_t)(start + size_bytes)) : native_run_bytecode(self);
}

NATIVE_METHODS(rows) = {
    {"sun/security/provider/SHA", "implCompress0", NULL, compress_block},
    {"sun/security/provider/SHA2", "implCompress0", NULL, compress_block},
    {"sun/security/provider/DigestBase", "implCompressMultiBlock0", NULL, compress_blocks},
};
