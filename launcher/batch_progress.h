/* The line that tells a person at a terminal how far a batch has come. Without a terminal it does nothing. */
#pragma once

#include "base/macros.h"

typedef struct {
    unsigned long done_count, ok_count;
    uint64_t total_bytes; /* of the jobs, or 0 if that is not known */
    bool is_wanted, is_shown;
    int64_t start_ms, due_ms;
} BatchProgress;

void batch_progress_start(BatchProgress *progress, int input);
/* Draws the line if that is due. Returns the milliseconds until it is again, or -1 for never. */
int batch_progress_update(BatchProgress *progress, size_t running_count, uint64_t taken_bytes);
/* Makes way for a line that is about to be written to `stream`. */
void batch_progress_hide(BatchProgress *progress, int stream);
/* Leaves the totals in its place. */
void batch_progress_finish(BatchProgress *progress);
