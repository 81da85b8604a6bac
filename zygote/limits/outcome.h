/* Decides a run's verdict. A limit that was passed comes before anything that the app did or said. */
#pragma once

#include "zygote/limits/meter.h"

typedef struct {
    int status, signal;   /* of the app's process */
    int forwarded_signal; /* the last that the caller sent to end it */
    bool is_cancelled;
    int output_failure; /* an errno */
    /* On the word of the app's process, which only a measured one gives. It cannot take one back. */
    bool has_started, has_thrown, has_exhausted_heap;
} Outcome;

/* Fills all of the result but `enforced`. Returns what to tell the caller, or NULL. */
const char *outcome_judge(const Outcome *outcome, const Meter *meter, Arena *arena, RunResult *result);
