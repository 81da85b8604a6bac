/* The events of classes and their methods in the trace log. These are only for while tracing is on. */
#pragma once

#include "base/trace_log.h"
#include "runtime/types.h"

/* The caller passes the result of these two to trace_end. */
COLD TraceRecord *class_trace_begin(const Thread *self, const Class *class, TraceKind kind, int64_t start_ns);
COLD TraceRecord *class_trace_begin_compilation(const Thread *self, const Method *method, bool is_for_loop);
/* The app has asked by name for a class that its image holds. */
COLD void class_trace_first_request(const Thread *self, const Class *class);
