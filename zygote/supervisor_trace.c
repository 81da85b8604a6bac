#include "zygote/supervisor_trace.h"

#include <unistd.h>

SupervisorTrace *supervisor_trace_open(Arena *arena, Error *error) {
    SupervisorTrace *trace = ARENA_NEW(arena, SupervisorTrace);
    supervisor_trace_mark(trace, PHASE_REQUEST);
    trace->log = trace_log_new(error);
    return trace->log >= 0 ? trace : NULL;
}

void supervisor_trace_mark(SupervisorTrace *trace, Phase phase) {
    if (trace) trace->timeline.marks[phase] = phase_mark_now();
}

void supervisor_trace_note_child(SupervisorTrace *trace, int64_t ready_us) {
    if (!trace) return;
    PhaseMark *marks = trace->timeline.marks;
    if (marks[PHASE_POOL].time_ns && ready_us * 1000 > marks[PHASE_POOL].time_ns) {
        SWAP(marks[PHASE_POOL], marks[PHASE_FORK]);
    }
    supervisor_trace_mark(trace, PHASE_SANDBOX); /* only to end the count of faults: the child marks that phase */
}

void supervisor_trace_finish(SupervisorTrace *trace) {
    if (!trace) return;
    supervisor_trace_mark(trace, PHASE_END);
    ssize_t written_bytes = pwrite(trace->log, &trace->timeline, sizeof trace->timeline, 0);
    (void)written_bytes; /* with no memory for the page, the trace lacks these phases */
}

void supervisor_trace_close(SupervisorTrace *trace) {
    if (trace) close(trace->log);
}
