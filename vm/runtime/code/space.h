/* The memory that holds instructions: a region for each layer of ahead-of-time code, and one for the JIT's.
 *
 *   | bitmap, while it grows ...    ... a layer's tables | instructions ...                |
 *   0                                                  origin                          256 MiB
 *
 * Entries are aligned to 32 bytes, each has its record's address before it, and the bitmap marks them. That leads from
 * any address to its Code in a few loads, with no lock. No page is ever writable and executable, or shared with
 * another process while anyone can write to it. The caller holds the runtime lock, or has stopped the world, for all
 * that changes a region. */
#pragma once

#include "runtime/code/layer.h"
#include "runtime/code/record.h"

/* A CodeLayer, or this. */
enum { JIT_REGION = CODE_LAYER_COUNT, REGION_COUNT };

#define REGION_BYTES (CODE_RESERVED_BYTES / REGION_COUNT)

static inline bool code_space_contains(const void *address) {
    return (uintptr_t)address - CODE_BASE < CODE_RESERVED_BYTES;
}

static inline uint8_t *code_space_origin(unsigned region) {
    return (uint8_t *)(CODE_BASE + region * REGION_BYTES + REGION_BYTES / 2);
}

/* The address lies in the instructions of some code. */
const Code *code_space_find(const void *address);
/* The same for any address, or NULL. */
const Code *code_space_search(const void *address);
void code_space_for_each(void (*visit)(const Code *code, void *context), void *context);

/* Does nothing if the region is there. Fails with errno set. */
MUST_CHECK bool code_space_reserve(unsigned region);
/* Places the instructions, and sets the record's entry. Other threads may be running in the same pages. Returns false
 * if there is no room. */
MUST_CHECK bool code_space_add(unsigned region, Code *code, Bytes instructions);
/* No frame runs the code, which is the JIT's. */
void code_space_remove(const Code *code);

/* The extent of a region's instructions, in whole pages. */
size_t code_space_used_bytes(unsigned region);
/* The bitmap for that many bytes of instructions. */
Bytes code_space_bitmap(unsigned region, size_t instruction_bytes);
/* For a layer that has been mapped from a file, with its bitmap. */
void code_space_adopt(CodeLayer layer, const void *bitmap, size_t instruction_bytes);
/* Replaces the layers' instructions with anonymous copies, since perf reads a map of names only for such memory. */
void code_space_detach_from_files(void);
void code_space_discard(void);
