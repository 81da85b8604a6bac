/* Writes the trace log of this process's launch. With no log, each call here is one test of a pointer. Any thread may
 * call, with any lock held. */
#pragma once

#include "base/error.h"
#include "base/trace_format.h"

extern TraceHeader *trace_log;

static inline bool trace_is_on(void) {
    return UNLIKELY(trace_log != NULL);
}

/* Returns the descriptor of an empty log, or -1. */
MUST_CHECK int trace_log_new(Error *error);
/* Turns tracing on. The descriptor is not needed afterwards. */
MUST_CHECK bool trace_log_attach(int descriptor, Error *error);

COLD int64_t trace_now_ns(void);
COLD PhaseMark phase_mark_now(void);

static inline void trace_phase(Phase phase) {
    if (trace_is_on()) trace_log->timeline.marks[phase] = phase_mark_now();
}

/* A thread is named before its first record. With NULL, it has the name that the kernel knows. */
COLD bool trace_knows_thread(void);
COLD void trace_name_thread(const char *name);
/* Only while tracing is on. Copies the record, whose `end_ns` may wait for trace_end. Returns NULL if the log is full.
 */
COLD TraceRecord *trace_add(const TraceRecord *record, const char *name);

static inline void trace_end(TraceRecord *record, bool has_succeeded) {
    if (LIKELY(!record)) return;
    if (!has_succeeded) record->flags |= TRACE_FAILED;
    record->end_ns = trace_now_ns();
}
