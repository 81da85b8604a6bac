/* Hands out memory, and runs the collections that the policy asks for. */
#include "gc/heap.h"

#include "gc/check.h"
#include "gc/compact.h"
#include "gc/image.h"
#include "gc/mark.h"
#include "gc/policy.h"
#include "gc/scavenge.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Small enough to stay in the first-level cache between being zeroed and being filled. */
#define BUFFER_BYTES (16 * KIB)
/* A heap that has grown to this gains more from huge pages than it can waste on them. */
#define LARGE_HEAP_BYTES (4 * MIB)
enum { STRESS_FULL_PERIOD = 32, STRESS_COLLECTIONS_PER_STEP = 32, STRESS_OLD_BYTES_PER_STEP = 32 * 1024 };

static struct {
    pthread_mutex_t lock; /* guards the spaces' tops while the world runs */
    HeapOptions options;
    Policy policy;
    HeapStatistics statistics;
    uint64_t resumed_nanoseconds; /* when the last collection ended */
    size_t stress_allocations_left;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool heap_reserve(Error *error) {
    policy_start(&heap.policy);
    return spaces_reserve(error);
}

bool heap_configure(const HeapOptions *options, Error *error) {
    if (!policy_configure(&heap.policy, options, error)) return false;
    heap.options = *options;
    spaces.is_stressed = options->stress;
    return true;
}

bool heap_is_young(Ref ref) {
    return spaces_is_young(ref);
}

bool heap_is_in_image(Ref ref) {
    return ref && !spaces_is_collected(ref);
}

/* Allocation */

/* Memory that has been taken from a space, of which the first `stale_bytes` are not yet zero. */
typedef struct {
    uint8_t *start;
    size_t size_bytes, stale_bytes;
} Claim;

static Claim claim_from(Space *space, size_t size_bytes) {
    size_t written_bytes = space->written_end > space->top ? (size_t)(space->written_end - space->top) : 0;
    return (Claim){space_take(space, size_bytes), size_bytes, MIN(size_bytes, written_bytes)};
}

static void grow_into_huge_pages(size_t size_bytes) {
    if (size_bytes >= LARGE_HEAP_BYTES && policy_allows_huge_pages(&heap.policy)) spaces_use_huge_pages(true);
}

/* Claims at least `size_bytes`, or nothing if a collection is due. */
static Claim claim_memory(size_t size_bytes) {
    const Policy *policy = &heap.policy;
    size_t room_bytes = policy_room_bytes(policy);
    if (size_bytes > room_bytes) return (Claim){0};
    if (policy_allocates_in_old(policy, size_bytes)) {
        if (space_used_bytes(&spaces.old) + size_bytes > policy->old_bytes) return (Claim){0};
        grow_into_huge_pages(space_used_bytes(&spaces.old) + size_bytes);
        space_record_object(&spaces.old, spaces.old.top, size_bytes);
        return claim_from(&spaces.old, size_bytes);
    }
    size_t used_bytes = space_used_bytes(&spaces.eden);
    if (used_bytes + size_bytes > policy->eden_bytes) return (Claim){0};
    /* Under stress there are no buffers, so that every allocation is counted. */
    if (!heap.options.stress && size_bytes < BUFFER_BYTES / 4) {
        room_bytes = MIN(room_bytes, policy->eden_bytes - used_bytes);
        size_bytes = MIN(BUFFER_BYTES, room_bytes);
    }
    return claim_from(&spaces.eden, size_bytes);
}

/* What the object leaves of the claim becomes the buffer. */
static Object *use_claim(AllocationBuffer *buffer, Claim claim, size_t size_bytes) {
    if (!claim.start) return NULL;
    memset(claim.start, 0, claim.stale_bytes);
    if (claim.size_bytes > size_bytes) {
        *buffer = (AllocationBuffer){claim.start + size_bytes, claim.start + claim.size_bytes};
    }
    return (Object *)claim.start;
}

Object *heap_allocate_slowly(AllocationBuffer *buffer, size_t size_bytes) {
    Claim claim = {0};
    pthread_mutex_lock(&heap.lock);
    if (!heap.options.stress) {
        claim = claim_memory(size_bytes);
    } else if (heap.stress_allocations_left) {
        heap.stress_allocations_left--;
        claim = claim_memory(size_bytes);
    }
    pthread_mutex_unlock(&heap.lock);
    return use_claim(buffer, claim, size_bytes);
}

void heap_retire_buffer(AllocationBuffer *buffer) {
    if (!buffer->end) return;
    pthread_mutex_lock(&heap.lock);
    if (buffer->end == spaces.eden.top) space_truncate(&spaces.eden, buffer->next);
    pthread_mutex_unlock(&heap.lock);
    *buffer = (AllocationBuffer){0};
}

/* Collection */

typedef struct {
    bool is_minor;
    uint64_t start_nanoseconds;
    size_t used_bytes;
} Pause;

static uint64_t now_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static Pause begin_pause(bool is_minor) {
    if (heap.options.check) check_heap("before a collection", !is_minor);
    heap.statistics.peak_used_bytes = heap_statistics().peak_used_bytes;
    return (Pause){is_minor, now_nanoseconds(), spaces_used_bytes()};
}

/* Stress starts by collecting at every allocation, and eases off so that a long program still finishes. */
static size_t stress_period(void) {
    if (heap.options.stress_period) return heap.options.stress_period;
    return 1 +
           (heap.statistics.collections[COLLECTION_STICKY].count + heap.statistics.collections[COLLECTION_FULL].count) /
               STRESS_COLLECTIONS_PER_STEP +
           space_used_bytes(&spaces.old) / STRESS_OLD_BYTES_PER_STEP;
}

static void end_pause(Pause pause) {
    embedder_collection_finished(pause.is_minor);
    uint64_t pause_nanoseconds = now_nanoseconds() - pause.start_nanoseconds;
    if (pause.is_minor) {
        heap.statistics.collections[COLLECTION_STICKY].count++;
        heap.statistics.collections[COLLECTION_STICKY].nanoseconds += pause_nanoseconds;
        uint64_t running_nanoseconds = pause.start_nanoseconds - heap.resumed_nanoseconds;
        if (!heap.options.stress) policy_note_minor_collection(&heap.policy, running_nanoseconds, pause_nanoseconds);
        grow_into_huge_pages(heap.policy.eden_bytes);
    } else {
        heap.statistics.collections[COLLECTION_FULL].count++;
        heap.statistics.collections[COLLECTION_FULL].nanoseconds += pause_nanoseconds;
    }
    heap.resumed_nanoseconds = pause.start_nanoseconds + pause_nanoseconds;
    heap.stress_allocations_left = stress_period() - 1;
    if (heap.options.verbose) {
        dprintf(STDOUT_FILENO, "[gc] %s %zuK->%zuK(%zuK) %.3fms\n", pause.is_minor ? "minor" : "full",
                pause.used_bytes / KIB, spaces_used_bytes() / KIB, heap_statistics().committed_bytes / KIB,
                (double)pause_nanoseconds / 1e6);
    }
    if (heap.options.check) check_heap("after a collection", false);
}

static void collect_nursery(void) {
    Pause pause = begin_pause(true);
    scavenge(policy_survivor_bytes(&heap.policy));
    end_pause(pause);
}

/* `size_bytes` are about to be allocated. Returns whether clearing soft references might free more. */
static bool collect_all(SoftPolicy soft_policy, size_t size_bytes, Ref *extra_roots, size_t extra_count) {
    Policy *policy = &heap.policy;
    Pause pause = begin_pause(false);
    size_t free_bytes = policy->maximum_bytes - MIN(policy->live_bytes, policy->maximum_bytes);
    Discovery discovery = {.soft_policy = soft_policy, .free_bytes = free_bytes};
    mark_heap(&discovery, extra_roots, extra_count);
    compact_heap(extra_roots, extra_count);
    policy_note_full_collection(policy, size_bytes);
    space_trim(&spaces.old, policy->old_bytes);
    /* A heap near its limit cannot fill eden, so it should not hold eden's pages either. */
    space_trim(&spaces.eden, heap.options.stress ? EDEN_LIMIT_BYTES : policy_room_bytes(policy));
    end_pause(pause);
    return discovery.met_soft_reference;
}

Object *heap_collect_and_allocate(AllocationBuffer *buffer, size_t size_bytes) {
    Policy *policy = &heap.policy;
    heap_retire_buffer(buffer);
    uint64_t count =
        heap.statistics.collections[COLLECTION_STICKY].count + heap.statistics.collections[COLLECTION_FULL].count;
    if (heap.options.stress && count % STRESS_FULL_PERIOD == STRESS_FULL_PERIOD - 1) {
        collect_all(SOFT_KEEP_RECENT, size_bytes, NULL, 0);
    } else {
        collect_nursery();
    }
    if (policy_wants_full_collection(policy, size_bytes)) {
        if (collect_all(SOFT_KEEP_RECENT, size_bytes, NULL, 0) && policy_is_nearly_full(policy, size_bytes)) {
            collect_all(SOFT_KEEP_NONE, size_bytes, NULL, 0);
        }
        if (policy_gives_up(policy, size_bytes)) return NULL;
    }
    return use_claim(buffer, claim_memory(size_bytes), size_bytes);
}

/* An app that asks for a collection wants its memory back. */
void heap_collect_fully(bool clear_soft_references) {
    collect_all(clear_soft_references ? SOFT_KEEP_NONE : SOFT_KEEP_RECENT, 0, NULL, 0);
    if (heap.options.stress) return; /* the poison should stay */
    policy_shrink_eden(&heap.policy);
    space_trim(&spaces.eden, heap.policy.eden_bytes);
    space_trim(&spaces.survivor, 0);
    space_trim(&spaces.spare_survivor, 0);
    space_trim(&spaces.old, 0);
}

Bytes heap_freeze_image(const Ref *hot, size_t hot_count) {
    SCOPED_ARENA(arena);
    Ref *first = arena_copy(&arena, hot, hot_count * sizeof *hot);
    collect_all(SOFT_KEEP_RECENT, 0, first, hot_count);
    spaces_use_huge_pages(false); /* whoever starts from the image starts small */
    Bytes image = image_absorb_old_space(first, hot_count);
    embedder_collection_finished(false);
    if (heap.options.check) check_heap("after freezing", true);
    policy_note_full_collection(&heap.policy, 0);
    heap.statistics = (HeapStatistics){0};
    return image;
}

void heap_discard(void) {
    spaces_discard();
    heap.statistics = (HeapStatistics){0};
}

void heap_prefault(size_t size_bytes) {
    size_bytes = MIN(size_bytes, heap.policy.eden_bytes);
    uint8_t *start = spaces.nursery_base;
    uint8_t *cards = (uint8_t *)CARD_TABLE_BASE;
    /* Only advice: where the kernel lacks it, the pages fault in as they are used. */
    madvise(start, size_bytes, MADV_POPULATE_WRITE);
    madvise(cards, (size_t)(card_of(start + size_bytes) - cards), MADV_POPULATE_WRITE);
}

HeapStatistics heap_statistics(void) {
    pthread_mutex_lock(&heap.lock);
    HeapStatistics statistics = heap.statistics;
    const Policy *policy = &heap.policy;
    statistics.maximum_bytes = policy->maximum_bytes;
    statistics.used_bytes = MIN(spaces_used_bytes(), policy->maximum_bytes);
    statistics.peak_used_bytes = MAX(statistics.peak_used_bytes, statistics.used_bytes);
    size_t allowed_bytes = policy->eden_bytes + policy_survivor_bytes(policy) + policy->old_bytes;
    statistics.committed_bytes = MIN(MAX(allowed_bytes, statistics.used_bytes), policy->maximum_bytes);
    pthread_mutex_unlock(&heap.lock);
    return statistics;
}

void heap_reset_peak(void) {
    pthread_mutex_lock(&heap.lock);
    heap.statistics.peak_used_bytes = 0;
    pthread_mutex_unlock(&heap.lock);
}

HeapSpace heap_space(SpaceKind kind) {
    size_t committed_bytes = heap_statistics().committed_bytes;
    pthread_mutex_lock(&heap.lock);
    uintptr_t nursery = (uintptr_t)spaces.nursery_base;
    size_t young_bytes = space_used_bytes(&spaces.eden) + space_used_bytes(&spaces.survivor);
    size_t old_bytes = space_used_bytes(&spaces.old);
    size_t nursery_bytes = MAX(young_bytes, heap.policy.eden_bytes + policy_survivor_bytes(&heap.policy));
    const HeapSpace all[] = {
        {"image", HEAP_BASE, nursery, space_used_bytes(&spaces.image), nursery - HEAP_BASE},
        {"zygote", nursery, nursery, 0, 0},
        {"nursery", nursery, (uintptr_t)OLD_BASE, young_bytes, nursery_bytes},
        {"old", (uintptr_t)OLD_BASE, (uintptr_t)OLD_LIMIT, old_bytes, MAX(old_bytes, committed_bytes - nursery_bytes)},
        {"large object", (uintptr_t)OLD_LIMIT, (uintptr_t)OLD_LIMIT, 0, 0},
    };
    pthread_mutex_unlock(&heap.lock);
    return all[kind];
}

void heap_visit_objects(void (*visit)(Object *object, void *context), void *context) {
    const Space *all[] = {&spaces.image, &spaces.survivor, &spaces.old};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        SPACE_FOR_EACH (object, all[i]) visit(object, context);
    }
    /* What a thread has left of its buffer is zero. */
    for (uint8_t *at = spaces.eden.start; at < spaces.eden.top;) {
        Object *object = (Object *)at;
        at += object->layout ? object_size_bytes(object) : OBJECT_ALIGNMENT;
        if (object->layout) visit(object, context);
    }
}
