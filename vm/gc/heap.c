/* Hands out memory. */
#include "gc/heap.h"

#include "gc/large.h"
#include "gc/state.h"
#include "gc/sweep.h"

#include <string.h>
#include <sys/mman.h>

/* Small enough to stay in the first-level cache between being zeroed and being filled. */
#define BUFFER_BYTES LARGE_OBJECT_BYTES
/* A heap that has grown to this gains more from huge pages than it can waste on them. */
#define LARGE_HEAP_BYTES (4 * MIB)

Heap heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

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

bool heap_is_verbose(void) {
    return heap.options.verbose;
}

void heap_set_verbose(bool is_verbose) {
    heap.options.verbose = is_verbose;
}

bool heap_is_young(Ref ref) {
    return spaces_is_young(ref);
}

bool heap_is_in_image(Ref ref) {
    return ref && word_start(ref) < spaces.zygote.start;
}

/* Allocation */

void heap_consider_huge_pages(size_t size_bytes) {
    if (size_bytes >= LARGE_HEAP_BYTES && policy_allows_huge_pages(&heap.policy)) spaces_use_huge_pages(true);
}

static Claim claim_of(uint8_t *start, size_t size_bytes, const uint8_t *written_end) {
    size_t written_bytes = written_end > start ? (size_t)(written_end - start) : 0;
    return (Claim){start, size_bytes, start, MIN(size_bytes, written_bytes)};
}

static Claim claim_outside_nursery(bool is_large, size_t size_bytes) {
    heap.outside_nursery_bytes += size_bytes;
    heap_consider_huge_pages(space_used_bytes(&spaces.old) + spaces.large_bytes + size_bytes);
    if (!is_large) {
        const uint8_t *written_end = MAX(spaces.old.written_end, spaces.old.top);
        return claim_of(sweep_take_old(size_bytes), size_bytes, written_end);
    }
    Claim claim = large_claim(size_bytes);
    /* Pages that the old space is keeping for later must not take the heap past its maximum. */
    space_trim(&spaces.old, space_extent_bytes(&spaces.old) + policy_room_bytes(&heap.policy));
    return claim;
}

/* Claims at least `size_bytes`, or nothing if a collection is due. */
static Claim claim_memory(LayoutKind kind, size_t size_bytes, bool has_collected) {
    const Policy *policy = &heap.policy;
    size_t room_bytes = policy_room_bytes(policy);
    if (size_bytes > room_bytes) return (Claim){0};
    bool is_large = heap_counts_as_large(kind, size_bytes);
    if (is_large || policy_allocates_in_old(policy, size_bytes)) {
        bool is_due = heap.outside_nursery_bytes + size_bytes > policy_outside_nursery_bytes(policy);
        return is_due && !has_collected ? (Claim){0} : claim_outside_nursery(is_large, size_bytes);
    }
    size_t used_bytes = space_used_bytes(&spaces.eden);
    if (used_bytes + size_bytes > policy->eden_bytes) return (Claim){0};
    /* Under stress there are no buffers, so that every allocation is counted. */
    if (!heap.options.stress && size_bytes < BUFFER_BYTES / 4) {
        room_bytes = MIN(room_bytes, policy->eden_bytes - used_bytes);
        size_bytes = MIN(BUFFER_BYTES, room_bytes);
    }
    return claim_of(space_take(&spaces.eden, size_bytes), size_bytes, spaces.eden.written_end);
}

/* What the object leaves of the claim becomes the buffer. */
static Object *use_claim(AllocationBuffer *buffer, Claim claim, size_t size_bytes) {
    if (claim.stale_bytes) memset(claim.stale_start, 0, claim.stale_bytes);
    if (claim.size_bytes > size_bytes) {
        buffer->allocated_bytes -= (size_t)(buffer->end - buffer->next);
        buffer->next = claim.start + size_bytes;
        buffer->end = claim.start + claim.size_bytes;
    }
    buffer->allocated_bytes += claim.size_bytes;
    return (Object *)claim.start;
}

Object *heap_allocate_slowly(AllocationBuffer *buffer, LayoutKind kind, size_t size_bytes) {
    Claim claim = {0};
    pthread_mutex_lock(&heap.lock);
    if (!heap.options.stress) {
        claim = claim_memory(kind, size_bytes, false);
    } else if (heap.stress_allocations_left) {
        heap.stress_allocations_left--;
        claim = claim_memory(kind, size_bytes, false);
    }
    pthread_mutex_unlock(&heap.lock);
    return use_claim(buffer, claim, size_bytes);
}

Object *heap_allocate_anyway(AllocationBuffer *buffer, LayoutKind kind, size_t size_bytes) {
    return use_claim(buffer, claim_memory(kind, size_bytes, true), size_bytes);
}

Object *heap_overdraw(AllocationBuffer *buffer, size_t size_bytes) {
    size_t claimed_bytes = MAX(size_bytes, PAGE_BYTES);
    uint8_t *start = space_take(&spaces.eden, claimed_bytes);
    return use_claim(buffer, claim_of(start, claimed_bytes, spaces.eden.written_end), size_bytes);
}

void heap_retire_buffer(AllocationBuffer *buffer) {
    if (!buffer->end) return;
    pthread_mutex_lock(&heap.lock);
    if (buffer->end == spaces.eden.top) space_truncate(&spaces.eden, buffer->next);
    pthread_mutex_unlock(&heap.lock);
    *buffer = (AllocationBuffer){.allocated_bytes = buffer->allocated_bytes - (size_t)(buffer->end - buffer->next)};
}

void heap_prefault(size_t size_bytes) {
    size_bytes = MIN(size_bytes, heap.policy.eden_bytes);
    uint8_t *start = spaces.nursery_base;
    uint8_t *cards = (uint8_t *)align_down((uintptr_t)card_of(start), PAGE_BYTES);
    /* Only advice: where the kernel lacks it, the pages fault in as they are used. */
    madvise(start, size_bytes, MADV_POPULATE_WRITE);
    madvise(cards, (size_t)(card_of(start + size_bytes) - cards), MADV_POPULATE_WRITE);
}

void heap_expect_writes_until(uintptr_t end) {
    if ((uintptr_t)HEAP_END - end < HUGE_PAGE_BYTES) spaces_expect_large_base(HEAP_END - 1);
    size_t size_bytes = end - (uintptr_t)spaces.nursery_base;
    if (size_bytes > EDEN_LIMIT_BYTES) return;
    policy_expect_allocation(&heap.policy, size_bytes);
    heap_consider_huge_pages(size_bytes);
}

void heap_visit_objects(void (*visit)(Object *object, void *context), void *context) {
    const Space *all[] = {&spaces.image, &spaces.app_image, &spaces.zygote, &spaces.survivor, &spaces.old};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        SPACE_FOR_EACH (object, all[i]) visit(object, context);
    }
    spaces_visit_eden(visit, context);
    large_visit(visit, context);
}
