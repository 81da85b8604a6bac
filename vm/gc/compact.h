/* Slides the marked objects together in the old space, keeping their order, with the young ones last.
 *
 * An object's new place is its card's destination plus the live words before it in the card, as in Kermany and
 * Petrank's Compressor. No forwarding word is stored, so one pass both updates and moves. */
#pragma once

#include "gc/object.h"

/* Needs a finished marking that included the nursery, and clears its marks. Leaves the nursery empty, and the
 * large objects swept. */
void compact_heap(Ref *extra_roots, size_t extra_count);
