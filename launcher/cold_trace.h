/* Tracing for `roevm`, whose one process is both the launcher and the app. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

/* `arguments` are the command line, with its @argfiles replaced. */
MUST_CHECK bool cold_trace_begin(Texts arguments, Arena *arena, Error *error);
/* Returns when the trace is written, or at once if there is none. If it cannot be written, the process exits. */
void cold_trace_end(int status);
