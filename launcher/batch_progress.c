#include "launcher/batch_progress.h"

#include "launcher/status_line.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INTERVAL_MS = 100 };

void batch_progress_start(BatchProgress *progress, int input) {
    struct stat file;
    *progress = (BatchProgress){.is_wanted = isatty(STDERR_FILENO), .start_ms = status_line_now_ms()};
    if (fstat(input, &file) == 0 && S_ISREG(file.st_mode)) progress->total_bytes = (uint64_t)file.st_size;
    /* Someone is typing the jobs there. */
    if (isatty(input)) progress->is_wanted = false;
}

static int describe(const BatchProgress *progress, char *text, size_t size_bytes) {
    return snprintf(text, size_bytes, "roe: %lu done, %lu of them ok, in %.1f s", progress->done_count,
                    progress->ok_count, (double)(status_line_now_ms() - progress->start_ms) / 1000);
}

static void draw(BatchProgress *progress, size_t running_count, uint64_t taken_bytes) {
    char text[256];
    int length = describe(progress, text, sizeof text);
    length += snprintf(text + length, sizeof text - (size_t)length, "; %zu running", running_count);
    if (progress->total_bytes) {
        snprintf(text + length, sizeof text - (size_t)length, "; %d%% started",
                 (int)MIN(taken_bytes * 100 / progress->total_bytes, 100));
    }
    progress->is_shown = status_line_draw(text);
}

int batch_progress_update(BatchProgress *progress, size_t running_count, uint64_t taken_bytes) {
    if (!progress->is_wanted) return -1;
    int64_t now = status_line_now_ms();
    if (now >= progress->due_ms) {
        progress->due_ms = now + INTERVAL_MS;
        draw(progress, running_count, taken_bytes);
    }
    return (int)(progress->due_ms - now);
}

void batch_progress_hide(BatchProgress *progress, int stream) {
    struct stat status;
    /* What goes into a pipe may come out on the terminal. */
    if (!progress->is_shown || (fstat(stream, &status) == 0 && S_ISREG(status.st_mode))) return;
    status_line_erase();
    progress->is_shown = false;
}

void batch_progress_finish(BatchProgress *progress) {
    if (!progress->is_wanted) return;
    char text[256];
    describe(progress, text, sizeof text);
    batch_progress_hide(progress, STDERR_FILENO);
    dprintf(STDERR_FILENO, "%s\n", text);
}
