/* A cursor over untrusted bytes. Invariant: position <= size. Failure is sticky: after one short read, every read
 * yields 0. Read a whole record, then test `failed` before using it. Numbers are little-endian unless named `big`. */
#pragma once

#include "base/macros.h"

#include <endian.h>
#include <string.h>

/* A view of bytes that something else owns. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} Bytes;

typedef struct {
    const uint8_t *bytes;
    size_t size, position;
    bool failed;
} Reader;

static inline Reader reader_over(Bytes bytes) {
    return (Reader){.bytes = bytes.bytes, .size = bytes.size};
}

static inline size_t reader_remaining(const Reader *reader) {
    return reader->size - reader->position;
}

static inline void reader_seek(Reader *reader, size_t position) {
    if (position > reader->size) {
        reader->failed = true;
    } else {
        reader->position = position;
    }
}

/* Returns the next `size_bytes` bytes, or NULL if fewer remain. */
static inline const uint8_t *reader_take(Reader *reader, size_t size_bytes) {
    if (UNLIKELY(reader->failed || reader_remaining(reader) < size_bytes)) {
        reader->failed = true;
        return NULL;
    }
    reader->position += size_bytes;
    return reader->bytes + reader->position - size_bytes;
}

#define DEFINE_READ(name, Type, to_host)                       \
    static inline Type name(Reader *reader) {                  \
        Type value = 0;                                        \
        const uint8_t *at = reader_take(reader, sizeof value); \
        if (at) memcpy(&value, at, sizeof value);              \
        return to_host(value);                                 \
    }
DEFINE_READ(reader_u8, uint8_t, )
DEFINE_READ(reader_u16, uint16_t, le16toh)
DEFINE_READ(reader_u32, uint32_t, le32toh)
DEFINE_READ(reader_u64, uint64_t, le64toh)
DEFINE_READ(reader_big_u16, uint16_t, be16toh)
DEFINE_READ(reader_big_u32, uint32_t, be32toh)
DEFINE_READ(reader_big_u64, uint64_t, be64toh)
#undef DEFINE_READ
