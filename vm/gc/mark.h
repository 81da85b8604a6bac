/* Finds every live object outside the image. The marks lie beside the heap, and are clear between collections. */
#pragma once

#include "gc/references.h"
#include "gc/spaces.h"

/* The marks for one card's worth of heap. A Ref counts words, so it is also the number of its mark. */
typedef struct __attribute__((packed, aligned(4))) {
    uint64_t live_words; /* a bit for every word of every live object */
    Ref destination;     /* for the compactor: where the first live word goes */
} MarkBlock;

enum { WORDS_PER_BLOCK = CARD_BYTES / OBJECT_ALIGNMENT };
#define MARK_BLOCKS ((MarkBlock *)MARKS_BASE)
_Static_assert(WORDS_PER_BLOCK == 64 && CARD_COUNT * sizeof(MarkBlock) == MARKS_BYTES, "a block for each card");

static inline bool mark_is_set(Ref ref) {
    return MARK_BLOCKS[ref / WORDS_PER_BLOCK].live_words >> ref % WORDS_PER_BLOCK & 1;
}

/* Marks from the runtime's roots, the image's cards and `extra_roots`, and settles references. */
void mark_heap(Discovery *discovery, Ref *extra_roots, size_t extra_count);
/* Clears the marks for a space's objects. */
void mark_clear(const Space *space);
