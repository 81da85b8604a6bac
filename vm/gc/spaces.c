#include "gc/spaces.h"

#include <string.h>
#include <sys/mman.h>

#define HUGE_PAGE_BYTES (2 * MIB)
/* Under stress, eden creeps through this much memory before it uses an address again. */
#define STRESSED_EDEN_BYTES (8 * MIB)
/* As a reference or a layout, this leads far from anything in use. */
enum { POISON_BYTE = 0xdb };

Spaces spaces;

static bool map_empty(int placement, Error *error) {
    size_t size_bytes = MARKS_BASE + MARKS_BYTES - HEAP_BASE;
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement;
    if (mmap((void *)HEAP_BASE, size_bytes, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) {
        return error_set_errno(error, "cannot reserve address space for the heap");
    }
    /* A huge page would cost every app 2 MiB for its first object. Kernels without them refuse the advice. */
    madvise((void *)HEAP_BASE, size_bytes, MADV_NOHUGEPAGE);
    spaces.image = (Space){.start = (uint8_t *)HEAP_BASE, .top = (uint8_t *)HEAP_BASE};
    spaces_lay_out(PAGE_BYTES); /* no object may be at null */
    return true;
}

bool spaces_reserve(Error *error) {
    return map_empty(MAP_FIXED_NOREPLACE, error);
}

void spaces_discard(void) {
    Error error;
    spaces.eden.start = spaces.nursery_base;
    const Space *const used[] = {&spaces.eden, &spaces.survivor, &spaces.spare_survivor, &spaces.old};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        ASAN_UNPOISON_MEMORY_REGION(used[i]->start, (size_t)(MAX(used[i]->top, used[i]->written_end) - used[i]->start));
    }
    if (!map_empty(MAP_FIXED, &error)) fatal("%s", error.message);
    spaces.uses_huge_pages = false;
}

static Space empty_space(uint8_t *start) {
    return (Space){.start = start, .top = start, .written_end = start};
}

void spaces_lay_out(size_t image_bytes) {
    spaces.nursery_base = (uint8_t *)(HEAP_BASE + image_bytes);
    spaces.eden = empty_space(spaces.nursery_base);
    spaces.survivor = empty_space(SURVIVOR_BASE);
    spaces.spare_survivor = empty_space(SURVIVOR_BASE + SURVIVOR_LIMIT_BYTES);
    spaces.old = empty_space(OLD_BASE);
    spaces.old.object_starts = (Ref *)OBJECT_STARTS_BASE;
}

void spaces_use_huge_pages(bool is_wanted) {
    if (spaces.uses_huge_pages == is_wanted) return;
    spaces.uses_huge_pages = is_wanted;
    uint8_t *start = (uint8_t *)align_up((uintptr_t)spaces.nursery_base + HUGE_PAGE_BYTES, HUGE_PAGE_BYTES);
    madvise(start, (size_t)(OLD_LIMIT - start), is_wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

void pages_release(void *start, void *end) {
    uintptr_t first = align_up((uintptr_t)start, PAGE_BYTES);
    uintptr_t last = align_down((uintptr_t)end, PAGE_BYTES);
    /* The advice fails on pages that an app has locked. */
    if (first < last && madvise((void *)first, last - first, MADV_DONTNEED) != 0) {
        ASAN_UNPOISON_MEMORY_REGION((void *)first, last - first);
        memset((void *)first, 0, last - first);
    }
}

void pages_poison(uint8_t *start, const uint8_t *end) {
    if (!spaces.is_stressed || start >= end) return;
    ASAN_UNPOISON_MEMORY_REGION(start, (size_t)(end - start));
    memset(start, POISON_BYTE, (size_t)(end - start));
    ASAN_POISON_MEMORY_REGION(start, (size_t)(end - start));
}

void space_truncate(Space *space, uint8_t *top) {
    space->written_end = MAX(space->written_end, space->top);
    space->top = top;
}

void space_trim(Space *space, size_t kept_bytes) {
    uintptr_t kept_end = (uintptr_t)space->start + MAX(kept_bytes, space_used_bytes(space));
    uint8_t *from = (uint8_t *)align_up(kept_end, PAGE_BYTES);
    if (from >= space->written_end) return;
    pages_release(from, (void *)align_up((uintptr_t)space->written_end, PAGE_BYTES));
    space->written_end = from;
}

void spaces_vacate_nursery(void) {
    Space *eden = &spaces.eden;
    pages_poison(eden->start, eden->top);
    if (spaces.is_stressed) {
        eden->start = eden->top < spaces.nursery_base + STRESSED_EDEN_BYTES ? eden->top : spaces.nursery_base;
    }
    space_truncate(eden, eden->start);

    Space vacated = spaces.survivor;
    pages_poison(vacated.start, vacated.top);
    space_truncate(&vacated, vacated.start);
    spaces.survivor = spaces.spare_survivor;
    spaces.spare_survivor = vacated;
}
