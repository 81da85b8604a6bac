/* Builds the image space, whose bytes are all that a later process needs to map it.
 *
 *   HEAP_BASE
 *   | header | hot objects | other objects | object starts | zeros to a whole page | */
#pragma once

#include "base/reader.h"
#include "gc/object.h"

/* Needs a full collection just before it. Appends the old space to the image, `hot` first, and empties the heap. */
Bytes image_absorb_old_space(const Ref *hot, size_t hot_count);
