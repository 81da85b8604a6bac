/* Builds the two shared spaces. The image's bytes are all that a later process needs to map it.
 *
 *   HEAP_BASE
 *   | header | hot objects | other objects | object starts | zeros to a whole page |
 *
 * Room for an app image follows it, and then the zygote space. Those have neither header nor hot objects. */
#pragma once

#include "base/reader.h"
#include "gc/object.h"

/* Both need a compaction just before them, and leave the app's own spaces empty. */

/* Appends the app's objects to the image, `hot` first. There is no zygote space. */
Bytes image_absorb(const Ref *hot, size_t hot_count);
/* Appends the app's objects to the zygote space. */
void image_add_zygote_space(void);
