/* Cuts a batch's input into lines as it arrives, so that jobs start before it has ended. */
#pragma once

#include "base/buffer.h"

enum { BATCH_MAXIMUM_LINE_BYTES = 16 << 20 };

/* Start one zeroed, but for the descriptor. */
typedef struct {
    int descriptor;
    bool has_ended;
    unsigned long number; /* of the line last taken, from 1 */
    uint64_t taken_bytes;

    Buffer pending;
    size_t start, searched; /* the next line starts at the first, and does not end before the second */
    bool is_skipping;       /* in the rest of a line that was too long */
} BatchLines;

typedef enum { LINE_NONE_YET, LINE_TAKEN, LINE_TOO_LONG } LineResult;

/* Reads once. Leaves errno set on failure. */
MUST_CHECK bool batch_lines_read(BatchLines *lines);
/* Takes the next line that is not blank, without a byte order mark. It is good until the next read. */
LineResult batch_lines_take(BatchLines *lines, Bytes *line);
