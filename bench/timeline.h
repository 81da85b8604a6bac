/* What `roe bench` keeps of one launch's trace. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

enum { UNKNOWN_FAULT_COUNT = -1, TIMELINE_EVENT_COUNT = 8 };

typedef struct {
    const char *category, *name;
    double start_ms, duration_ms;
    int64_t fault_count;
} Span;

typedef VECTOR(Span) Spans;

typedef struct {
    Spans phases;         /* end to end, in order */
    Spans longest_events; /* class loads, initialisers, collections and compilations: the longest first */
    double total_ms;
} Timeline;

MUST_CHECK bool timeline_read(const char *path, Arena *arena, Timeline *timeline, Error *error);
