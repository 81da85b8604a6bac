/* The framing of an HPROF 1.0.2 file, written through a buffer of fixed size. Numbers are big-endian.
 *
 *   file:    "JAVA PROFILE 1.0.2" 0 | u32 size of an id | u64 time in ms | records
 *   record:  u8 tag | u32 time | u32 size of the body | body
 *
 * The heap is a series of entries, which are gathered into segment records. The descriptor may be a pipe, so nothing
 * is patched once it is written. Failure is sticky: after one, writes are dropped. */
#pragma once

#include "base/macros.h"

#include <endian.h>
#include <string.h>

enum { HPROF_ID_BYTES = 4, HPROF_BUFFER_BYTES = 256 * KIB };

typedef struct {
    int descriptor;
    int failure; /* an errno, or 0 */
    uint64_t written_bytes;
    uint8_t *buffer;
    size_t used_bytes;
    uint8_t *segment_size; /* in the buffer: the size of the segment that may still grow, or NULL */
} HprofStream;

/* Sends the file's header at once. */
HprofStream hprof_open(int descriptor);
/* Ends the heap. Returns false with errno set if anything was lost. The descriptor stays open. */
MUST_CHECK bool hprof_close(HprofStream *stream);

/* Exactly `size_bytes` must follow each of these. */
void hprof_begin_record(HprofStream *stream, uint8_t tag, size_t size_bytes);
void hprof_begin_entry(HprofStream *stream, uint8_t tag, size_t size_bytes);

void hprof_flush(HprofStream *stream);
/* `count` numbers of `size_bytes` each, which is 1, 2, 4 or 8. */
void hprof_write_numbers(HprofStream *stream, const void *numbers, size_t size_bytes, size_t count);

#define DEFINE_WRITE(name, Type, from_host)                                              \
    static inline void name(HprofStream *stream, Type value) {                           \
        if (stream->used_bytes + sizeof value > HPROF_BUFFER_BYTES) hprof_flush(stream); \
        value = from_host(value);                                                        \
        memcpy(stream->buffer + stream->used_bytes, &value, sizeof value);               \
        stream->used_bytes += sizeof value;                                              \
    }
DEFINE_WRITE(hprof_u8, uint8_t, )
DEFINE_WRITE(hprof_u16, uint16_t, htobe16)
DEFINE_WRITE(hprof_u32, uint32_t, htobe32)
DEFINE_WRITE(hprof_u64, uint64_t, htobe64)
#undef DEFINE_WRITE
