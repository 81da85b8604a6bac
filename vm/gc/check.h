/* Walks the heap and aborts at the first fault, naming it. Run before a collection, it finds the runtime's missing
 * barriers and stale roots; after one, the collector's own mistakes. */
#pragma once

#include "base/macros.h"

/* The image is large and seldom written, so a frequent check may leave it out. */
void check_heap(const char *moment, bool includes_image);
