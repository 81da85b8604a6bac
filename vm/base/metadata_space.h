/* The fixed-address region behind metadata arenas. Its bookkeeping lives inside it, so that the bytes from
 * METADATA_BASE to the end of use are its whole state. Blocks may be taken and returned by any thread. */
#pragma once

#include "base/address_space.h"
#include "base/error.h"

/* The runtime's own root record lies at this fixed place. */
#define METADATA_ROOT (METADATA_BASE + 256)
#define METADATA_ROOT_BYTES (2 * PAGE_BYTES - 256)

/* Reserves the region, empty. An image may then be mapped over its start. */
MUST_CHECK bool metadata_space_reserve(Error *error);
/* Makes it empty again, image and all. */
void metadata_space_discard(void);
/* From METADATA_BASE to the end of use. */
size_t metadata_space_used_bytes(void);
/* The same, less the blocks that were returned. */
size_t metadata_space_live_bytes(void);

/* Returns zeroed memory of at least `*size_bytes`, and stores the size given. */
void *metadata_space_take(size_t *size_bytes);
/* `size_bytes` is what metadata_space_take stored. */
void metadata_space_return(void *block, size_t size_bytes);

/* For the maker of an app image: later blocks lie from APP_METADATA_BASE on, and the bookkeeping stays as it is. */
void metadata_space_begin_app_image(void);
size_t metadata_space_app_image_bytes(void);

static inline bool metadata_is_in_app_image(const void *pointer) {
    return (uintptr_t)pointer - APP_METADATA_BASE < APP_METADATA_RESERVED_BYTES;
}
