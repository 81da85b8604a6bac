#include "gc/spaces.h"

#include <string.h>
#include <sys/mman.h>

/* Under stress, eden creeps through this much memory before it uses an address again. */
#define STRESSED_EDEN_BYTES (8 * MIB)
/* As a reference or a layout, this leads far from anything in use. */
enum { POISON_BYTE = 0xdb };

Spaces spaces;

static bool map_zeros(uint8_t *start, const uint8_t *end, int placement) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | placement;
    if (mmap(start, (size_t)(end - start), PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED) return false;
    /* A huge page would cost every app 2 MiB for its first object. Kernels without them refuse the advice. */
    madvise(start, (size_t)(end - start), MADV_NOHUGEPAGE);
    if (end == TABLES_END) madvise((void *)CARD_TABLE_BASE, (uintptr_t)TABLES_END - CARD_TABLE_BASE, MADV_DONTDUMP);
    return true;
}

static Space empty_space(uint8_t *start) {
    return (Space){.start = start, .top = start, .written_end = start};
}

static void lay_out_own(uint8_t *nursery_base) {
    spaces.nursery_base = nursery_base;
    spaces.eden = empty_space(nursery_base);
    spaces.survivor = empty_space(SURVIVOR_BASE);
    spaces.spare_survivor = empty_space(SURVIVOR_BASE + SURVIVOR_LIMIT_BYTES);
    spaces.old = empty_space(OLD_BASE);
    spaces.old.object_starts = (Ref *)OBJECT_STARTS_BASE;
    spaces.large_mapping = spaces.large_base = HEAP_END;
    spaces.large_bytes = 0;
}

void spaces_lay_out(size_t image_bytes) {
    spaces.app_image = spaces.zygote = empty_space((uint8_t *)(HEAP_BASE + image_bytes));
    lay_out_own(spaces.zygote.start);
}

bool spaces_reserve(Error *error) {
    if (!map_zeros((uint8_t *)HEAP_BASE, TABLES_END, MAP_FIXED_NOREPLACE)) {
        return error_set_errno(error, "cannot reserve address space for the heap");
    }
    /* So the cards begin a mapping. The zygote looks for an app's pages only near the start of each. */
    munmap(HEAP_END, CARD_TABLE_BASE - (uintptr_t)HEAP_END);
    spaces.image = empty_space((uint8_t *)HEAP_BASE);
    spaces_lay_out(PAGE_BYTES); /* no object may be at null */
    return true;
}

void spaces_renew_own(uint8_t *nursery_base) {
    spaces.eden.start = spaces.nursery_base;
    const Space *const used[] = {&spaces.eden, &spaces.survivor, &spaces.spare_survivor, &spaces.old};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        ASAN_UNPOISON_MEMORY_REGION(used[i]->start, (size_t)(MAX(used[i]->top, used[i]->written_end) - used[i]->start));
    }
    uint8_t *own_cards = (uint8_t *)align_up((uintptr_t)card_of(nursery_base), PAGE_BYTES);
    CHECK(map_zeros(nursery_base, HEAP_END, MAP_FIXED) && map_zeros(own_cards, TABLES_END, MAP_FIXED));
    spaces.uses_huge_pages = false;
    lay_out_own(nursery_base);
}

void spaces_discard(void) {
    spaces_renew_own((uint8_t *)HEAP_BASE);
    spaces.image = empty_space((uint8_t *)HEAP_BASE);
    spaces_lay_out(PAGE_BYTES);
}

/* The advice changes nothing for these pages, but makes them a mapping that /proc/PID/smaps lists apart. */
void pages_set_apart(uint8_t *start, const uint8_t *end, bool is_apart) {
    if (start < end) madvise(start, (size_t)(end - start), is_apart ? MADV_RANDOM : MADV_NORMAL);
}

void spaces_expect_large_base(const uint8_t *base) {
    uint8_t *former = spaces.large_mapping;
    uint8_t *boundary = (uint8_t *)align_down((uintptr_t)base, HUGE_PAGE_BYTES);
    pages_set_apart(MIN(former, boundary), MAX(former, boundary), boundary < former);
    spaces.large_mapping = boundary;
}

void spaces_move_large_base(uint8_t *base) {
    spaces_expect_large_base(base);
    __atomic_store_n(&spaces.large_base, base, __ATOMIC_RELAXED);
}

void spaces_use_huge_pages(bool is_wanted) {
    if (spaces.uses_huge_pages == is_wanted) return;
    spaces.uses_huge_pages = is_wanted;
    uint8_t *start = (uint8_t *)align_up((uintptr_t)spaces.nursery_base + HUGE_PAGE_BYTES, HUGE_PAGE_BYTES);
    madvise(start, (size_t)(HEAP_END - start), is_wanted ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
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

void table_release(void *table, size_t entry_bytes, const Space *space) {
    if (space->top == space->start) return;
    uintptr_t start = (uintptr_t)table + card_index(space->start) * entry_bytes;
    uintptr_t end = (uintptr_t)table + (card_index(space->top - 1) + 1) * entry_bytes;
    pages_release((void *)align_down(start, PAGE_BYTES), (void *)align_up(end, PAGE_BYTES));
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
    uintptr_t kept_end = (uintptr_t)space->start + MAX(kept_bytes, space_extent_bytes(space));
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
    vacated.object_count = 0;
    spaces.survivor = spaces.spare_survivor;
    spaces.spare_survivor = vacated;
}

/* What a thread has left of its buffer is zero. */
void spaces_visit_eden(ObjectVisitor *visit, void *context) {
    for (uint8_t *at = spaces.eden.start; at < spaces.eden.top;) {
        Object *object = (Object *)at;
        at += object->layout ? object_size_bytes(object) : OBJECT_ALIGNMENT;
        if (object->layout) visit(object, context);
    }
}
