#include "gc/compact.h"

#include "gc/cards.h"
#include "gc/mark.h"

typedef struct {
    Ref unmoved_start, unmoved_words; /* the old space's start has no gaps, so it stays where it is */
} Compactor;

static MarkBlock *first_block(const Space *space) {
    return &MARK_BLOCKS[card_index(space->start)];
}

static MarkBlock *end_block(const Space *space) {
    return space->top == space->start ? first_block(space) : &MARK_BLOCKS[card_index(space->top - 1) + 1];
}

/* Without an instruction set flag the builtin is a library call. */
static inline Ref count_bits(uint64_t bits) {
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (Ref)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >> 56);
}

/* Returns the destination after the space's last live word. */
static Ref plan_space(const Space *space, Ref destination) {
    for (MarkBlock *block = first_block(space), *end = end_block(space); block < end; block++) {
        if (!block->live_words) continue;
        block->destination = destination;
        destination += count_bits(block->live_words);
    }
    return destination;
}

static Ref count_unmoved_words(const Space *space) {
    const MarkBlock *block = first_block(space);
    while (block < end_block(space) && block->live_words == UINT64_MAX) block++;
    return (Ref)(block - first_block(space)) * WORDS_PER_BLOCK;
}

/* An image slot that keeps its value is not written, so that its page stays shared. */
static ALWAYS_INLINE void update_slot(Ref *slot, void *context) {
    const Compactor *compactor = context;
    Ref ref = *slot;
    if (!spaces_is_collected(ref) || ref - compactor->unmoved_start < compactor->unmoved_words) return;
    ASSERT(mark_is_set(ref));
    const MarkBlock *block = &MARK_BLOCKS[ref / WORDS_PER_BLOCK];
    *slot = block->destination + count_bits(block->live_words & ~(UINT64_MAX << ref % WORDS_PER_BLOCK));
}

static void update_image_slot(Ref *slot, void *compactor) {
    update_slot(slot, compactor);
    cards_remember(slot);
}

static Ref find_moved(Ref ref, void *compactor) {
    if (spaces_is_collected(ref) && !mark_is_set(ref)) return 0;
    update_slot(&ref, compactor);
    return ref;
}

/* Returns the first marked word from `at` on, or something not below `end`. */
static uint8_t *find_marked(uint8_t *at, const uint8_t *end) {
    while (at < end) {
        Ref ref = ref_encode((Object *)at);
        uint64_t bits = MARK_BLOCKS[ref / WORDS_PER_BLOCK].live_words >> ref % WORDS_PER_BLOCK;
        if (bits) return at + (size_t)__builtin_ctzll(bits) * OBJECT_ALIGNMENT;
        at = card_start(card_index(at) + 1);
    }
    return at;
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
        } while (at < from->top && at - run < LONGEST_RUN_BYTES && mark_is_set(ref_encode((Object *)at)));
        uint8_t *destination = space_take(&spaces.old, (size_t)(at - run));
        if (destination != run) memmove(destination, run, (size_t)(at - run));
    }
}

/* Under stress the old space hops, so that even the objects at its start move. */
static uint8_t *choose_old_start(void) {
    size_t needed_bytes = spaces_used_bytes();
    uint8_t *after = (uint8_t *)align_up((uintptr_t)spaces.old.top, PAGE_BYTES);
    bool fits_before = needed_bytes <= (size_t)(spaces.old.start - OLD_BASE);
    bool is_near_base = (size_t)(after - OLD_BASE) < SURVIVOR_LIMIT_BYTES * 4; /* leaves room for the largest heap */
    return spaces.is_stressed && !fits_before && is_near_base ? after : OLD_BASE;
}

void compact_heap(Ref *extra_roots, size_t extra_count) {
    const Space sources[] = {spaces.old, spaces.survivor, spaces.eden};
    const Space *former = &sources[0];
    uint8_t *start = choose_old_start();
    Compactor compactor = {ref_encode((Object *)start), start == former->start ? count_unmoved_words(former) : 0};
    Ref end = compactor.unmoved_start;
    for (size_t i = 0; i < COUNT_OF(sources); i++) end = plan_space(&sources[i], end);

    embedder_sweep_weak(false, find_moved, &compactor);
    embedder_visit_roots(ROOTS_ALL, update_slot, &compactor);
    for (size_t i = 0; i < extra_count; i++) update_slot(&extra_roots[i], &compactor);
    cards_visit(&spaces.image, CARD_DIRTY | CARD_REMEMBERED, true, update_image_slot, &compactor);

    space_truncate(&spaces.old, start);
    spaces.old.start = start;
    for (size_t i = 0; i < COUNT_OF(sources); i++) move_space(compactor, &sources[i]);
    CHECK(ref_encode((Object *)spaces.old.top) == end);

    for (size_t i = 0; i < COUNT_OF(sources); i++) mark_clear(&sources[i]);
    pages_release(card_of(OLD_BASE), (void *)align_up((uintptr_t)card_of(former->top) + 1, PAGE_BYTES));
    pages_poison(former->start, MIN(former->top, start));
    pages_poison(MAX(former->start, spaces.old.top), former->top);
    spaces_vacate_nursery();
}
