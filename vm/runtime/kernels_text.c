/* Most texts are short, so these go a word at a time, and leave only long ones to libc. */
#include "runtime/kernels.h"

#include <endian.h>
#include <string.h>

enum { WORD_BYTES = sizeof(uint64_t), LONG_TEXT_BYTES = 64, BLOCK_BYTES = 256, BLOCK_UNITS = 16 };

typedef uint16_t Utf16;

static uint64_t word_at(const uint8_t *bytes) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

int32_t kernel_bytes_equal(const Array *left, const Array *right) {
    size_t size_bytes = (size_t)left->length;
    if (size_bytes > LONG_TEXT_BYTES) return memcmp(left->elements, right->elements, size_bytes) == 0;
    /* An object is padded with zeros to a whole word. */
    for (size_t at = 0; at < size_bytes; at += WORD_BYTES) {
        if (word_at(left->elements + at) != word_at(right->elements + at)) return false;
    }
    return true;
}

size_t kernel_mismatch(const uint8_t *left, const uint8_t *right, size_t size_bytes) {
    size_t at = 0;
    while (size_bytes - at >= BLOCK_BYTES && memcmp(left + at, right + at, BLOCK_BYTES) == 0) at += BLOCK_BYTES;
    for (; size_bytes - at >= WORD_BYTES; at += WORD_BYTES) {
        uint64_t difference = word_at(left + at) ^ word_at(right + at);
        if (difference) return at + (size_t)__builtin_ctzll(difference) / 8;
    }
    while (at < size_bytes && left[at] == right[at]) at++;
    return at;
}

int64_t kernel_mismatch_at(const Object *left, int64_t left_offset, const Object *right, int64_t right_offset,
                           int64_t size_bytes) {
    return (int64_t)kernel_mismatch((const uint8_t *)left + left_offset, (const uint8_t *)right + right_offset,
                                    (size_t)size_bytes);
}

/* Four characters to a step, so that the multiplications do not wait for one another. */
#define DEFINE_HASH(name, Unit)                                                                               \
    int32_t name(const Array *text) {                                                                         \
        const Unit *units = (const Unit *)text->elements;                                                     \
        int32_t hash = 0, count = text->length / (int32_t)sizeof(Unit), i = 0;                                \
        for (; count - i >= 4; i += 4) {                                                                      \
            hash = hash * (31 * 31 * 31 * 31) +                                                               \
                   (units[i] * (31 * 31 * 31) + units[i + 1] * (31 * 31) + units[i + 2] * 31 + units[i + 3]); \
        }                                                                                                     \
        for (; i < count; i++) hash = 31 * hash + units[i];                                                   \
        return hash;                                                                                          \
    }
DEFINE_HASH(kernel_hash_latin1, uint8_t)
DEFINE_HASH(kernel_hash_utf16, Utf16)

int32_t kernel_compare_latin1(const Array *left, const Array *right, int32_t left_count, int32_t right_count) {
    size_t count = (size_t)MIN(left_count, right_count);
    size_t at = kernel_mismatch(left->elements, right->elements, align_up(count, WORD_BYTES));
    return at < count ? left->elements[at] - right->elements[at] : left_count - right_count;
}

int32_t kernel_find_byte(const Array *text, int32_t start, int32_t count, int32_t wanted) {
    const uint8_t *found = memchr(text->elements + start, wanted, (size_t)count);
    return found ? (int32_t)(found - text->elements) : -1;
}

int32_t kernel_find_bytes(const Array *text, int32_t start, int32_t count, const Array *wanted, int32_t wanted_count) {
    /* memmem makes a table first, which pays only after several false starts. */
    enum { FALSE_START_LIMIT = 8 };
    int32_t end = start + count;
    for (int tries = 0; tries < FALSE_START_LIMIT && wanted_count > 0; tries++, start++) {
        if (end - start < wanted_count) return -1;
        start = kernel_find_byte(text, start, end - start - wanted_count + 1, wanted->elements[0]);
        if (start < 0 || memcmp(text->elements + start, wanted->elements, (size_t)wanted_count) == 0) return start;
    }
    const uint8_t *found =
        memmem(text->elements + start, (size_t)(end - start), wanted->elements, (size_t)wanted_count);
    return found ? (int32_t)(found - text->elements) : -1;
}

int32_t kernel_has_negatives(const Array *bytes, int32_t start, int32_t count) {
    const uint8_t *at = bytes->elements + start, *end = at + count;
    uint64_t all = 0;
    for (; end - at >= WORD_BYTES; at += WORD_BYTES) all |= word_at(at);
    for (; at < end; at++) all |= *at;
    return (all & 0x8080808080808080) != 0;
}

void kernel_widen(const Array *source, int32_t source_start, Array *target, int32_t target_start, int32_t count) {
    const uint8_t *from = source->elements + source_start;
    Utf16 *to = (Utf16 *)target->elements + target_start;
    for (int32_t i = 0; i < count; i++) to[i] = from[i];
}

int32_t kernel_narrow(const Array *source, int32_t source_start, Array *target, int32_t target_start, int32_t count,
                      int32_t highest) {
    const Utf16 *from = (const Utf16 *)source->elements + source_start;
    uint8_t *to = target->elements + target_start;
    int32_t done = 0;
    for (; count - done >= BLOCK_UNITS; done += BLOCK_UNITS) {
        Utf16 block[BLOCK_UNITS], all = 0;
        memcpy(block, from + done, sizeof block);
        for (int i = 0; i < BLOCK_UNITS; i++) all |= block[i];
        if (all > highest) break;
        for (int i = 0; i < BLOCK_UNITS; i++) to[done + i] = (uint8_t)block[i];
    }
    for (; done < count && from[done] <= highest; done++) to[done] = (uint8_t)from[done];
    return done;
}
