/* The supervisor's part in tracing a launch: it makes the trace log and notes its own phases there. It never reads the
 * log. But for the first, each function does nothing with NULL, which stands for a launch that is not traced. */
#pragma once

#include "base/arena.h"
#include "base/trace_log.h"

typedef struct {
    int log;
    Timeline timeline;
} SupervisorTrace;

MUST_CHECK SupervisorTrace *supervisor_trace_open(Arena *arena, Error *error);
void supervisor_trace_mark(SupervisorTrace *trace, Phase phase);
/* The launch has a child, which has been ready since `ready_us`. */
void supervisor_trace_note_child(SupervisorTrace *trace, int64_t ready_us);
/* Completes the log, for the reply to carry. */
void supervisor_trace_finish(SupervisorTrace *trace);
void supervisor_trace_close(SupervisorTrace *trace);
