#include "gc/large.h"

#include "base/vector.h"

typedef struct {
    Ref ref;
    uint32_t page_count;
} LargeObject;

typedef VECTOR(uint64_t) PageBits;

/* Pages are numbered downwards from the end of the heap. */
static struct {
    VECTOR(LargeObject) objects; /* the young ones last */
    size_t old_count, stale_pages;
    PageBits used, stale;
    size_t cursor; /* the search for free pages goes on from here, until the next sweep */
} large;

static uint8_t *page_end(size_t page) {
    return HEAP_END - page * PAGE_BYTES;
}

static size_t page_ending_at(const uint8_t *address) {
    return (size_t)(HEAP_END - address) / PAGE_BYTES;
}

static size_t page_count(void) {
    return page_ending_at(spaces.large_base);
}

/* The run may go on beyond the pages that the space has now. */
static size_t find_free_pages(size_t from, size_t count) {
    for (size_t end = page_count();;) {
        size_t first = bitmap_find(large.used.items, from, end, false);
        from = bitmap_find(large.used.items, first, MIN(first + count, end), true);
        if (from == end || from == first + count) return first;
    }
}

static bool extend_to(size_t end) {
    if (end <= page_count()) return true;
    if ((end - page_count()) * PAGE_BYTES > spaces_unclaimed_bytes()) return false;
    if (spaces.old.written_end > page_end(end)) space_trim(&spaces.old, 0);
    while (large.used.count * BITMAP_WORD_BITS < end) {
        VECTOR_PUSH(&large.used, 0);
        VECTOR_PUSH(&large.stale, 0);
    }
    spaces_move_large_base(page_end(end));
    return true;
}

Claim large_claim(size_t size_bytes) {
    size_t count = align_up(size_bytes, PAGE_BYTES) / PAGE_BYTES;
    size_t first = find_free_pages(large.cursor, count);
    if (!extend_to(first + count)) {
        first = find_free_pages(0, count);
        if (!extend_to(first + count)) return (Claim){0};
    }
    size_t end = large.cursor = first + count;
    Claim claim = {.start = page_end(end), .size_bytes = size_bytes};
    size_t first_stale = bitmap_find(large.stale.items, first, end, true);
    for (size_t page = first_stale; page < end; page = bitmap_find(large.stale.items, page + 1, end, true)) {
        claim.stale_start = page_end(page + 1);
        claim.stale_bytes = (page + 1 - first_stale) * PAGE_BYTES;
        large.stale_pages--;
    }
    bitmap_fill(large.stale.items, first, end, false);
    bitmap_fill(large.used.items, first, end, true);
    ASAN_UNPOISON_MEMORY_REGION(claim.start, count * PAGE_BYTES);
    *card_of(claim.start) = CARD_YOUNG_LARGE_OBJECT;
    VECTOR_PUSH(&large.objects, (LargeObject){ref_encode((Object *)claim.start), (uint32_t)count});
    spaces.large_bytes += count * PAGE_BYTES;
    return claim;
}

size_t large_object_count(void) {
    return large.objects.count;
}

size_t large_stale_bytes(void) {
    return large.stale_pages * PAGE_BYTES;
}

bool large_is_in_use(const void *address) {
    return (uintptr_t)address % PAGE_BYTES == 0 && bitmap_test(large.used.items, page_ending_at(address) - 1);
}

void large_visit(ObjectVisitor *visit, void *context) {
    VECTOR_FOR_EACH (object, &large.objects) visit(ref_decode_nonnull(object->ref), context);
}

static bool take_mark(Ref ref) {
    if (!bitmap_test(MARKS, ref)) return false;
    bitmap_fill(MARKS, ref, (size_t)ref + 1, false);
    return true;
}

static void free_object(LargeObject object) {
    uint8_t *start = word_start(object.ref);
    size_t end = page_ending_at(start);
    bitmap_fill(large.used.items, end - object.page_count, end, false);
    bitmap_fill(large.stale.items, end - object.page_count, end, true);
    large.stale_pages += object.page_count;
    spaces.large_bytes -= object.page_count * PAGE_BYTES;
    pages_poison(start, start + PAGE_BYTES);
}

static void sweep_from(size_t first, bool (*survives)(Ref ref)) {
    size_t kept = first;
    for (size_t i = first; i < large.objects.count; i++) {
        LargeObject object = large.objects.items[i];
        if (survives(object.ref)) {
            large.objects.items[kept++] = object;
        } else {
            free_object(object);
        }
        large_promote(object.ref);
    }
    large.objects.count = large.old_count = kept;
    large.cursor = 0;
}

static bool was_promoted(Ref ref) {
    if (!spaces_is_young(ref)) return true;
    take_mark(ref); /* concurrent marking may have met it while it was alive */
    return false;
}

void large_sweep_young(void) {
    sweep_from(large.old_count, was_promoted);
}

void large_sweep(void) {
    sweep_from(0, take_mark);
}

void large_trim(size_t kept_bytes) {
    size_t kept_pages = kept_bytes / PAGE_BYTES, end = page_count();
    if (large.stale_pages <= kept_pages) return;
    large.stale_pages = kept_pages;
    for (size_t page = 0; (page = bitmap_find(large.stale.items, page, end, true)) < end;) {
        size_t run_end = bitmap_find(large.stale.items, page, end, false);
        size_t first = MIN(page + kept_pages, run_end);
        kept_pages -= first - page;
        page = run_end;
        if (first == run_end) continue;
        bitmap_fill(large.stale.items, first, run_end, false);
        ASAN_UNPOISON_MEMORY_REGION(page_end(run_end), (run_end - first) * PAGE_BYTES);
        pages_release(page_end(run_end), page_end(first));
    }
    end = MAX(bitmap_find_end(large.used.items, 0, end), bitmap_find_end(large.stale.items, 0, end));
    spaces_move_large_base(page_end(end));
    large.cursor = 0;
}

void large_discard(void) {
    ASAN_UNPOISON_MEMORY_REGION(spaces.large_base, page_count() * PAGE_BYTES);
    VECTOR_FREE(&large.objects);
    VECTOR_FREE(&large.used);
    VECTOR_FREE(&large.stale);
    large = (__typeof__(large)){0};
}
