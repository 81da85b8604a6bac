/* Frees dead objects where they lie, and fills the old space's gaps again.
 *
 * Sweeping reads and writes no object: what is not marked becomes a gap in a bitmap beside the heap, and whatever walks
 * a space skips the gaps. So it takes about a millisecond for 100 MiB, and dirties no page of the zygote space. */
#pragma once

#include "gc/spaces.h"

/* These two need a finished marking. The second clears the space's marks. */
void sweep_zygote_space(void);
void sweep_old_space(void);

/* Finds room for an object in the old space, in a gap if it can, and records it. The memory is not zeroed. */
uint8_t *sweep_take_old(size_t size_bytes);
/* Gives the kernel the whole pages in the old space's gaps. */
void sweep_release_gaps(void);
/* For the compactor, which closes them all. */
void sweep_forget_gaps(void);
