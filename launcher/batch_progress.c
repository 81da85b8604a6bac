#include "launcher/batch_progress.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { INTERVAL_MS = 100, USUAL_COLUMNS = 80 };

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void batch_progress_start(BatchProgress *progress, int input) {
    struct stat file;
    *progress = (BatchProgress){.is_wanted = isatty(STDERR_FILENO), .start_ms = now_ms()};
    if (fstat(input, &file) == 0 && S_ISREG(file.st_mode)) progress->total_bytes = (uint64_t)file.st_size;
    /* Someone is typing the jobs there. */
    if (isatty(input)) progress->is_wanted = false;
}

static int describe(const BatchProgress *progress, char *text, size_t size_bytes) {
    return snprintf(text, size_bytes, "roe: %lu done, %lu of them ok, in %.1f s", progress->done_count,
                    progress->ok_count, (double)(now_ms() - progress->start_ms) / 1000);
}

static void draw(BatchProgress *progress, size_t running_count, uint64_t taken_bytes) {
    char text[256];
    int length = describe(progress, text, sizeof text);
    length += snprintf(text + length, sizeof text - (size_t)length, "; %zu running", running_count);
    if (progress->total_bytes) {
        snprintf(text + length, sizeof text - (size_t)length, "; %d%% started",
                 (int)MIN(taken_bytes * 100 / progress->total_bytes, 100));
    }
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    dprintf(STDERR_FILENO, ERASE_LINE "%.*s", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1, text);
    progress->is_shown = true;
}

int batch_progress_update(BatchProgress *progress, size_t running_count, uint64_t taken_bytes) {
    if (!progress->is_wanted) return -1;
    int64_t now = now_ms();
    if (now >= progress->due_ms) {
        progress->due_ms = now + INTERVAL_MS;
        /* In the background it would draw over the shell's prompt. */
        if (tcgetpgrp(STDERR_FILENO) == getpgrp() || tcgetpgrp(STDERR_FILENO) < 0) {
            draw(progress, running_count, taken_bytes);
        } else {
            progress->is_shown = false;
        }
    }
    return (int)(progress->due_ms - now);
}

void batch_progress_hide(BatchProgress *progress, int stream) {
    struct stat status;
    /* What goes into a pipe may come out on the terminal. */
    if (!progress->is_shown || (fstat(stream, &status) == 0 && S_ISREG(status.st_mode))) return;
    dprintf(STDERR_FILENO, ERASE_LINE);
    progress->is_shown = false;
}

void batch_progress_finish(BatchProgress *progress) {
    if (!progress->is_wanted) return;
    char text[256];
    describe(progress, text, sizeof text);
    batch_progress_hide(progress, STDERR_FILENO);
    dprintf(STDERR_FILENO, "%s\n", text);
}
