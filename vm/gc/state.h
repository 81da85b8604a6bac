/* What allocation (heap.c) and collection (collector.c) share. */
#pragma once

#include "gc/log.h"
#include "gc/policy.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock; /* guards the spaces while the world runs */
    HeapOptions options;
    Policy policy;
    HeapStatistics statistics;
    size_t peak_bytes[SPACE_KIND_COUNT], collected_bytes[SPACE_KIND_COUNT];
    Usage before_collection[SPACE_KIND_COUNT + 1];
    CollectionReport last_collections[COLLECTION_KIND_COUNT];
    void (*observe_collection)(const CollectionReport *report);
    size_t outside_nursery_bytes; /* allocated there since the last collection */
    size_t stress_allocations_left;
} Heap;

extern Heap heap;

static inline bool heap_counts_as_large(LayoutKind kind, size_t size_bytes) {
    return kind == LAYOUT_PRIMITIVE_ARRAY && size_bytes >= LARGE_OBJECT_BYTES;
}

/* Allocates if the heap's maximum allows it, although a collection may be due. The world is stopped. */
MUST_CHECK Object *heap_allocate_anyway(AllocationBuffer *buffer, LayoutKind kind, size_t size_bytes);
/* Turns to huge pages if a space of this size is worth them. */
void heap_consider_huge_pages(size_t size_bytes);

/* The statistics: before anything is freed, after a collection, and for a fresh start. */
void heap_note_peaks(void);
void heap_note_collected(const Collection *collection);
void heap_forget_statistics(void);
