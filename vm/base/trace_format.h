/* The trace log: a sealed memory file in which one launch notes its course. It outlasts a process that is killed.
 *
 *   0                   Timeline    the supervisor's, which the app's process does not map
 *   TRACE_APP_OFFSET    TraceHeader the app's process writes this and the rest, so none of it is to be trusted
 *                       TraceRecord...
 *
 * Times are nanoseconds of CLOCK_MONOTONIC. Needs no libc. */
#pragma once

#include "base/macros.h"

/* In the order in which they come. A launch has only some of them. */
typedef enum {
    PHASE_CLIENT,
    PHASE_START,
    PHASE_BOOT,
    PHASE_REQUEST,
    PHASE_CACHE,
    PHASE_POOL,
    PHASE_FORK,
    PHASE_SANDBOX,
    PHASE_SETUP,
    PHASE_MAIN,
    PHASE_SHUTDOWN,
    PHASE_EXIT,
    PHASE_END, /* of one process's part */
    PHASE_COUNT,
} Phase;

/* When a phase began, or 0; and the page faults that the process had taken by then. */
typedef struct {
    int64_t time_ns, fault_count;
} PhaseMark;

/* What one process saw. */
typedef struct {
    PhaseMark marks[PHASE_COUNT];
} Timeline;

typedef struct {
    Timeline timeline;
    uint64_t claimed_bytes; /* for records; more than there is room for, once some have been dropped */
    uint64_t dropped_count;
} TraceHeader;

typedef enum {
    TRACE_UNWRITTEN,
    TRACE_THREAD, /* names a thread, and has no times */
    TRACE_CLASS_LOAD,
    TRACE_CLASS_INITIALIZATION,
    TRACE_COLLECTION,
    TRACE_COMPILATION,
    TRACE_KIND_COUNT,
} TraceKind;

typedef enum { TRACE_BOOT_LOADER, TRACE_PLATFORM_LOADER, TRACE_APP_LOADER, TRACE_OTHER_LOADER } TraceLoader;

enum { TRACE_FAILED = 1, TRACE_HIDDEN = 2, TRACE_FROM_IMAGE = 4, TRACE_LOOP_ENTRY = 8 };

typedef struct {
    uint16_t name_bytes; /* written first, and never 0 */
    uint8_t kind, flags; /* the kind is written last */
    uint32_t thread;     /* counts from 1; 0 for a collection, which may be the work of several */
    int64_t detail;      /* a class's TraceLoader; the nanoseconds for which a collection stopped the app */
    int64_t start_ns, end_ns;
    char name[]; /* terminated, and padded to TRACE_ALIGNMENT */
} TraceRecord;

enum { TRACE_ALIGNMENT = 8, TRACE_APP_OFFSET = PAGE_BYTES, TRACE_LOG_BYTES = 64 * MIB };
