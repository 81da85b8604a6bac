/* The sticky collection: it copies what is alive in the nursery, starting from the roots and the dirty cards.
 *
 * An object's address tells its age. A live object in eden moves to the spare survivor space, and one that has survived
 * before, or does not fit there, to the old space. Promotion cannot fail: the heap's limit counts young objects too. */
#pragma once

#include "base/macros.h"

typedef struct {
    size_t copied_bytes;
    size_t aged_bytes, aged_live_bytes; /* what was in the survivor space, and how much of that lived on */
} Survival;

/* Leaves eden empty, and at most `survivor_bytes` young. `is_marking` tells it to do its part of gc/mark.h. */
Survival scavenge(size_t survivor_bytes, bool is_marking);
