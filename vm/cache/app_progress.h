/* How far a job has come, for `roe install`: it writes APP_PROGRESS_MARK to standard error for each percent. */
#pragma once

#include <stddef.h>

/* The next `step_count` steps are this much of the work. Until it is first called, steps do nothing. */
void app_progress_begin(unsigned percent, size_t step_count);
/* Any thread may take a step. */
void app_progress_step(void);
