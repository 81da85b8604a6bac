/* The state of a dataflow analysis: a row of 32-bit slots that is saved at the start of every block.
 *
 * A long method has many blocks and many locals, and each block changes few. So a saved row is a table of pages that
 * never change and are shared, and saving, loading and merging pass over the pages that are the same. */
#pragma once

#include "base/arena.h"

enum { SLOTS_PER_PAGE = 64 };

typedef const uint32_t **SavedSlots;

typedef struct {
    uint32_t *slots;    /* the working row, which only paged_slots_set may write */
    SavedSlots origins; /* for each of its pages, one with the same contents, or NULL */
    uint32_t slot_count, page_count;
    Arena *arena;
    size_t visited_count, allocated_bytes; /* the work done, for the caller to charge and reset */
} PagedSlots;

/* Gives a value that covers both. */
typedef uint32_t SlotJoin(void *context, uint32_t saved, uint32_t arriving);

/* The slots are zero. */
PagedSlots paged_slots_new(uint32_t slot_count, Arena *arena);
SavedSlots paged_slots_save(PagedSlots *row);
void paged_slots_load(PagedSlots *row, SavedSlots saved);
/* Joins the working row into a saved one. Returns whether that changed. */
bool paged_slots_merge(PagedSlots *row, SavedSlots saved, SlotJoin *join, void *context);

static inline void paged_slots_set(PagedSlots *row, uint32_t slot, uint32_t value) {
    if (row->slots[slot] != value) row->origins[slot / SLOTS_PER_PAGE] = NULL;
    row->slots[slot] = value;
}
