#include "cache/app_progress.h"

#include "cache/store_lookup.h"

#include <stdio.h>

static size_t stage_percent, stage_steps, steps_taken;

void app_progress_begin(unsigned percent, size_t step_count) {
    stage_percent = percent;
    stage_steps = step_count;
    steps_taken = 0;
}

void app_progress_step(void) {
    if (!stage_steps) return;
    size_t step = __atomic_fetch_add(&steps_taken, 1, __ATOMIC_RELAXED);
    if (step >= stage_steps) return;
    for (size_t i = step * stage_percent / stage_steps; i < (step + 1) * stage_percent / stage_steps; i++) {
        fputc(APP_PROGRESS_MARK, stderr);
    }
}
