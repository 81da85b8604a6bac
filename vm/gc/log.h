/* The account of a collection: the line that -verbose:gc prints, in ART's form, or its event in a trace. */
#pragma once

#include "gc/heap.h"

typedef struct {
    size_t object_count, size_bytes; /* in the nursery and the old space */
    size_t large_count, large_bytes;
} Census;

/* Counting the objects takes a walk over eden, so it is done only if `counts_eden`. */
Census log_take_census(bool counts_eden);

typedef struct {
    CollectionCause cause;
    CollectionKind kind;
    bool is_concurrent;
    Census before, after;             /* the pause in which it freed them */
    uint64_t first_pause_nanoseconds; /* concurrent: the one that started the marking */
    uint64_t pause_nanoseconds;       /* all its other pauses together */
    uint64_t beside_nanoseconds;      /* processor time outside the pauses */
    uint64_t start_nanoseconds, end_nanoseconds;
} Collection;

void log_collection(const Collection *collection);
void log_trace_collection(const Collection *collection);
