#include "launcher/batch_lines.h"

#include "base/byte_order_mark.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

enum { READ_STEP_BYTES = 64 * KIB };

bool batch_lines_read(BatchLines *lines) {
    Buffer *pending = &lines->pending;
    if (lines->start) {
        memmove(pending->items, pending->items + lines->start, pending->count - lines->start);
        pending->count -= lines->start;
        lines->searched -= lines->start;
        lines->start = 0;
    }
    VECTOR_RESERVE(pending, READ_STEP_BYTES);
    ssize_t got = read(lines->descriptor, pending->items + pending->count, READ_STEP_BYTES);
    if (got < 0) return errno == EINTR || errno == EAGAIN;
    pending->count += (size_t)got;
    lines->has_ended = got == 0;
    if (lines->has_ended) buffer_append_u8(pending, '\n'); /* the last line may lack one */
    return true;
}

static Bytes consume(BatchLines *lines, size_t end) {
    Bytes line = {lines->pending.items + lines->start, end - lines->start};
    lines->taken_bytes += line.size;
    lines->start = lines->searched = end;
    return line;
}

/* Files that were joined have a mark in the middle, so any line may start with one. */
static Bytes trim(Bytes line) {
    line = byte_order_mark_skip_in(line);
    while (line.size && isspace(line.bytes[line.size - 1])) line.size--;
    return line;
}

LineResult batch_lines_take(BatchLines *lines, Bytes *line) {
    const Buffer *pending = &lines->pending;
    while (lines->searched < pending->count) {
        const uint8_t *newline = memchr(pending->items + lines->searched, '\n', pending->count - lines->searched);
        size_t end = lines->searched = newline ? (size_t)(newline + 1 - pending->items) : pending->count;
        bool is_too_long = end - lines->start > BATCH_MAXIMUM_LINE_BYTES, was_skipping = lines->is_skipping;
        if (!newline && !is_too_long && !was_skipping) break;
        *line = trim(consume(lines, end));
        lines->is_skipping = !newline;
        if (was_skipping) continue;
        lines->number++;
        if (is_too_long) return LINE_TOO_LONG;
        if (line->size) return LINE_TAKEN;
    }
    return LINE_NONE_YET;
}
