/* Runs the collections that the policy and the runtime ask for. */
#include "base/arena.h"
#include "base/trace_log.h"
#include "gc/check.h"
#include "gc/compact.h"
#include "gc/image.h"
#include "gc/large.h"
#include "gc/log.h"
#include "gc/mark.h"
#include "gc/state.h"
#include "gc/supply.h"
#include "gc/sweep.h"

#include <time.h>

/* What is traced between two looks at the safepoint, and at most in a pause that tries to end a marking. */
#define SLICE_BYTES (64 * KIB)
#define REMARK_BYTES MIB
/* An app that holds less than this is left as it is when idle. */
#define WORTH_TRIMMING_BYTES (16 * MIB)
#define IDLE_NANOSECONDS UINT64_C(2000000000)

enum {
    REMARK_ATTEMPTS = 8,
    HELP_PER_TENURED_BYTE = 3,
    IDLE_PER_COLLECTION_TIME = 20,
    /* Stress goes round a cycle of collections. At these steps it starts marking, ends it, and compacts. */
    STRESS_MARK_STEP = 7,
    STRESS_REMARK_STEP = 23,
    STRESS_CYCLE = 32,
    STRESS_SLICE_BYTES = 1024,
    STRESS_OLD_BYTES_PER_STEP = 32 * 1024,
};

static struct {
    bool is_marking;
    Collection marking;
    unsigned remark_attempts;
    uint64_t resumed_nanoseconds; /* when the last sticky collection ended */
    uint64_t stress_steps;
} collector;

static uint64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static uint64_t now_nanoseconds(void) {
    return read_clock(CLOCK_MONOTONIC);
}

/* Accounts */

static Collection begin_collection(CollectionCause cause, CollectionKind kind) {
    if (heap.options.check) check_heap("before a collection", kind != COLLECTION_STICKY);
    heap_note_peaks();
    Census before = log_take_census(heap.options.verbose);
    return (Collection){.cause = cause, .kind = kind, .before = before, .start_nanoseconds = now_nanoseconds()};
}

static void end_collection(Collection *collection, uint64_t pause_start_nanoseconds) {
    large_trim(policy_large_reserve_bytes(&heap.policy));
    supply_plan_old_space(false);
    heap.outside_nursery_bytes = 0;
    collection->after = log_take_census(false);
    CollectionTotals *totals = &heap.statistics.collections[collection->kind];
    totals->count++;
    embedder_collection_finished(collection->kind == COLLECTION_STICKY);
    collection->end_nanoseconds = now_nanoseconds();
    collection->pause_nanoseconds += collection->end_nanoseconds - pause_start_nanoseconds;
    uint64_t cost_nanoseconds =
        collection->first_pause_nanoseconds + collection->pause_nanoseconds + collection->beside_nanoseconds;
    totals->nanoseconds += cost_nanoseconds;

    const Census *before = &collection->before, *after = &collection->after;
    size_t freed_bytes = before->size_bytes + before->large_bytes - after->size_bytes - after->large_bytes;
    policy_note_yield(&heap.policy, collection->kind, freed_bytes, cost_nanoseconds);
    heap_note_collected(collection);
    if (trace_is_on()) log_trace_collection(collection);
    if (heap.options.verbose) log_collection(collection);
    if (heap.options.check) check_heap("after a collection", false);
}

/* The three ways to collect */

/* Returns the bytes that it copied. */
static size_t collect_nursery(CollectionCause cause, size_t survivor_bytes) {
    Collection collection = begin_collection(cause, COLLECTION_STICKY);
    const uint8_t *old_top = spaces.old.top;
    Survival survival = scavenge(survivor_bytes, collector.is_marking);
    end_collection(&collection, collection.start_nanoseconds);
    if (cause == CAUSE_ALLOCATION && !heap.options.stress) {
        uint64_t running_nanoseconds = collection.start_nanoseconds - collector.resumed_nanoseconds;
        policy_note_sticky_collection(&heap.policy, survival, running_nanoseconds, collection.pause_nanoseconds);
        heap_consider_huge_pages(MAX(heap.policy.eden_bytes, space_used_bytes(&spaces.old)));
    }
    supply_plan_old_space(cause == CAUSE_ALLOCATION && spaces.old.top > old_top);
    collector.resumed_nanoseconds = collection.end_nanoseconds;
    return survival.copied_bytes;
}

static Discovery discovery_for(SoftPolicy soft_policy) {
    const Policy *policy = &heap.policy;
    size_t free_bytes = policy->maximum_bytes - MIN(policy->live_bytes, policy->maximum_bytes);
    return (Discovery){.soft_policy = soft_policy, .free_bytes = free_bytes};
}

static void abandon_marking(void) {
    if (!collector.is_marking) return;
    collector.is_marking = false;
    mark_abandon();
    supply_plan_bitmaps(false);
    const Collection *marking = &collector.marking;
    heap.statistics.collections[COLLECTION_PARTIAL].nanoseconds +=
        marking->first_pause_nanoseconds + marking->pause_nanoseconds + marking->beside_nanoseconds;
}

typedef struct {
    CollectionCause cause;
    CollectionKind kind;
    Discovery discovery;
    size_t size_bytes; /* about to be allocated */
    Ref *extra_roots;
    size_t extra_count;
} Compaction;

/* Returns whether clearing soft references might free more. */
static bool compact(Compaction compaction) {
    Policy *policy = &heap.policy;
    abandon_marking();
    Collection collection = begin_collection(compaction.cause, compaction.kind);
    bool is_full = compaction.kind == COLLECTION_FULL;
    mark_start(is_full ? spaces.zygote.start : spaces.nursery_base, compaction.discovery);
    mark_shade_roots();
    for (size_t i = 0; i < compaction.extra_count; i++) mark_shade(compaction.extra_roots[i]);
    bool met_soft_reference = mark_finish();
    if (is_full) sweep_zygote_space();
    compact_heap(compaction.extra_roots, compaction.extra_count);
    if (is_full) table_release(MARKS, sizeof *MARKS, &spaces.zygote);
    policy_note_live_data(policy, compaction.size_bytes);
    space_trim(&spaces.old, policy->tenured_bytes - MIN(spaces.large_bytes, policy->tenured_bytes));
    /* A heap near its limit cannot fill eden, so it should not hold eden's pages either. */
    space_trim(&spaces.eden, heap.options.stress ? EDEN_LIMIT_BYTES : policy_room_bytes(policy));
    end_collection(&collection, collection.start_nanoseconds);
    return met_soft_reference;
}

/* The roots are shaded now only to give the marker its work. It is the last look at them that counts. */
static void start_marking(CollectionCause cause) {
    collector.marking = begin_collection(cause, COLLECTION_PARTIAL);
    collector.marking.is_concurrent = collector.is_marking = true;
    collector.remark_attempts = 0;
    supply_plan_bitmaps(spaces.uses_huge_pages);
    mark_start(OLD_BASE, discovery_for(SOFT_KEEP_RECENT));
    mark_shade_roots();
    collector.marking.first_pause_nanoseconds = now_nanoseconds() - collector.marking.start_nanoseconds;
}

static void trim(void) {
    if (heap.options.stress) return; /* the poison should stay */
    space_trim(&spaces.eden, 0);
    space_trim(&spaces.survivor, 0);
    space_trim(&spaces.spare_survivor, 0);
    space_trim(&spaces.old, 0);
    sweep_release_gaps();
    table_release(MARKS, sizeof *MARKS, &spaces.old);
    large_trim(0);
}

/* An idle app can spare the time for a compaction, if its gaps are many. */
static void trim_for_idleness(void) {
    if (spaces.old.gap_bytes > space_extent_bytes(&spaces.old) / 2) {
        compact((Compaction){CAUSE_IDLE, COLLECTION_PARTIAL, discovery_for(SOFT_KEEP_RECENT), 0, NULL, 0});
    }
    policy_reset_eden(&heap.policy);
    trim();
}

/* Marking goes on if this finds more than `budget_bytes` to trace, beside what it promotes. */
static void remark(size_t budget_bytes) {
    Collection *marking = &collector.marking;
    size_t promoted_bytes = collect_nursery(marking->cause, 0);
    uint64_t start_nanoseconds = now_nanoseconds();
    mark_shade_roots();
    if (++collector.remark_attempts < REMARK_ATTEMPTS && budget_bytes != SIZE_MAX &&
        !mark_trace_with_loaders(budget_bytes + promoted_bytes)) {
        marking->pause_nanoseconds += now_nanoseconds() - start_nanoseconds;
        return;
    }
    mark_finish();
    collector.is_marking = false;
    supply_plan_bitmaps(false);
    heap_note_peaks();
    marking->before = log_take_census(false);
    embedder_sweep_weak(false, mark_find_live, NULL);
    large_sweep();
    policy_judge_fragmentation(&heap.policy);
    sweep_old_space();
    policy_note_live_data(&heap.policy, 0);
    end_collection(marking, start_nanoseconds);
    if (marking->cause == CAUSE_IDLE) trim_for_idleness();
}

/* Marks in a pause, for a marker that is behind. */
static void help_marking(size_t budget_bytes) {
    uint64_t start_nanoseconds = now_nanoseconds();
    bool is_done = mark_trace(budget_bytes);
    collector.marking.pause_nanoseconds += now_nanoseconds() - start_nanoseconds;
    if (is_done) remark(REMARK_BYTES);
}

/* Choosing among them */

static void collect_partially(CollectionCause cause, size_t size_bytes) {
    if (policy_wants_concurrency(&heap.policy)) {
        if (cause == CAUSE_ALLOCATION) policy_note_marking_started(&heap.policy);
        start_marking(cause == CAUSE_ALLOCATION ? CAUSE_BACKGROUND : cause);
        return;
    }
    compact((Compaction){cause, COLLECTION_PARTIAL, discovery_for(SOFT_KEEP_RECENT), size_bytes, NULL, 0});
    if (cause == CAUSE_IDLE) trim_for_idleness();
}

/* Stress starts by collecting at every allocation, and eases off so that a long program still finishes. */
static void take_stress_step(size_t size_bytes) {
    uint64_t cycle = collector.stress_steps / STRESS_CYCLE, step = collector.stress_steps++ % STRESS_CYCLE;
    if (step == STRESS_CYCLE - 1) {
        CollectionKind kind = cycle % 2 ? COLLECTION_FULL : COLLECTION_PARTIAL;
        compact((Compaction){CAUSE_ALLOCATION, kind, discovery_for(SOFT_KEEP_RECENT), size_bytes, NULL, 0});
    } else if (collector.is_marking && step == STRESS_REMARK_STEP && cycle % 4 != 3) {
        remark(SIZE_MAX);
    } else if (collector.is_marking && step > STRESS_MARK_STEP) {
        help_marking(STRESS_SLICE_BYTES);
    } else if (!collector.is_marking && step == STRESS_MARK_STEP) {
        start_marking(CAUSE_BACKGROUND);
    }
    size_t period = 1 + cycle + space_used_bytes(&spaces.old) / STRESS_OLD_BYTES_PER_STEP;
    heap.stress_allocations_left = (heap.options.stress_period ? heap.options.stress_period : period) - 1;
}

/* The last resorts: a compaction, then a full one that clears soft references. Returns false if the heap is full. */
static bool make_room(size_t size_bytes) {
    Policy *policy = &heap.policy;
    CollectionKind kind = policy->futile_collections ? COLLECTION_FULL : COLLECTION_PARTIAL;
    bool met_soft_reference =
        compact((Compaction){CAUSE_ALLOCATION, kind, discovery_for(SOFT_KEEP_RECENT), size_bytes, NULL, 0});
    if ((met_soft_reference || kind != COLLECTION_FULL) && policy_is_nearly_full(policy, size_bytes)) {
        compact((Compaction){CAUSE_ALLOCATION, COLLECTION_FULL, discovery_for(SOFT_KEEP_NONE), size_bytes, NULL, 0});
    }
    return !policy_gives_up(policy, size_bytes);
}

Object *heap_collect_and_allocate(AllocationBuffer *buffer, LayoutKind kind, size_t size_bytes) {
    Policy *policy = &heap.policy;
    heap_retire_buffer(buffer);
    size_t outside_bytes = heap.outside_nursery_bytes;
    size_t copied_bytes = collect_nursery(CAUSE_ALLOCATION, policy_survivor_bytes(policy));
    if (heap.options.stress) take_stress_step(size_bytes);
    bool is_outside = heap_counts_as_large(kind, size_bytes) || policy_allocates_in_old(policy, size_bytes);
    size_t added_bytes = is_outside ? size_bytes : 0;
    if (!policy_is_short_of_room(policy, size_bytes)) {
        if (!collector.is_marking) {
            if (policy_wants_partial_collection(policy, added_bytes)) collect_partially(CAUSE_ALLOCATION, size_bytes);
        } else if (policy_is_overdue(policy, added_bytes)) {
            help_marking(SLICE_BYTES + HELP_PER_TENURED_BYTE * (copied_bytes + outside_bytes));
        }
        Object *object = heap_allocate_anyway(buffer, kind, size_bytes);
        if (object) return object;
    }
    return make_room(size_bytes) ? heap_allocate_anyway(buffer, kind, size_bytes) : NULL;
}

void heap_collect_nursery(CollectionCause cause) {
    collect_nursery(cause, policy_survivor_bytes(&heap.policy));
}

void heap_collect_partially(CollectionCause cause) {
    if (collector.is_marking) {
        remark(SIZE_MAX);
        return;
    }
    /* Marking would keep whatever the cards that are dirty now refer to. */
    if (policy_wants_concurrency(&heap.policy)) heap_collect_nursery(cause);
    collect_partially(cause, 0);
}

/* An app that asks for a collection wants its memory back. */
void heap_collect_fully(bool clear_soft_references) {
    Discovery discovery = discovery_for(clear_soft_references ? SOFT_KEEP_NONE : SOFT_KEEP_RECENT);
    compact((Compaction){CAUSE_EXPLICIT, COLLECTION_FULL, discovery, 0, NULL, 0});
    policy_halve_eden(&heap.policy);
    trim();
}

void heap_try_to_finish_marking(void) {
    if (collector.is_marking) remark(REMARK_BYTES);
}

bool heap_is_marking(void) {
    return collector.is_marking;
}

bool heap_mark_a_while(void) {
    uint64_t start_nanoseconds = read_clock(CLOCK_THREAD_CPUTIME_ID);
    bool is_done = mark_trace(heap.options.stress ? STRESS_SLICE_BYTES : SLICE_BYTES);
    collector.marking.beside_nanoseconds += read_clock(CLOCK_THREAD_CPUTIME_ID) - start_nanoseconds;
    return !is_done;
}

uint64_t heap_idle_delay_nanoseconds(void) {
    pthread_mutex_lock(&heap.lock);
    size_t held_bytes =
        heap.policy.eden_bytes + space_extent_bytes(&spaces.old) + spaces.large_bytes + large_stale_bytes();
    pthread_mutex_unlock(&heap.lock);
    if (held_bytes < WORTH_TRIMMING_BYTES) return 0;
    return MAX(IDLE_NANOSECONDS, IDLE_PER_COLLECTION_TIME * heap.policy.partial_nanoseconds);
}

/* The shared spaces */

/* Whoever starts from here starts small, and has collected nothing. */
static void start_afresh(void) {
    embedder_collection_finished(false);
    if (heap.options.check) check_heap("after packing a shared space", true);
    policy_reset_eden(&heap.policy);
    policy_note_live_data(&heap.policy, 0);
    heap_forget_statistics();
}

Bytes heap_freeze_image(const Ref *hot, size_t hot_count) {
    SCOPED_ARENA(arena);
    Ref *first = arena_copy(&arena, hot, hot_count * sizeof *hot);
    compact((Compaction){CAUSE_EXPLICIT, COLLECTION_FULL, discovery_for(SOFT_KEEP_RECENT), 0, first, hot_count});
    Bytes image = image_absorb(first, hot_count);
    start_afresh();
    return image;
}

void heap_pack_zygote_space(void) {
    compact((Compaction){CAUSE_EXPLICIT, COLLECTION_FULL, {.is_closed = true}, 0, NULL, 0});
    image_add_zygote_space();
    start_afresh();
}

void heap_discard(void) {
    abandon_marking();
    sweep_forget_gaps();
    large_discard();
    spaces_discard();
    heap.outside_nursery_bytes = 0;
    heap_forget_statistics();
}
