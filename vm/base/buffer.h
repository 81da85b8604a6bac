/* A growable run of bytes over malloc. A zeroed Buffer is empty. Numbers are written little-endian. */
#pragma once

#include "base/reader.h"
#include "base/vector.h"

typedef VECTOR(uint8_t) Buffer;

/* Adds `size_bytes` bytes with no value yet, and returns them. They are good until the buffer next grows. */
static inline uint8_t *buffer_extend(Buffer *buffer, size_t size_bytes) {
    VECTOR_RESERVE(buffer, size_bytes + 1); /* the spare byte is for buffer_text */
    buffer->count += size_bytes;
    return buffer->items + buffer->count - size_bytes;
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t size_bytes) {
    if (size_bytes) memcpy(buffer_extend(buffer, size_bytes), bytes, size_bytes);
}

static inline void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

#define DEFINE_APPEND(name, Type, from_host)              \
    static inline void name(Buffer *buffer, Type value) { \
        value = from_host(value);                         \
        buffer_append(buffer, &value, sizeof value);      \
    }
DEFINE_APPEND(buffer_append_u8, uint8_t, )
DEFINE_APPEND(buffer_append_u16, uint16_t, htole16)
DEFINE_APPEND(buffer_append_u32, uint32_t, htole32)
DEFINE_APPEND(buffer_append_u64, uint64_t, htole64)
#undef DEFINE_APPEND

PRINTF_LIKE(2) void buffer_format(Buffer *buffer, const char *format, ...);
/* Pads with zeros to a multiple of `alignment`, a power of two. */
void buffer_align(Buffer *buffer, size_t alignment);

/* The contents with a terminator after them, good until the buffer next changes. */
static inline char *buffer_text(Buffer *buffer) {
    *buffer_extend(buffer, 0) = 0;
    return (char *)buffer->items;
}

static inline Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer->items, buffer->count};
}

static inline void buffer_free(Buffer *buffer) {
    VECTOR_FREE(buffer);
}

/* Declares a buffer that is freed at the end of the scope. */
#define SCOPED_BUFFER(name) CLEANUP(buffer_free) Buffer name = {0}
