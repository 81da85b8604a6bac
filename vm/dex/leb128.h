/* LEB128, the variable-length numbers of DEX: seven bits a byte, lowest first, at most five bytes. */
#pragma once

#include "base/buffer.h"

enum { LEB128_MAX_BYTES = 5 };

/* These two read checked bytes, and move `*at` past the number. */
static inline uint32_t leb128_read(const uint8_t **at) {
    uint32_t value = 0;
    for (uint32_t shift = 0;; shift += 7) {
        uint8_t byte = *(*at)++;
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (LIKELY(byte < 0x80)) return value;
    }
}

static inline int32_t leb128_read_signed(const uint8_t **at) {
    const uint8_t *start = *at;
    uint32_t value = leb128_read(at);
    int spare_bits = 32 - 7 * (int)(*at - start);
    return spare_bits > 0 ? (int32_t)(value << spare_bits) >> spare_bits : (int32_t)value;
}

/* Returns where the number starts. A failed read gives the bytes of 0. */
static inline const uint8_t *reader_take_leb128(Reader *reader) {
    size_t start = reader->position;
    for (int size = 1; reader_u8(reader) >= 0x80; size++) {
        if (size == LEB128_MAX_BYTES) reader->failed = true;
    }
    return reader->failed ? (const uint8_t *)"" : reader->bytes + start;
}

static inline uint32_t reader_leb128(Reader *reader) {
    const uint8_t *at = reader_take_leb128(reader);
    return leb128_read(&at);
}

static inline int32_t reader_signed_leb128(Reader *reader) {
    const uint8_t *at = reader_take_leb128(reader);
    return leb128_read_signed(&at);
}

static inline void buffer_append_leb128(Buffer *buffer, uint32_t value) {
    for (; value >= 0x80; value >>= 7) buffer_append_u8(buffer, (uint8_t)(value | 0x80));
    buffer_append_u8(buffer, (uint8_t)value);
}

static inline void buffer_append_signed_leb128(Buffer *buffer, int32_t value) {
    for (; value < -0x40 || value >= 0x40; value >>= 7) buffer_append_u8(buffer, (uint8_t)(value | 0x80));
    buffer_append_u8(buffer, value & 0x7f);
}
