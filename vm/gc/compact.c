#include "gc/compact.h"

#include "gc/cards.h"
#include "gc/large.h"
#include "gc/mark.h"
#include "gc/sweep.h"

typedef struct {
    Ref unmoved_start, unmoved_words; /* the old space's start is all live, so it stays where it is */
} Compactor;

static size_t end_card(const Space *space) {
    return space->top == space->start ? card_index(space->start) : card_index(space->top - 1) + 1;
}

/* Without an instruction set flag the builtin is a library call. */
static inline Ref count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (Ref)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >> 56);
}

/* Returns the destination after the space's last live word. */
static Ref plan_space(const Space *space, Ref destination) {
    for (size_t card = card_index(space->start), end = end_card(space); card < end; card++) {
        if (!MARKS[card]) continue;
        DESTINATIONS[card] = destination;
        destination += count_bits(MARKS[card]);
    }
    return destination;
}

static Ref count_unmoved_words(const Space *space) {
    size_t start = word_index(space->start);
    return (Ref)(bitmap_find(MARKS, start, word_index(space->top), false) - start);
}

/* A shared slot that keeps its value is not written, so that its page stays shared. */
static ALWAYS_INLINE void update_slot(Ref *slot, void *context) {
    const Compactor *compactor = context;
    Ref ref = *slot;
    if (word_start(ref) < spaces.nursery_base || ref - compactor->unmoved_start < compactor->unmoved_words) return;
    if (spaces_is_large(ref)) return;
    ASSERT(bitmap_test(MARKS, ref));
    size_t card = ref / WORDS_PER_CARD;
    *slot = DESTINATIONS[card] + count_bits(MARKS[card] & ~(UINT64_MAX << ref % WORDS_PER_CARD));
}

static void update_shared_slot(Ref *slot, void *compactor) {
    update_slot(slot, compactor);
    cards_remember(slot);
}

static Ref find_moved(Ref ref, void *compactor) {
    ref = mark_find_live(ref, NULL);
    update_slot(&ref, compactor);
    return ref;
}

static uint8_t *find_marked(const uint8_t *at, const uint8_t *end) {
    return word_start(bitmap_find(MARKS, word_index(at), word_index(end), true));
}

/* Appends the live objects of `from` to the old space, a run of neighbours at a time. */
static void move_space(Compactor compactor, const Space *from) {
    enum { LONGEST_RUN_BYTES = 16 * 1024 }; /* so that a run is still in the cache when it moves */
    for (uint8_t *at = from->start; (at = find_marked(at, from->top)) < from->top;) {
        uint8_t *run = at;
        do {
            size_t size_bytes = object_size_bytes((Object *)at);
            slots_visit_all((Object *)at, EVERY_SLOT, update_slot, &compactor);
            space_record_object(&spaces.old, spaces.old.top + (at - run), size_bytes);
            at += size_bytes;
        } while (at < from->top && at - run < LONGEST_RUN_BYTES && bitmap_test(MARKS, word_index(at)));
        uint8_t *destination = space_take(&spaces.old, (size_t)(at - run));
        if (destination != run) memmove(destination, run, (size_t)(at - run));
    }
}

/* Under stress the old space hops, so that even the objects at its start move. */
static uint8_t *choose_old_start(void) {
    size_t needed_bytes = spaces_nursery_bytes() + space_used_bytes(&spaces.old);
    uint8_t *after = (uint8_t *)align_up((uintptr_t)spaces.old.top, PAGE_BYTES);
    bool fits_before = needed_bytes <= (size_t)(spaces.old.start - OLD_BASE);
    bool is_near_base = (size_t)(after - OLD_BASE) < SURVIVOR_LIMIT_BYTES * 4; /* leaves room for the largest heap */
    bool fits_after = needed_bytes + PAGE_BYTES <= spaces_unclaimed_bytes();
    return spaces.is_stressed && !fits_before && is_near_base && fits_after ? after : OLD_BASE;
}

void compact_heap(Ref *extra_roots, size_t extra_count) {
    const Space sources[] = {spaces.old, spaces.survivor, spaces.eden};
    const Space *former = &sources[0];
    uint8_t *start = choose_old_start();
    Compactor compactor = {ref_encode((Object *)start), start == former->start ? count_unmoved_words(former) : 0};
    sweep_forget_gaps();
    Ref end = compactor.unmoved_start;
    for (size_t i = 0; i < COUNT_OF(sources); i++) end = plan_space(&sources[i], end);

    embedder_sweep_weak(false, find_moved, &compactor);
    large_sweep();
    embedder_visit_roots(ROOTS_ALL, update_slot, &compactor);
    for (size_t i = 0; i < extra_count; i++) update_slot(&extra_roots[i], &compactor);
    cards_visit(&spaces.image, CARD_DIRTY | CARD_REMEMBERED, true, update_shared_slot, &compactor);
    cards_visit(&spaces.app_image, CARD_DIRTY | CARD_REMEMBERED, true, update_shared_slot, &compactor);
    cards_visit(&spaces.zygote, CARD_DIRTY | CARD_REMEMBERED, true, update_shared_slot, &compactor);

    space_truncate(&spaces.old, start);
    spaces.old.start = start;
    for (size_t i = 0; i < COUNT_OF(sources); i++) move_space(compactor, &sources[i]);
    CHECK(ref_encode((Object *)spaces.old.top) == end);
    spaces.old.object_count = mark_object_count();

    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        table_release(MARKS, sizeof *MARKS, &sources[i]);
        table_release(DESTINATIONS, sizeof *DESTINATIONS, &sources[i]);
    }
    table_release((void *)CARD_TABLE_BASE, 1, former);
    pages_poison(former->start, MIN(former->top, start));
    pages_poison(MAX(former->start, spaces.old.top), former->top);
    spaces_vacate_nursery();
}
