/* Tells how much of each space is in use, and what the collections have done. */
#include "base/metadata_space.h"
#include "gc/spaces.h"
#include "gc/state.h"

#include <string.h>

/* What the policy allows is shared out in the order nursery, old space, within the maximum. */
static HeapSpace describe(SpaceKind kind) {
    const Policy *policy = &heap.policy;
    uintptr_t zygote = (uintptr_t)spaces.zygote.start, nursery = (uintptr_t)spaces.nursery_base;
    uintptr_t large = (uintptr_t)spaces.large_base;
    size_t image_bytes = space_used_bytes(&spaces.image) + space_used_bytes(&spaces.app_image);
    size_t young_bytes = spaces_nursery_bytes(), old_bytes = space_used_bytes(&spaces.old);
    size_t free_bytes = policy->maximum_bytes - MIN(spaces_used_bytes(), policy->maximum_bytes);
    size_t young_free_bytes =
        MIN(policy->eden_bytes - MIN(space_used_bytes(&spaces.eden), policy->eden_bytes), free_bytes);
    size_t tenured_free_bytes = policy->tenured_bytes - MIN(old_bytes + spaces.large_bytes, policy->tenured_bytes);
    size_t old_free_bytes = MIN(MAX(tenured_free_bytes, spaces.old.gap_bytes), free_bytes - young_free_bytes);
    const struct {
        const char *name;
        uintptr_t start, end;
        size_t used_bytes, committed_bytes;
    } all[] = {
        {"image", HEAP_BASE, zygote, image_bytes, align_up(image_bytes, PAGE_BYTES)},
        {"zygote", zygote, nursery, space_used_bytes(&spaces.zygote), nursery - zygote},
        {"nursery", nursery, (uintptr_t)OLD_BASE, young_bytes, young_bytes + young_free_bytes},
        {"old", (uintptr_t)OLD_BASE, large, old_bytes, old_bytes + old_free_bytes},
        {"large object", large, (uintptr_t)HEAP_END, spaces.large_bytes, spaces.large_bytes},
    };
    return (HeapSpace){all[kind].name,
                       all[kind].start,
                       all[kind].end,
                       all[kind].used_bytes,
                       all[kind].committed_bytes,
                       MAX(heap.peak_bytes[kind], all[kind].used_bytes),
                       heap.collected_bytes[kind]};
}

/* What is freed there is kept for reuse. */
Usage heap_metadata_usage(void) {
    size_t peak_bytes = metadata_space_used_bytes();
    return (Usage){MIN(metadata_space_live_bytes(), peak_bytes), align_up(peak_bytes, PAGE_BYTES)};
}

static void measure_all(Usage *usages) {
    for (SpaceKind kind = 0; kind < SPACE_KIND_COUNT; kind++) {
        HeapSpace space = describe(kind);
        usages[kind] = (Usage){space.used_bytes, space.committed_bytes};
    }
    usages[SPACE_KIND_COUNT] = heap_metadata_usage();
}

void heap_note_peaks(void) {
    measure_all(heap.before_collection);
    for (SpaceKind kind = 0; kind < SPACE_KIND_COUNT; kind++) {
        heap.peak_bytes[kind] = MAX(heap.peak_bytes[kind], heap.before_collection[kind].used_bytes);
    }
}

void heap_note_collected(const Collection *collection) {
    CollectionReport *report = &heap.last_collections[collection->kind];
    report->kind = collection->kind;
    report->cause = collection->cause;
    report->number = heap.statistics.collections[collection->kind].count;
    report->start_nanoseconds = collection->start_nanoseconds;
    report->end_nanoseconds = collection->end_nanoseconds;
    memcpy(report->before, heap.before_collection, sizeof report->before);
    measure_all(report->after);
    SpaceKind first = collection->kind == COLLECTION_FULL ? SPACE_ZYGOTE : SPACE_NURSERY;
    SpaceKind last = collection->kind == COLLECTION_STICKY ? SPACE_NURSERY : SPACE_LARGE_OBJECT;
    for (SpaceKind kind = first; kind <= last; kind++) heap.collected_bytes[kind] = report->after[kind].used_bytes;
    if (heap.observe_collection) heap.observe_collection(report);
}

CollectionReport heap_last_collection(CollectionKind kind) {
    return heap.last_collections[kind];
}

void heap_observe_collections(void (*observe)(const CollectionReport *report)) {
    heap.observe_collection = observe;
}

void heap_forget_statistics(void) {
    heap.statistics = (HeapStatistics){0};
    memset(heap.last_collections, 0, sizeof heap.last_collections);
    memset(heap.peak_bytes, 0, sizeof heap.peak_bytes);
    memset(heap.collected_bytes, 0, sizeof heap.collected_bytes);
}

void heap_reset_peak(SpaceKind kind) {
    pthread_mutex_lock(&heap.lock);
    heap.peak_bytes[kind] = 0;
    pthread_mutex_unlock(&heap.lock);
}

HeapSpace heap_space(SpaceKind kind) {
    pthread_mutex_lock(&heap.lock);
    HeapSpace space = describe(kind);
    pthread_mutex_unlock(&heap.lock);
    return space;
}

HeapStatistics heap_statistics(void) {
    pthread_mutex_lock(&heap.lock);
    HeapStatistics statistics = heap.statistics;
    statistics.maximum_bytes = heap.policy.maximum_bytes;
    statistics.used_bytes = MIN(spaces_used_bytes(), statistics.maximum_bytes);
    size_t committed_bytes = 0;
    for (SpaceKind kind = SPACE_NURSERY; kind < SPACE_KIND_COUNT; kind++)
        committed_bytes += describe(kind).committed_bytes;
    statistics.committed_bytes = MIN(committed_bytes, statistics.maximum_bytes);
    pthread_mutex_unlock(&heap.lock);
    return statistics;
}
