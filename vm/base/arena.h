/* Memory that belongs to one lifetime and is freed whole. A zeroed Arena is an empty one over malloc.
 * An arena is not thread-safe. Allocation gives zeroed memory, aligned to 8, and never fails. */
#pragma once

#include "base/macros.h"

typedef struct ArenaBlock ArenaBlock;

typedef struct {
    ArenaBlock *blocks;
    uint8_t *next, *end;
    uint32_t block_bytes; /* the size of the last ordinary block */
    bool is_metadata;     /* takes its blocks from the metadata space */
} Arena;

MUST_CHECK __attribute__((returns_nonnull)) void *arena_allocate(Arena *arena, size_t count, size_t size_bytes);
MUST_CHECK void *arena_copy(Arena *arena, const void *bytes, size_t size_bytes);
/* Adds a terminator. */
MUST_CHECK char *arena_copy_text(Arena *arena, const char *text, size_t length);
MUST_CHECK PRINTF_LIKE(2) char *arena_format(Arena *arena, const char *format, ...);
/* Leaves the arena empty and ready for use. */
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
/* Declares an arena that is freed at the end of the scope. */
#define SCOPED_ARENA(name) CLEANUP(arena_free) Arena name = {0}
