/* The write barrier: every store of a reference into the heap marks the card of the slot that it wrote. */
#pragma once

#include "gc/object.h"

enum { CARD_SHIFT = 9, CARD_BYTES = 1 << CARD_SHIFT, CARD_DIRTY = 1 };

/* One byte for each CARD_BYTES of heap. At this address, a slot's card is at HEAP_BASE + (slot >> CARD_SHIFT), which
 * compiled code reaches from its base register. */
#define CARD_TABLE_BASE (HEAP_BASE + (HEAP_BASE >> CARD_SHIFT))

static inline uint8_t *card_of(const void *address) {
    return (uint8_t *)(HEAP_BASE + ((uintptr_t)address >> CARD_SHIFT));
}

/* For a slot that the caller has written by other means, such as compare-and-swap. */
static inline void barrier_mark(const Ref *slot) {
    *card_of(slot) = CARD_DIRTY;
}

static inline void barrier_mark_range(const Ref *slots, size_t count) {
    if (count) __builtin_memset(card_of(slots), CARD_DIRTY, (size_t)(card_of(slots + count - 1) - card_of(slots)) + 1);
}

static inline void barrier_store(Ref *slot, Ref value) {
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    barrier_mark(slot);
}
