#include "base/paged_slots.h"

#include <string.h>

PagedSlots paged_slots_new(uint32_t slot_count, Arena *arena) {
    uint32_t page_count = (slot_count + SLOTS_PER_PAGE - 1) / SLOTS_PER_PAGE;
    return (PagedSlots){.slots = ARENA_ARRAY(arena, uint32_t, slot_count),
                        .origins = ARENA_ARRAY(arena, const uint32_t *, page_count),
                        .slot_count = slot_count,
                        .page_count = page_count,
                        .arena = arena};
}

static uint32_t *working_page(const PagedSlots *row, uint32_t page) {
    return row->slots + (size_t)page * SLOTS_PER_PAGE;
}

static uint32_t page_length(const PagedSlots *row, uint32_t page) {
    return MIN(row->slot_count - page * SLOTS_PER_PAGE, (uint32_t)SLOTS_PER_PAGE);
}

static void *keep(PagedSlots *row, const void *bytes, size_t size_bytes) {
    row->allocated_bytes += size_bytes;
    return arena_copy(row->arena, bytes, size_bytes);
}

static const uint32_t *origin_of(PagedSlots *row, uint32_t page) {
    if (!row->origins[page])
        row->origins[page] = keep(row, working_page(row, page), page_length(row, page) * sizeof(uint32_t));
    return row->origins[page];
}

SavedSlots paged_slots_save(PagedSlots *row) {
    for (uint32_t page = 0; page < row->page_count; page++) origin_of(row, page);
    return keep(row, row->origins, row->page_count * sizeof *row->origins);
}

/* The first page from `page` on that is not the saved row's, or the count of pages. */
static uint32_t next_difference(const PagedSlots *row, SavedSlots saved, uint32_t page) {
    enum { RUN = 16 };
    while (page + RUN <= row->page_count && memcmp(row->origins + page, saved + page, RUN * sizeof *saved) == 0)
        page += RUN;
    while (page < row->page_count && row->origins[page] == saved[page]) page++;
    return page;
}

void paged_slots_load(PagedSlots *row, SavedSlots saved) {
    row->visited_count += row->page_count;
    for (uint32_t page = 0; (page = next_difference(row, saved, page)) < row->page_count; page++) {
        row->origins[page] = saved[page];
        row->visited_count += page_length(row, page);
        memcpy(working_page(row, page), saved[page], page_length(row, page) * sizeof(uint32_t));
    }
}

static bool merge_page(PagedSlots *row, uint32_t page, const uint32_t **saved, SlotJoin *join, void *context) {
    const uint32_t *old = *saved;
    const uint32_t *arriving = working_page(row, page);
    uint32_t length = page_length(row, page);
    uint32_t joined[SLOTS_PER_PAGE];
    bool has_changed = false;
    bool is_as_arriving = true;
    for (uint32_t i = 0; i < length; i++) {
        joined[i] = old[i] == arriving[i] ? old[i] : join(context, old[i], arriving[i]);
        has_changed |= joined[i] != old[i];
        is_as_arriving &= joined[i] == arriving[i];
    }
    row->visited_count += length;
    /* Equal pages become one, so that the next merge need not look at them. */
    if (is_as_arriving && !has_changed) {
        if (row->origins[page]) *saved = row->origins[page];
        row->origins[page] = *saved;
    } else if (has_changed) {
        *saved = is_as_arriving ? origin_of(row, page) : keep(row, joined, length * sizeof *joined);
    }
    return has_changed;
}

bool paged_slots_merge(PagedSlots *row, SavedSlots saved, SlotJoin *join, void *context) {
    bool has_changed = false;
    row->visited_count += row->page_count;
    for (uint32_t page = 0; (page = next_difference(row, saved, page)) < row->page_count; page++) {
        has_changed |= merge_page(row, page, &saved[page], join, context);
    }
    return has_changed;
}
