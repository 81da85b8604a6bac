/* What the natives of this folder share. They replace bytecode only to be faster, and leave to it whatever is unusual:
 * a range that is out of bounds, another cipher, or a CPU that lacks the instructions. */
#pragma once

#include "runtime/natives.h"
#include "runtime/object.h"

/* A long call lets the collector in after each slice of this size, and then finds its arrays again. */
enum { SLICE_BYTES = 64 * 1024 };

/* False for null. */
static inline bool array_has_range(const Object *array, int64_t start, int64_t count) {
    return array && start >= 0 && count >= 0 && start + count <= array_length(array);
}

/* These two are for an argument that is an array, and the index that follows it. */

static inline bool argument_has_range(const uint32_t *arguments, size_t word, int64_t count) {
    return array_has_range(argument_object(arguments, word), argument_int(arguments, word + 1), count);
}

static inline uint8_t *argument_bytes(const uint32_t *arguments, size_t word) {
    return ARRAY_ELEMENTS(uint8_t, ref_decode_nonnull(arguments[word])) + argument_int(arguments, word + 1);
}
