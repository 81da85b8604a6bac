/* Decides how large each space may grow, which collection comes next, and when to give up. It moves nothing.
 * "Tenured" is the old space and the large objects together. A yield is in bytes freed for each nanosecond. */
#pragma once

#include "gc/heap.h"
#include "gc/scavenge.h"

typedef struct {
    size_t memory_bytes; /* the machine's, or its container's */
    size_t initial_bytes, maximum_bytes;
    size_t spare_bytes;    /* what the process may have beside a full heap */
    size_t headroom_bytes; /* kept back from the maximum, for the handler of an OutOfMemoryError */

    size_t expected_eden_bytes;  /* what it starts at, if its pages were supplied before the app came; or 0 */
    size_t eden_bytes;           /* a sticky collection is due when eden holds this much */
    uint64_t costly_nanoseconds; /* spent in sticky collections that a larger eden would have made rarer */
    unsigned hasty_collections;  /* so many more promote at once, since ageing has been freeing little */

    size_t live_bytes;    /* after the last partial or full collection */
    size_t extent_bytes;  /* of the old space, then */
    size_t trigger_bytes; /* a partial collection is due when this much is tenured */
    size_t tenured_bytes; /* and should be over before this much is */

    double sticky_yield;          /* a running mean */
    uint64_t sticky_nanoseconds;  /* spent since the last larger collection */
    uint64_t partial_nanoseconds; /* what that one cost */
    double dead_share;        /* of what was tenured between such collections, how much they freed: a running mean */
    size_t former_live_bytes; /* `live_bytes` when that was last measured */

    bool is_fragmented;
    unsigned futile_collections; /* compactions in a row that left almost no room */
} Policy;

void policy_start(Policy *policy);
MUST_CHECK bool policy_configure(Policy *policy, const HeapOptions *options, Error *error);

/* Before it is configured: an earlier run of the app has used so much of eden. */
void policy_expect_allocation(Policy *policy, size_t size_bytes);

/* What may still be allocated before the heap is at its limit. Gaps are no room until they are compacted away. */
size_t policy_room_bytes(const Policy *policy);
size_t policy_survivor_bytes(const Policy *policy);
/* A sticky collection is due when this much has been allocated outside the nursery. */
size_t policy_outside_nursery_bytes(const Policy *policy);
/* How much of the large objects' freed memory to keep for the next ones. */
size_t policy_large_reserve_bytes(const Policy *policy);
bool policy_allows_huge_pages(const Policy *policy);
/* How far beyond a growing old space its pages should be ready. */
size_t policy_supplied_ahead_bytes(const Policy *policy);
/* Whether an object is too large to be worth copying. */
bool policy_allocates_in_old(const Policy *policy, size_t size_bytes);

/* Whether only a compaction can make enough room before `size_bytes` more are allocated. */
bool policy_is_short_of_room(const Policy *policy, size_t size_bytes);
/* `added_bytes` are about to be tenured. */
bool policy_wants_partial_collection(const Policy *policy, size_t added_bytes);
/* Whether a partial collection should mark beside the app and sweep, or else stop it and compact. */
bool policy_wants_concurrency(const Policy *policy);
/* Whether marking has fallen so far behind that the app must help. */
bool policy_is_overdue(const Policy *policy, size_t added_bytes);
/* After a compaction: whether allocating `size_bytes` would leave almost no room. */
bool policy_is_nearly_full(const Policy *policy, size_t size_bytes);
/* After every compaction that a lack of room forced: whether the allocation must fail. */
bool policy_gives_up(Policy *policy, size_t size_bytes);

/* `running_nanoseconds` is how long the app ran before this pause. */
void policy_note_sticky_collection(Policy *policy, Survival survival, uint64_t running_nanoseconds,
                                   uint64_t pause_nanoseconds);
/* After every collection, and after policy_note_live_data. */
void policy_note_yield(Policy *policy, CollectionKind kind, size_t freed_bytes, uint64_t cost_nanoseconds);
/* For a concurrent marking that policy_wants_partial_collection asked for. */
void policy_note_marking_started(Policy *policy);
/* Just before the old space is swept. */
void policy_judge_fragmentation(Policy *policy);
/* After a partial or full collection. `size_bytes` are about to be allocated. */
void policy_note_live_data(Policy *policy, size_t size_bytes);
void policy_halve_eden(Policy *policy);
void policy_reset_eden(Policy *policy);
