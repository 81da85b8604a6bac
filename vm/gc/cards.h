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

/* Returns the first card from `index` up to `end` that has a bit of `states`, or `end`. */
static inline size_t cards_find(size_t index, size_t end, uint8_t states) {
    const uint8_t *cards = (const uint8_t *)CARD_TABLE_BASE;
    uint64_t mask = states * UINT64_C(0x0101010101010101);
    for (uint64_t word = 0; index < end; index += sizeof word) {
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

/* In a large heap the dirty cards lie far apart, and each would otherwise be a wait for memory. */
static ALWAYS_INLINE void cards_prefetch(const Space *space, size_t card) {
    enum { CACHE_LINE_BYTES = 64 };
    __builtin_prefetch(&space->object_starts[card]);
    for (size_t offset = 0; offset < CARD_BYTES; offset += CACHE_LINE_BYTES)
        __builtin_prefetch(card_start(card) + offset);
}

/* Visits every slot in the cards of `space` that have a bit of `states`. With `cleans`, each card is cleaned first, for
 * the visitors to call cards_remember. Objects added meanwhile may be visited. */
static ALWAYS_INLINE void cards_visit_by_strength(const Space *space, uint8_t states, bool cleans, RootVisitor *visit,
                                                  RootVisitor *visit_referent, void *context) {
    uint8_t *top = space->top;
    if (top == space->start) return;
    size_t end = card_index(top - 1) + 1;
    for (size_t card = cards_find(card_index(space->start), end, states), following; card < end; card = following) {
        following = cards_find(card + 1, end, states);
        cards_prefetch(space, following);
        const uint8_t *card_end = MIN(card_start(card + 1), top);
        SlotRange range = {(uintptr_t)card_start(card), (uintptr_t)card_end - 1};
        if (cleans) *card_of(card_start(card)) = CARD_CLEAN;
        uint8_t *next = space_skip_gap(space, card_start(card), card_end);
        if (next == card_start(card)) next = word_start(space->object_starts[card]);
        while (next < card_end) {
            slots_visit_strong((Object *)next, range, visit, context);
            slots_visit_referent((Object *)next, range, visit_referent, context);
            next = space_skip_gap(space, next + object_size_bytes((Object *)next), card_end);
        }
    }
}

/* The same, with referents as any other slot. */
static ALWAYS_INLINE void cards_visit(const Space *space, uint8_t states, bool cleans, RootVisitor *visit,
                                      void *context) {
    cards_visit_by_strength(space, states, cleans, visit, visit, context);
}
