/* Reads the card table, which remembers the slots that point into a younger space.
 *
 * After a collection, a card outside the nursery is CARD_DIRTY if a slot in it refers to the nursery. Otherwise a card
 * of the image or the zygote space is CARD_REMEMBERED if a slot in it refers to a later space. That state makes the
 * card table their mod-union table too: a sticky collection skips such a card, and a larger one reads no others.
 * The nursery's own cards mean nothing. */
#pragma once

#include "gc/slots.h"
#include "gc/spaces.h"

#include <endian.h>
#include <string.h>

enum { CARD_CLEAN = 0, CARD_REMEMBERED = 2 };

enum { CACHE_LINE_BYTES = 64, SLOTS_PER_CARD = CARD_BYTES / sizeof(Ref) };

/* Whether any of a cache line of cards has a bit of `mask`. */
static ALWAYS_INLINE bool cards_line_has(const uint8_t *cards, uint64_t mask) {
    typedef uint64_t Pair __attribute__((vector_size(16)));
    const Pair *pairs = (const Pair *)cards;
    Pair any = pairs[0] | pairs[1] | pairs[2] | pairs[3];
    return (any[0] | any[1]) & mask;
}

/* Returns the first card from `index` up to `end` that has a bit of `states`, or `end`. */
static inline size_t cards_find(size_t index, size_t end, uint8_t states) {
    const uint8_t *cards = (const uint8_t *)CARD_TABLE_BASE;
    uint64_t mask = states * UINT64_C(0x0101010101010101);
    for (uint64_t word = 0; index < end; index = align_down(index + sizeof word, sizeof word)) {
        while (index % CACHE_LINE_BYTES == 0 && index < end && !cards_line_has(cards + index, mask)) {
            index += CACHE_LINE_BYTES;
        }
        memcpy(&word, cards + index, sizeof word);
        word = le64toh(word) & mask;
        if (word) return MIN(index + (size_t)__builtin_ctzll(word) / 8, end);
    }
    return end;
}

/* The least state that a slot's card needs, for the value that it holds. */
static inline uint8_t cards_state_for(const Ref *slot) {
    if (spaces_is_young(*slot)) return CARD_DIRTY;
    if ((const uint8_t *)slot >= spaces.nursery_base) return CARD_CLEAN;
    const uint8_t *later = (const uint8_t *)slot < spaces.zygote.start ? spaces.zygote.start : spaces.nursery_base;
    return word_start(*slot) >= later ? CARD_REMEMBERED : CARD_CLEAN;
}

/* Raises a slot's card to the state that it needs. */
static inline void cards_remember(const Ref *slot) {
    *card_of(slot) |= cards_state_for(slot);
}

/* Yields the cards of a space that have a bit of `states`. In a large heap they lie far apart, and each would be a wait
 * for memory, so it finds and prefetches them a few turns early. */
typedef struct {
    size_t ahead[4]; /* a ring, in which `end` stands for no card */
    size_t turn, last_found, end;
    const Space *space;
    const uint8_t *top; /* the space's, when the walk began */
    uint8_t states;
} CardWalk;

static ALWAYS_INLINE size_t cards_walk_on(CardWalk *walk) {
    size_t *place = &walk->ahead[walk->turn++ % COUNT_OF(walk->ahead)];
    size_t card = *place;
    *place = walk->last_found = cards_find(walk->last_found + 1, walk->end, walk->states);
    __builtin_prefetch(&walk->space->object_starts[*place]);
    for (size_t offset = 0; offset < CARD_BYTES; offset += CACHE_LINE_BYTES) {
        __builtin_prefetch(card_start(*place) + offset);
    }
    return card;
}

static ALWAYS_INLINE CardWalk cards_walk(const Space *space, uint8_t states) {
    size_t first = card_index(space->start), end = space->top > space->start ? card_index(space->top - 1) + 1 : first;
    CardWalk walk = {.last_found = first - 1, .end = end, .space = space, .top = space->top, .states = states};
    for (size_t i = 0; i < COUNT_OF(walk.ahead); i++) cards_walk_on(&walk);
    return walk;
}

/* Whether the whole of a card is elements of one reference array. */
static ALWAYS_INLINE bool cards_holds_only_elements(const CardWalk *walk, size_t card) {
    if (walk->space->gap_bytes && GAPS[card]) return false;
    const Array *array = (Array *)word_start(walk->space->object_starts[card]);
    return object_layout(&array->object)->kind == LAYOUT_REFERENCE_ARRAY && array->elements <= card_start(card) &&
           array->elements + (size_t)array->length * sizeof(Ref) >= card_start(card + 1);
}

static ALWAYS_INLINE void cards_visit_one(const CardWalk *walk, size_t card, RootVisitor *visit,
                                          RootVisitor *visit_referent, void *context) {
    const uint8_t *card_end = MIN((const uint8_t *)card_start(card + 1), walk->top);
    SlotRange range = {(uintptr_t)card_start(card), (uintptr_t)card_end - 1};
    uint8_t *next = space_skip_gap(walk->space, card_start(card), card_end);
    if (next == card_start(card)) next = word_start(walk->space->object_starts[card]);
    while (next < card_end) {
        slots_visit_strong((Object *)next, range, visit, context);
        slots_visit_referent((Object *)next, range, visit_referent, context);
        next = space_skip_gap(walk->space, next + object_size_bytes((Object *)next), card_end);
    }
}

/* Visits every slot in the cards of `space` that have a bit of `states`. With `cleans`, each card is cleaned first, for
 * the visitor to call cards_remember. Objects added meanwhile may be visited. */
static ALWAYS_INLINE void cards_visit(const Space *space, uint8_t states, bool cleans, RootVisitor *visit,
                                      void *context) {
    CardWalk walk = cards_walk(space, states);
    for (size_t card; (card = cards_walk_on(&walk)) < walk.end;) {
        if (cleans) *card_of(card_start(card)) = CARD_CLEAN;
        cards_visit_one(&walk, card, visit, visit, context);
    }
}
