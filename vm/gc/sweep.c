#include "gc/sweep.h"

#include "gc/mark.h"

/* A search gives up after this many gaps or words, so that no one object makes a pause long. A big object may search
 * further, for about the time that writing it will take. */
enum { SEARCHED_GAPS = 32, SEARCHED_WORDS = 256 * 1024 };

/* Where the search goes on, as a word index. Each power of two has its own, so that a big object does not make the
 * small ones miss the gaps that it passes over. */
static size_t cursors[BITMAP_WORD_BITS];
static size_t gaps_end;

static void poison_new_gaps(const Space *space) {
    for (uint8_t *at = space->start; (at = space_skip_gap(space, at, space->top)) < space->top;) {
        uint8_t *end = at + object_size_bytes((Object *)at);
        if (!bitmap_test(MARKS, word_index(at))) pages_poison(at, end);
        at = end;
    }
}

static void turn_unmarked_into_gaps(const Space *space, bool clears_marks) {
    size_t end = word_index(space->top);
    for (size_t card = card_index(space->start); card * WORDS_PER_CARD < end; card++) {
        size_t beyond_top = (card + 1) * WORDS_PER_CARD - MIN((card + 1) * WORDS_PER_CARD, end);
        uint64_t gaps = ~MARKS[card] & UINT64_MAX >> beyond_top;
        /* A page of either table that stays zero costs nothing. */
        if (GAPS[card] != gaps) GAPS[card] = gaps;
        if (clears_marks && MARKS[card]) MARKS[card] = 0;
    }
}

void sweep_zygote_space(void) {
    Space *zygote = &spaces.zygote;
    turn_unmarked_into_gaps(zygote, false);
    zygote->gap_bytes = 0;
    for (size_t card = card_index(zygote->start); card_start(card) < zygote->top; card++) {
        zygote->gap_bytes += (size_t)__builtin_popcountll(GAPS[card]) * OBJECT_ALIGNMENT;
    }
}

void sweep_old_space(void) {
    Space *old = &spaces.old;
    if (spaces.is_stressed) poison_new_gaps(old);
    size_t start = word_index(old->start), top = word_index(old->top);
    gaps_end = bitmap_find_end(MARKS, start, top);
    if (old->gap_bytes && gaps_end < top) bitmap_fill(GAPS, gaps_end, top, false);
    space_truncate(old, word_start(gaps_end));
    turn_unmarked_into_gaps(old, true);
    old->gap_bytes = space_extent_bytes(old) - mark_live_bytes();
    old->object_count = mark_object_count();
    for (size_t i = 0; i < COUNT_OF(cursors); i++) cursors[i] = start;
}

static uint8_t *take_gap(size_t size_bytes) {
    size_t words = size_bytes / OBJECT_ALIGNMENT;
    size_t *cursor = &cursors[__builtin_clzll(words)];
    size_t at = *cursor, limit = MIN(at + SEARCHED_WORDS + words * BITMAP_WORD_BITS, gaps_end);
    for (size_t tries = 0; tries < SEARCHED_GAPS + words / BITMAP_WORD_BITS; tries++) {
        size_t first = at = bitmap_find(GAPS, at, limit, true);
        if (first == limit) break;
        at = bitmap_find(GAPS, first, MIN(first + words, gaps_end), false);
        if (at < first + words) continue;
        *cursor = at;
        bitmap_fill(GAPS, first, at, false);
        spaces.old.gap_bytes -= size_bytes;
        spaces.old.object_count++;
        ASAN_UNPOISON_MEMORY_REGION(word_start(first), size_bytes);
        return word_start(first);
    }
    *cursor = at;
    return NULL;
}

uint8_t *sweep_take_old(size_t size_bytes) {
    uint8_t *memory = spaces.old.gap_bytes >= size_bytes ? take_gap(size_bytes) : NULL;
    if (!memory) memory = space_take(&spaces.old, size_bytes);
    space_record_object(&spaces.old, memory, size_bytes);
    return memory;
}

void sweep_release_gaps(void) {
    if (!spaces.old.gap_bytes) return;
    for (size_t at = word_index(spaces.old.start); (at = bitmap_find(GAPS, at, gaps_end, true)) < gaps_end;) {
        uint8_t *start = word_start(at);
        at = bitmap_find(GAPS, at, gaps_end, false);
        pages_release(start, word_start(at));
    }
}

void sweep_forget_gaps(void) {
    table_release(GAPS, sizeof *GAPS, &spaces.old);
    spaces.old.gap_bytes = gaps_end = 0;
}
