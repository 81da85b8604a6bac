/* Slides the marked objects together in the old space, keeping their order, with the young ones last.
 *
 * An object's new place is its block's destination plus the live words before it in the block, as in Kermany and
 * Petrank's Compressor. No forwarding word is stored, so one pass both updates and moves. */
#pragma once

#include "gc/object.h"

/* Needs mark_heap's marks, and clears them. Leaves the nursery empty. */
void compact_heap(Ref *extra_roots, size_t extra_count);
