#include "gc/policy.h"

#include "base/machine.h"
#include "gc/spaces.h"

#define SMALLEST_HEAP_BYTES (2 * MIB)
#define LARGEST_HEAP_BYTES (31 * GIB)
#define FIRST_EDEN_BYTES (2 * MIB)
#define FIRST_OLD_BYTES (16 * MIB)
#define HEADROOM_BYTES (256 * KIB)
/* Under a limit on the process: what a small app needs outside the heap, and the room that huge pages need. */
#define OUTSIDE_HEAP_BYTES (4 * MIB)
#define HUGE_PAGE_SPARE_BYTES (32 * MIB)

enum {
    EDEN_PER_SURVIVOR = EDEN_LIMIT_BYTES / SURVIVOR_LIMIT_BYTES,
    TOLERATED_PAUSE_SHARE = 32,             /* minor collections may take one part in this many of the time */
    FRESH_NANOSECONDS_PER_MIB = 400 * 1000, /* what the kernel takes to supply new pages */
    NEARLY_FULL_SHARE = 50,                 /* HotSpot's overhead limit also wants 2% free */
    FUTILE_COLLECTION_LIMIT = 3,
};

/* The nursery keeps its pages however full the old space is, so it and its survivors get half of the spare room. */
static size_t largest_eden_bytes(const Policy *policy) {
    size_t size_bytes = MIN(policy->maximum_bytes / 4, MAX(policy->spare_bytes / 3, FIRST_EDEN_BYTES));
    return align_down(MIN(size_bytes, EDEN_LIMIT_BYTES), PAGE_BYTES);
}

bool policy_allows_huge_pages(const Policy *policy) {
    return policy->spare_bytes >= HUGE_PAGE_SPARE_BYTES;
}

static void set_limits(Policy *policy, size_t initial_bytes, size_t maximum_bytes, size_t process_limit_bytes) {
    *policy = (Policy){
        .memory_bytes = policy->memory_bytes,
        .initial_bytes = initial_bytes,
        .maximum_bytes = align_down(maximum_bytes, PAGE_BYTES),
        .spare_bytes = process_limit_bytes ? process_limit_bytes - MIN(maximum_bytes, process_limit_bytes) : SIZE_MAX,
        .headroom_bytes = HEADROOM_BYTES,
        .old_bytes = MAX(initial_bytes, FIRST_OLD_BYTES),
    };
    policy->eden_bytes = MIN(FIRST_EDEN_BYTES, largest_eden_bytes(policy));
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
    return room_beside(policy, spaces_used_bytes());
}

size_t policy_survivor_bytes(const Policy *policy) {
    return policy->eden_bytes / EDEN_PER_SURVIVOR;
}

bool policy_allocates_in_old(const Policy *policy, size_t size_bytes) {
    return size_bytes > policy->eden_bytes / 2;
}

bool policy_wants_full_collection(const Policy *policy, size_t size_bytes) {
    size_t added_bytes = policy_allocates_in_old(policy, size_bytes) ? size_bytes : 0;
    if (space_used_bytes(&spaces.old) + added_bytes > policy->old_bytes) return true;
    /* Near the limit eden is squeezed. Bear that until most of the room that the last full collection made is gone. */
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

/* Eden doubles once its being small has cost more than the new pages will. */
void policy_note_minor_collection(Policy *policy, uint64_t running_nanoseconds, uint64_t pause_nanoseconds) {
    if (pause_nanoseconds * TOLERATED_PAUSE_SHARE < running_nanoseconds) {
        policy->costly_nanoseconds /= 2;
        return;
    }
    policy->costly_nanoseconds += pause_nanoseconds;
    if (policy->costly_nanoseconds < policy->eden_bytes * FRESH_NANOSECONDS_PER_MIB / MIB) return;
    policy->costly_nanoseconds = 0;
    policy->eden_bytes = MIN(policy->eden_bytes * 2, largest_eden_bytes(policy));
}

/* Room in proportion to the live data keeps the cost for each promoted byte flat. */
void policy_note_full_collection(Policy *policy, size_t size_bytes) {
    policy->live_bytes = spaces_used_bytes();
    size_t needed_bytes = policy->live_bytes + (size_bytes <= policy->maximum_bytes ? size_bytes : 0);
    policy->old_bytes = MAX(2 * needed_bytes + MAX(policy->eden_bytes, FIRST_OLD_BYTES), policy->initial_bytes);
    if (policy_room_bytes(policy) > 2 * HEADROOM_BYTES) policy->headroom_bytes = HEADROOM_BYTES;
}

void policy_shrink_eden(Policy *policy) {
    if (policy->eden_bytes >= 2 * FIRST_EDEN_BYTES) policy->eden_bytes = align_down(policy->eden_bytes / 2, PAGE_BYTES);
}
