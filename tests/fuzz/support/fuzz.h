/* What libFuzzer and a target ask of each other. A target aborts when it finds a promise broken. */
#pragma once

#include "base/reader.h"

#include <stdlib.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size_bytes, size_t capacity_bytes, unsigned seed);
/* libFuzzer's own mutations. Returns the new size. */
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size_bytes, size_t capacity_bytes);

/* Reads all of a text, which may be NULL, so that ASan sees a missing terminator or a stale pointer. */
static inline void fuzz_touch_text(const char *text) {
    volatile size_t length = text ? strlen(text) : 0;
    (void)length;
}

/* Whether the input is of the format that starts so, in a target that reads several. */
static inline bool fuzz_starts_with(Bytes input, const char *start) {
    return input.size >= strlen(start) && memcmp(input.bytes, start, strlen(start)) == 0;
}

/* Mutates a few bytes somewhere in a region, and moves nothing, so that the offsets and lengths around it hold. */
static inline void fuzz_mutate_in_place(uint8_t *region, size_t size_bytes, unsigned *seed) {
    if (!size_bytes) return;
    size_t start = (size_t)rand_r(seed) % size_bytes, longest_bytes = (size_t)2 << rand_r(seed) % 6;
    size_t window_bytes = MIN(size_bytes - start, longest_bytes);
    LLVMFuzzerMutate(region + start, window_bytes, window_bytes);
}
