#include "launcher/status_line.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { USUAL_COLUMNS = 80 };

bool status_line_draw(const char *text) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (foreground >= 0 && foreground != getpgrp()) return false; /* it would draw over the shell's prompt */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    dprintf(STDERR_FILENO, ERASE_LINE "%.*s", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1, text);
    return true;
}

void status_line_erase(void) {
    dprintf(STDERR_FILENO, ERASE_LINE);
}

int64_t status_line_now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
