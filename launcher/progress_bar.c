#include "launcher/progress_bar.h"

#include "launcher/status_line.h"

#include <stdio.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 100, INTERVAL_MS = 40 };

static const char full[] = "####################";

ProgressBar progress_bar_start(const char *name) {
    return (ProgressBar){
        .name = name, .due_ms = status_line_now_ms() + FIRST_DELAY_MS, .is_wanted = isatty(STDERR_FILENO)};
}

void progress_bar_update(ProgressBar *bar, const char *stage, unsigned percent) {
    if (!bar->is_wanted || status_line_now_ms() < bar->due_ms) return;
    bar->due_ms = status_line_now_ms() + INTERVAL_MS;
    percent = MIN(percent, 100);
    int width = sizeof full - 1;
    char text[256];
    snprintf(text, sizeof text, "roe: [%-*.*s] %3u%% %s %s", width, (int)percent * width / 100, full, percent, stage,
             bar->name);
    bar->is_shown = status_line_draw(text);
}

void progress_bar_hide(ProgressBar *bar) {
    if (bar->is_shown) status_line_erase();
    bar->is_shown = false;
}
