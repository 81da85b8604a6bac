#include "libcore/heap_dump/heap_dump_stream.h"

#include "base/hprof_format.h"
#include "base/memory.h"
#include "libcore/system/clock.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

/* The app's threads are stopped meanwhile, so a reader that has stalled is given up. */
enum { READER_PATIENCE_MS = 10 * 1000 };

static int await_room(int descriptor) {
    struct pollfd wanted = {.fd = descriptor, .events = POLLOUT};
    return TEMP_FAILURE_RETRY(poll(&wanted, 1, READER_PATIENCE_MS)) == 1 ? 0 : ETIMEDOUT;
}

void hprof_flush(HprofStream *stream) {
    for (size_t sent = 0; sent < stream->used_bytes && !stream->failure;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(stream->descriptor, stream->buffer + sent, stream->used_bytes - sent));
        if (count >= 0) {
            sent += (size_t)count;
        } else {
            stream->failure = errno == EAGAIN ? await_room(stream->descriptor) : errno;
        }
    }
    stream->written_bytes += stream->used_bytes;
    stream->used_bytes = 0;
    stream->segment_size = NULL;
}

HprofStream hprof_open(int descriptor) {
    HprofStream stream = {.descriptor = descriptor, .buffer = memory_allocate(1, HPROF_BUFFER_BYTES)};
    hprof_write_numbers(&stream, HPROF_MAGIC, 1, sizeof HPROF_MAGIC);
    hprof_u32(&stream, HPROF_ID_BYTES);
    hprof_u64(&stream, (uint64_t)(clock_read_ns(CLOCK_REALTIME) / NS_PER_MS));
    hprof_flush(&stream);
    return stream;
}

bool hprof_close(HprofStream *stream) {
    hprof_begin_record(stream, HPROF_END, 0);
    hprof_flush(stream);
    free(stream->buffer);
    errno = stream->failure;
    return !stream->failure;
}

void hprof_begin_record(HprofStream *stream, uint8_t tag, size_t size_bytes) {
    CHECK(size_bytes <= UINT32_MAX);
    stream->segment_size = NULL;
    hprof_u8(stream, tag);
    hprof_u32(stream, 0);
    hprof_u32(stream, (uint32_t)size_bytes);
}

/* An entry that is larger than the buffer ends up with a segment of its own. */
void hprof_begin_entry(HprofStream *stream, uint8_t tag, size_t size_bytes) {
    uint32_t segment_bytes;
    size_bytes += sizeof tag;
    if (stream->used_bytes + HPROF_RECORD_HEADER_BYTES + size_bytes > HPROF_BUFFER_BYTES) hprof_flush(stream);
    if (stream->segment_size) {
        memcpy(&segment_bytes, stream->segment_size, sizeof segment_bytes);
        segment_bytes = htobe32(be32toh(segment_bytes) + (uint32_t)size_bytes);
        memcpy(stream->segment_size, &segment_bytes, sizeof segment_bytes);
    } else {
        hprof_begin_record(stream, HPROF_SEGMENT, size_bytes);
        stream->segment_size = stream->buffer + stream->used_bytes - sizeof segment_bytes;
    }
    hprof_u8(stream, tag);
}

static void write_bytes(HprofStream *stream, const uint8_t *bytes, size_t size_bytes) {
    while (size_bytes && !stream->failure) {
        if (stream->used_bytes == HPROF_BUFFER_BYTES) hprof_flush(stream);
        size_t part_bytes = MIN(size_bytes, HPROF_BUFFER_BYTES - stream->used_bytes);
        memcpy(stream->buffer + stream->used_bytes, bytes, part_bytes);
        stream->used_bytes += part_bytes;
        bytes += part_bytes;
        size_bytes -= part_bytes;
    }
}

void hprof_write_numbers(HprofStream *stream, const void *numbers, size_t size_bytes, size_t count) {
    if (size_bytes == sizeof(uint8_t)) {
        write_bytes(stream, numbers, count);
    } else if (size_bytes == sizeof(uint16_t)) {
        for (size_t i = 0; i < count; i++) hprof_u16(stream, ((const uint16_t *)numbers)[i]);
    } else if (size_bytes == sizeof(uint32_t)) {
        for (size_t i = 0; i < count; i++) hprof_u32(stream, ((const uint32_t *)numbers)[i]);
    } else {
        for (size_t i = 0; i < count; i++) hprof_u64(stream, ((const uint64_t *)numbers)[i]);
    }
}
