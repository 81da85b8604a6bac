/* The bar that a command shows on a terminal, once it has taken long enough for a person to wonder. */
#pragma once

#include "base/macros.h"

typedef struct {
    const char *name;
    int64_t due_ms;
    bool is_wanted, is_shown;
} ProgressBar;

ProgressBar progress_bar_start(const char *name);
void progress_bar_update(ProgressBar *bar, const char *stage, unsigned percent);
void progress_bar_hide(ProgressBar *bar);
