/* The compact record of a stack that a Throwable keeps until someone asks for its StackTraceElements. */
#pragma once

#include "runtime/class.h"

typedef struct {
    MetadataId method;
    uint32_t pc_units;
} BacktraceEntry;

enum { BACKTRACE_DEPTH_LIMIT = 1024 };

/* Throwable.fillInStackTrace: sets `backtrace` and `depth`, leaving out hidden frames and the throwable's own
 * constructors. When the heap is full the trace stays empty and nothing is thrown. May collect. */
void backtrace_fill(Thread *self, Handle throwable);
/* Fills the backtrace that the throwable has already, as far as it has room. Never collects. */
void backtrace_refill(Thread *self, Object *throwable);
/* Gives the throwable an empty backtrace with room for `depth` entries. May collect. */
MUST_CHECK bool backtrace_reserve(Thread *self, Handle throwable, int32_t depth);
/* `index` is below the throwable's `depth`. */
BacktraceEntry backtrace_entry(const Object *throwable, int32_t index);
/* The frame in which it was made. Returns false if that one is hidden, or there is no backtrace. */
bool backtrace_find_thrower(const Object *throwable, BacktraceEntry *entry);
