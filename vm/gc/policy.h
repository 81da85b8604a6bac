/* Decides how large each space may grow, and when to give up. It moves nothing. */
#pragma once

#include "gc/heap.h"

typedef struct {
    size_t memory_bytes; /* the machine's, or its container's */
    size_t initial_bytes, maximum_bytes;
    size_t spare_bytes;          /* what the process may have beside a full heap */
    size_t headroom_bytes;       /* kept back from the maximum, for the handler of an OutOfMemoryError */
    size_t eden_bytes;           /* a minor collection is due when eden holds this much */
    size_t old_bytes;            /* a full one when the old space does */
    size_t live_bytes;           /* after the last full collection */
    uint64_t costly_nanoseconds; /* spent in minor collections that a larger eden would have made rarer */
    unsigned futile_collections; /* full ones in a row that left almost no room */
} Policy;

void policy_start(Policy *policy);
MUST_CHECK bool policy_configure(Policy *policy, const HeapOptions *options, Error *error);

/* What may still be allocated before the heap is at its limit. */
size_t policy_room_bytes(const Policy *policy);
size_t policy_survivor_bytes(const Policy *policy);
bool policy_allows_huge_pages(const Policy *policy);
/* Whether an object is too large to be worth copying. */
bool policy_allocates_in_old(const Policy *policy, size_t size_bytes);
/* Whether the old space has to be collected before `size_bytes` more are allocated. */
bool policy_wants_full_collection(const Policy *policy, size_t size_bytes);
/* After a full collection: whether allocating `size_bytes` would leave almost no room. */
bool policy_is_nearly_full(const Policy *policy, size_t size_bytes);
/* After every full collection that an allocation forced: whether it must fail. */
bool policy_gives_up(Policy *policy, size_t size_bytes);

/* `running_nanoseconds` is how long the app ran before this pause. */
void policy_note_minor_collection(Policy *policy, uint64_t running_nanoseconds, uint64_t pause_nanoseconds);
/* `size_bytes` are about to be allocated. */
void policy_note_full_collection(Policy *policy, size_t size_bytes);
void policy_shrink_eden(Policy *policy);
