/* The minor collection: Cheney's copying algorithm, from the roots and the dirty cards.
 *
 * An object's address tells its age. A live object in eden moves to the spare survivor space, and one that has survived
 * before, or does not fit there, to the old space. Promotion cannot fail: the heap's limit counts young objects too. */
#pragma once

#include "base/macros.h"

/* Leaves eden empty, and at most `survivor_bytes` young. */
void scavenge(size_t survivor_bytes);
