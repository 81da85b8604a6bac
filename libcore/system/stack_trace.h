/* StackTraceElements, from the VM's records of frames. */
#pragma once

#include "runtime/backtrace.h"

/* NULL if the class does not say. */
const char *class_source_file(const Class *class);
/* A StackTraceElement[]. The frames are not in the heap, and their classes are kept alive. May collect. */
MUST_CHECK Object *stack_trace_new(Thread *self, const BacktraceEntry *frames, size_t count);
