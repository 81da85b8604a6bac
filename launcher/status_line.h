/* A line of progress on standard error, which is a terminal. Each one is drawn over the last. */
#pragma once

#include "base/macros.h"

/* Cuts the text to the terminal's width. Returns false, having drawn nothing, if the process is in the background. */
bool status_line_draw(const char *text);
void status_line_erase(void);
/* A clock for pacing it. */
int64_t status_line_now_ms(void);
