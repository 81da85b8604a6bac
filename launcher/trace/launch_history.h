/* One launch, put together from its launcher's note and its trace log. Whatever the log holds, the phases lie end to
 * end, each event lies within the launch, and the events of one thread nest. Times count from the launch's start. */
#pragma once

#include "base/reader.h"
#include "base/vector.h"
#include "launcher/trace_link.h"

/* Every time is a multiple of this, and so exact as a binary fraction of a microsecond. A reader of JSON then cannot
 * round one event's end past the next one's start. */
enum { HISTORY_TICK_NS = 125 };

typedef struct {
    const char *name;
    int64_t start_ns, end_ns;
    int64_t fault_count; /* -1 if it is not known */
} HistoryPhase;

typedef struct {
    TraceKind kind;
    unsigned flags;
    uint32_t thread;
    bool is_unfinished;
    int64_t detail;
    int64_t start_ns, end_ns;
    int64_t own_ns; /* without the events inside it */
    const char *name;
    size_t order; /* in the log */
} HistoryEvent;

typedef struct {
    VECTOR(HistoryPhase) phases;
    VECTOR(HistoryEvent) threads, events; /* the events by thread and then by start */
    int64_t length_ns;
    uint64_t dropped_count;
    bool has_ended; /* the launcher said how */
    Verdict verdict;
    uint32_t exit_code;
} LaunchHistory;

/* `log` may be -1. */
LaunchHistory launch_history_read(const TraceNote *note, int log, Arena *arena);
