#include "dex/mutf8.h"

#include <string.h>

static bool is_continuation(uint8_t byte) {
    return (byte & 0xc0) == 0x80;
}

/* Reads one unit and returns its size. At least one byte remains. */
static inline size_t decode_unit(const char *text, size_t remaining, uint16_t *unit) {
    const uint8_t *at = (const uint8_t *)text;
    *unit = at[0];
    if (LIKELY(at[0] < 0xc0)) return 1;
    if (at[0] < 0xe0 && remaining >= 2 && is_continuation(at[1])) {
        *unit = (uint16_t)((at[0] & 0x1f) << 6 | (at[1] & 0x3f));
        return 2;
    }
    if ((at[0] & 0xf0) == 0xe0 && remaining >= 3 && is_continuation(at[1]) && is_continuation(at[2])) {
        *unit = (uint16_t)((at[0] & 0x0f) << 12 | (at[1] & 0x3f) << 6 | (at[2] & 0x3f));
        return 3;
    }
    return 1;
}

static inline size_t unit_size(uint16_t unit) {
    if (LIKELY(unit && unit < 0x80)) return 1;
    return unit < 0x800 ? 2 : 3;
}

static inline size_t encode_unit(uint16_t unit, char *text) {
    size_t size = unit_size(unit);
    if (size == 1) {
        text[0] = (char)unit;
        return 1;
    }
    text[0] = (char)(size == 2 ? 0xc0 | unit >> 6 : 0xe0 | unit >> 12);
    if (size == 3) text[1] = (char)(0x80 | (unit >> 6 & 0x3f));
    text[size - 1] = (char)(0x80 | (unit & 0x3f));
    return size;
}

/* Whether each byte stands for itself, as in nearly every name. */
static bool is_plain(const void *text, size_t size_bytes) {
    return !size_bytes || (mutf8_is_ascii(text, size_bytes) && !memchr(text, 0, size_bytes));
}

bool mutf8_is_valid(const char *text, size_t size_bytes) {
    if (is_plain(text, size_bytes)) return true;
    for (size_t at = 0; at < size_bytes;) {
        uint16_t unit;
        size_t size = decode_unit(text + at, size_bytes - at, &unit);
        if (size != unit_size(unit)) return false;
        at += size;
    }
    return true;
}

bool mutf8_is_ascii(const char *text, size_t size_bytes) {
    uint64_t bits = 0;
    size_t at = 0;
    for (uint64_t word; size_bytes - at >= sizeof word; at += sizeof word) {
        __builtin_memcpy(&word, text + at, sizeof word);
        bits |= word;
    }
    for (; at < size_bytes; at++) bits |= (uint8_t)text[at];
    return !(bits & 0x8080808080808080);
}

size_t mutf8_utf16_length(const char *text, size_t size_bytes) {
    if (mutf8_is_ascii(text, size_bytes)) return size_bytes;
    size_t length = 0;
    uint16_t unit;
    for (size_t at = 0; at < size_bytes; length++) at += decode_unit(text + at, size_bytes - at, &unit);
    return length;
}

size_t mutf8_to_utf16(const char *text, size_t size_bytes, uint16_t *units) {
    size_t length = 0;
    for (size_t at = 0; at < size_bytes; length++) at += decode_unit(text + at, size_bytes - at, &units[length]);
    return length;
}

size_t mutf8_size_of_utf16(const uint16_t *units, size_t length) {
    size_t size = 0;
    for (size_t i = 0; i < length; i++) size += unit_size(units[i]);
    return size;
}

size_t mutf8_size_of_latin1(const uint8_t *characters, size_t length) {
    if (is_plain(characters, length)) return length;
    size_t size = 0;
    for (size_t i = 0; i < length; i++) size += unit_size(characters[i]);
    return size;
}

size_t mutf8_from_utf16(const uint16_t *units, size_t length, char *text) {
    size_t size = 0;
    for (size_t i = 0; i < length; i++) size += encode_unit(units[i], text + size);
    text[size] = 0;
    return size;
}

size_t mutf8_from_latin1(const uint8_t *characters, size_t length, char *text) {
    size_t size = length && is_plain(characters, length) ? length : 0;
    if (size) memcpy(text, characters, size);
    for (size_t i = size; i < length; i++) size += encode_unit(characters[i], text + size);
    text[size] = 0;
    return size;
}

/* Bytes sort as their units do, except that U+0000 belongs between the terminator and U+0001. */
static int byte_rank(char byte) {
    return (uint8_t)byte == MUTF8_NUL_LEAD ? 1 : 2 * (uint8_t)byte;
}

int mutf8_compare(const char *left, const char *right) {
    while (*left && *left == *right) {
        left++;
        right++;
    }
    return byte_rank(*left) - byte_rank(*right);
}
