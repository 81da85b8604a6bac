#include "gc/supply.h"

#include "gc/spaces.h"
#include "gc/state.h"

#include <sys/mman.h>

static const uint8_t *wanted_old_end;
static PageRun wanted_bitmaps[2];

void supply_plan_old_space(bool is_growing) {
    size_t ahead_bytes = is_growing && spaces.uses_huge_pages ? policy_supplied_ahead_bytes(&heap.policy) : 0;
    wanted_old_end = ahead_bytes ? spaces.old.top + ahead_bytes : NULL;
}

void supply_plan_bitmaps(bool are_wanted) {
    uint64_t *const bitmaps[] = {MARKS, GAPS};
    size_t size_bytes = are_wanted ? space_extent_bytes(&spaces.old) / CARD_BYTES * sizeof *MARKS : 0;
    for (size_t i = 0; i < COUNT_OF(bitmaps); i++) {
        wanted_bitmaps[i] = (PageRun){(uint8_t *)&bitmaps[i][card_index(OLD_BASE)], align_up(size_bytes, PAGE_BYTES)};
    }
}

/* The huge page that holds the last written byte is there already. */
static uint8_t *first_missing_old_page(void) {
    return (uint8_t *)align_up((uintptr_t)MAX(spaces.old.top, spaces.old.written_end), HUGE_PAGE_BYTES);
}

bool heap_wants_pages(void) {
    return first_missing_old_page() < wanted_old_end;
}

static uint8_t *next_old_page(void) {
    if (!wanted_old_end) return NULL; /* the marker asks often, and should not compete for the lock */
    pthread_mutex_lock(&heap.lock);
    uint8_t *page = heap_wants_pages() ? first_missing_old_page() : NULL;
    if (page) spaces.old.written_end = page + HUGE_PAGE_BYTES; /* so that trimming knows of it */
    pthread_mutex_unlock(&heap.lock);
    if (!page) wanted_old_end = NULL;
    return page;
}

PageRun heap_next_pages_to_supply(void) {
    uint8_t *page = next_old_page();
    if (page) return (PageRun){page, HUGE_PAGE_BYTES};
    PageRun *rest = &wanted_bitmaps[wanted_bitmaps[0].size_bytes ? 0 : 1];
    PageRun pages = {rest->start, MIN(rest->size_bytes, HUGE_PAGE_BYTES)};
    if (pages.size_bytes) *rest = (PageRun){rest->start + pages.size_bytes, rest->size_bytes - pages.size_bytes};
    return pages;
}

/* The advice changes no byte, so the pages may have come into use meanwhile. Older kernels refuse it. */
void heap_supply_pages(PageRun pages) {
    madvise(pages.start, pages.size_bytes, MADV_POPULATE_WRITE);
}
