#include "gc/policy.h"

#include "base/machine.h"
#include "gc/spaces.h"

#define SMALLEST_HEAP_BYTES (2 * MIB)
#define LARGEST_HEAP_BYTES (31 * GIB)
#define FIRST_EDEN_BYTES (2 * MIB)
/* Should all of eden survive after all, this bounds the pause. */
#define LARGEST_EDEN_BYTES (32 * MIB)
/* What a sticky collection copies in a few milliseconds. Eden is sized so that no more survives. */
#define PAUSE_COPY_BYTES (4 * MIB)
/* An old space below this is compacted in a pause about as short as a sticky one. */
#define CONCURRENT_OLD_BYTES (8 * MIB)
#define FIRST_OLD_BYTES (16 * MIB)
/* Below this, pages that are supplied ahead of need would add too much to the peak. */
#define SUPPLIED_OLD_BYTES (32 * MIB)
/* No partial collection comes before this much more is tenured. */
#define LEAST_GROWTH_BYTES (8 * MIB)
#define HEADROOM_BYTES (256 * KIB)
/* Under a limit on the process: what a small app needs outside the heap, and the room that huge pages need. */
#define OUTSIDE_HEAP_BYTES (4 * MIB)
#define HUGE_PAGE_SPARE_BYTES (32 * MIB)

enum {
    EDEN_PER_SURVIVOR = EDEN_LIMIT_BYTES / SURVIVOR_LIMIT_BYTES,
    TOLERATED_PAUSE_SHARE = 32,             /* sticky collections may take one part in this many of the time */
    FRESH_NANOSECONDS_PER_MIB = 400 * 1000, /* what the kernel takes to supply new pages */
    NEARLY_FULL_SHARE = 50,                 /* HotSpot's overhead limit also wants 2% free */
    FUTILE_COLLECTION_LIMIT = 3,
    HASTY_COLLECTIONS = 15,
    STICKY_PER_PARTIAL_TIME = 3,
};

/* The nursery keeps its pages however full the old space is, so it and its survivors get half of the spare room. */
static size_t largest_eden_bytes(const Policy *policy) {
    size_t size_bytes = MIN(policy->maximum_bytes / 4, MAX(policy->spare_bytes / 3, FIRST_EDEN_BYTES));
    return align_down(MIN(size_bytes, LARGEST_EDEN_BYTES), PAGE_BYTES);
}

bool policy_allows_huge_pages(const Policy *policy) {
    return policy->spare_bytes >= HUGE_PAGE_SPARE_BYTES;
}

void policy_reset_eden(Policy *policy) {
    policy->eden_bytes = MIN(FIRST_EDEN_BYTES, largest_eden_bytes(policy));
}

/* A run that filled eden may have done so many times over. */
void policy_expect_allocation(Policy *policy, size_t size_bytes) {
    if (size_bytes >= FIRST_EDEN_BYTES) policy->expected_eden_bytes = MAX(policy->expected_eden_bytes, 4 * size_bytes);
}

/* Room in proportion to the live data keeps the cost for each promoted byte flat. Near the maximum, marking starts
 * early enough to end in time. Where that would have it run without a break, it is left to compaction. */
static void set_tenured_limits(Policy *policy, size_t needed_bytes) {
    size_t growth_bytes = MAX(2 * needed_bytes + FIRST_OLD_BYTES, policy->initial_bytes) - needed_bytes;
    size_t usable_bytes = policy->maximum_bytes - policy->eden_bytes;
    growth_bytes = MIN(growth_bytes, (usable_bytes - MIN(needed_bytes, usable_bytes)) / 4 * 3);
    policy->tenured_bytes = needed_bytes + growth_bytes;
    policy->trigger_bytes = needed_bytes + growth_bytes - MIN(growth_bytes, needed_bytes) / 8;
    if (growth_bytes < needed_bytes / 4) policy->tenured_bytes = policy->trigger_bytes = policy->maximum_bytes;
}

static void set_limits(Policy *policy, size_t initial_bytes, size_t maximum_bytes, size_t process_limit_bytes) {
    *policy = (Policy){
        .memory_bytes = policy->memory_bytes,
        .expected_eden_bytes = policy->expected_eden_bytes,
        .initial_bytes = initial_bytes,
        .maximum_bytes = align_down(maximum_bytes, PAGE_BYTES),
        .spare_bytes = process_limit_bytes ? process_limit_bytes - MIN(maximum_bytes, process_limit_bytes) : SIZE_MAX,
        .headroom_bytes = HEADROOM_BYTES,
    };
    policy->eden_bytes = MIN(MAX(FIRST_EDEN_BYTES, policy->expected_eden_bytes), largest_eden_bytes(policy));
    set_tenured_limits(policy, 0);
}

/* `percent` is 0 for the default. */
static size_t share_of_memory_bytes(const Policy *policy, double percent) {
    enum { DEFAULT_PERCENT = 25 };
    size_t share_bytes = (size_t)((double)policy->memory_bytes * (percent > 0 ? percent : DEFAULT_PERCENT) / 100);
    return MIN(MAX(share_bytes, FIRST_OLD_BYTES), LARGEST_HEAP_BYTES);
}

void policy_start(Policy *policy) {
    policy->memory_bytes = machine_memory_bytes();
    set_limits(policy, 0, share_of_memory_bytes(policy, 0), 0);
}

/* A limit on the process stands for the machine, as a container's does. By default the heap is then as large as can be
 * full without passing it: an eighth is left for the nursery and the collector's tables. */
static size_t default_maximum_bytes(const Policy *policy, const HeapOptions *options) {
    size_t limit_bytes = options->process_limit_bytes;
    if (!limit_bytes) return share_of_memory_bytes(policy, options->maximum_percent);
    size_t size_bytes = options->maximum_percent > 0 ? (size_t)((double)limit_bytes * options->maximum_percent / 100)
                                                     : (limit_bytes - MIN(limit_bytes, OUTSIDE_HEAP_BYTES)) / 8 * 7;
    return MIN(MAX(size_bytes, SMALLEST_HEAP_BYTES), LARGEST_HEAP_BYTES);
}

bool policy_configure(Policy *policy, const HeapOptions *options, Error *error) {
    size_t maximum_bytes = MIN(options->maximum_bytes, LARGEST_HEAP_BYTES); /* a ceiling, which few apps reach */
    if (!maximum_bytes) maximum_bytes = MAX(default_maximum_bytes(policy, options), options->initial_bytes);
    if (maximum_bytes < SMALLEST_HEAP_BYTES || maximum_bytes > LARGEST_HEAP_BYTES) {
        return error_set(error, "a heap of %zu bytes is not possible: give between 2m and 31g", maximum_bytes);
    }
    if (options->initial_bytes > maximum_bytes) {
        return error_set(error, "the initial heap size (%zu bytes) is larger than the maximum (%zu bytes)",
                         options->initial_bytes, maximum_bytes);
    }
    set_limits(policy, options->initial_bytes, maximum_bytes, options->process_limit_bytes);
    return true;
}

static size_t room_beside(const Policy *policy, size_t used_bytes) {
    size_t limit_bytes = policy->maximum_bytes - policy->headroom_bytes;
    return limit_bytes > used_bytes ? limit_bytes - used_bytes : 0;
}

size_t policy_room_bytes(const Policy *policy) {
    return MIN(room_beside(policy, spaces_used_bytes() + spaces.old.gap_bytes), spaces_unclaimed_bytes());
}

size_t policy_survivor_bytes(const Policy *policy) {
    return policy->hasty_collections ? 0 : policy->eden_bytes / EDEN_PER_SURVIVOR;
}

size_t policy_outside_nursery_bytes(const Policy *policy) {
    return MAX(policy->eden_bytes, FIRST_OLD_BYTES);
}

size_t policy_large_reserve_bytes(const Policy *policy) {
    return MIN(MIN(policy_outside_nursery_bytes(policy), policy->spare_bytes / 8), policy_room_bytes(policy));
}

bool policy_allocates_in_old(const Policy *policy, size_t size_bytes) {
    return size_bytes > MIN(policy->eden_bytes / 2, PAUSE_COPY_BYTES);
}

static size_t tenured_now_bytes(void) {
    return space_used_bytes(&spaces.old) + spaces.large_bytes;
}

/* Enough for one sticky collection, and only what the heap may fill anyway before it is swept. */
size_t policy_supplied_ahead_bytes(const Policy *policy) {
    if (space_extent_bytes(&spaces.old) < SUPPLIED_OLD_BYTES) return 0;
    size_t held_bytes = space_extent_bytes(&spaces.old) + spaces.large_bytes;
    size_t allowed_bytes =
        MIN(policy->trigger_bytes - MIN(held_bytes, policy->trigger_bytes), policy_room_bytes(policy));
    return MIN(allowed_bytes, PAUSE_COPY_BYTES);
}

void policy_note_yield(Policy *policy, CollectionKind kind, size_t freed_bytes, uint64_t cost_nanoseconds) {
    if (kind == COLLECTION_STICKY) {
        policy->sticky_yield = (policy->sticky_yield + (double)freed_bytes / (double)(cost_nanoseconds + 1)) / 2;
        policy->sticky_nanoseconds += cost_nanoseconds;
        return;
    }
    size_t kept_bytes = policy->live_bytes - MIN(policy->former_live_bytes, policy->live_bytes);
    policy->dead_share = (policy->dead_share + (double)freed_bytes / (double)(freed_bytes + kept_bytes + 1)) / 2;
    policy->former_live_bytes = policy->live_bytes;
    policy->partial_nanoseconds = cost_nanoseconds;
    policy->sticky_nanoseconds = 0;
}

/* ART's rule: sticky collections go on while their yield keeps up with a partial one's. Here that is the yield which it
 * would have now, since the two are not due at the same times. They also go on until they have cost a few times what it
 * will, or an app whose objects all outlive the nursery would be marked without a break. */
static bool is_partial_worth_more(const Policy *policy, size_t tenured_bytes) {
    size_t grown_bytes = tenured_bytes - MIN(policy->live_bytes, tenured_bytes);
    if (grown_bytes < LEAST_GROWTH_BYTES ||
        policy->sticky_nanoseconds < STICKY_PER_PARTIAL_TIME * policy->partial_nanoseconds) {
        return false;
    }
    return (double)grown_bytes * policy->dead_share > policy->sticky_yield * (double)policy->partial_nanoseconds;
}

/* Near the maximum it is left to compaction, and below -Xms the user has asked for none. */
bool policy_wants_partial_collection(const Policy *policy, size_t added_bytes) {
    size_t tenured_bytes = tenured_now_bytes() + added_bytes;
    if (tenured_bytes > policy->trigger_bytes) return true;
    return policy->trigger_bytes < policy->maximum_bytes && tenured_bytes > policy->initial_bytes &&
           is_partial_worth_more(policy, tenured_bytes);
}

/* All that is tenured during a marking outlives it, so one that starts early must end early too. */
void policy_note_marking_started(Policy *policy) {
    size_t early_bytes = policy->trigger_bytes - MIN(tenured_now_bytes(), policy->trigger_bytes);
    if (policy->trigger_bytes == policy->maximum_bytes) return;
    policy->trigger_bytes -= early_bytes;
    policy->tenured_bytes -= early_bytes;
}

bool policy_wants_concurrency(const Policy *policy) {
    return !policy->is_fragmented && space_used_bytes(&spaces.old) >= CONCURRENT_OLD_BYTES;
}

bool policy_is_overdue(const Policy *policy, size_t added_bytes) {
    return tenured_now_bytes() + added_bytes > policy->tenured_bytes;
}

bool policy_is_short_of_room(const Policy *policy, size_t size_bytes) {
    /* Near the limit eden is squeezed. Bear that until most of the room that the last collection made is gone. */
    size_t wanted_bytes = MIN(policy->eden_bytes, room_beside(policy, policy->live_bytes) / 4);
    return policy_room_bytes(policy) < MAX(size_bytes, wanted_bytes);
}

bool policy_is_nearly_full(const Policy *policy, size_t size_bytes) {
    return policy_room_bytes(policy) < size_bytes + policy->maximum_bytes / NEARLY_FULL_SHARE;
}

bool policy_gives_up(Policy *policy, size_t size_bytes) {
    bool is_futile = policy_is_nearly_full(policy, 0);
    policy->futile_collections = is_futile ? policy->futile_collections + 1 : 0;
    if (size_bytes <= policy_room_bytes(policy) && policy->futile_collections < FUTILE_COLLECTION_LIMIT) return false;
    policy->futile_collections = 0;
    policy->headroom_bytes = 0;
    return true;
}

void policy_halve_eden(Policy *policy) {
    if (policy->eden_bytes >= 2 * FIRST_EDEN_BYTES) policy->eden_bytes = align_down(policy->eden_bytes / 2, PAGE_BYTES);
}

/* Eden doubles once its being small has cost more than the new pages will, as long as pauses stay short. */
void policy_note_sticky_collection(Policy *policy, Survival survival, uint64_t running_nanoseconds,
                                   uint64_t pause_nanoseconds) {
    if (policy->hasty_collections) policy->hasty_collections--;
    if (survival.aged_bytes >= policy->eden_bytes / 16 && survival.aged_live_bytes > survival.aged_bytes / 8 * 7) {
        policy->hasty_collections = HASTY_COLLECTIONS;
    }
    for (size_t bytes = survival.copied_bytes; bytes > PAUSE_COPY_BYTES; bytes /= 2) policy_halve_eden(policy);
    bool is_cheap = pause_nanoseconds * TOLERATED_PAUSE_SHARE < running_nanoseconds;
    if (is_cheap || 2 * survival.copied_bytes > PAUSE_COPY_BYTES / 4 * 3) {
        policy->costly_nanoseconds /= 2;
        return;
    }
    policy->costly_nanoseconds += pause_nanoseconds;
    if (policy->costly_nanoseconds < policy->eden_bytes * FRESH_NANOSECONDS_PER_MIB / MIB) return;
    policy->costly_nanoseconds = 0;
    policy->eden_bytes = MIN(policy->eden_bytes * 2, largest_eden_bytes(policy));
}

/* The old space is fragmented when it has had to grow although a third of it was gaps. */
void policy_judge_fragmentation(Policy *policy) {
    size_t extent_bytes = space_extent_bytes(&spaces.old);
    policy->is_fragmented = extent_bytes > policy->extent_bytes + extent_bytes / 16 &&
                            spaces.old.gap_bytes > MAX(extent_bytes / 3, CONCURRENT_OLD_BYTES);
}

void policy_note_live_data(Policy *policy, size_t size_bytes) {
    policy->live_bytes = spaces_used_bytes();
    policy->extent_bytes = space_extent_bytes(&spaces.old);
    if (!spaces.old.gap_bytes) policy->is_fragmented = false;
    set_tenured_limits(policy, policy->live_bytes + (size_bytes <= policy->maximum_bytes ? size_bytes : 0));
    if (policy_room_bytes(policy) > 2 * HEADROOM_BYTES) policy->headroom_bytes = HEADROOM_BYTES;
}
