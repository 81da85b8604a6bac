#include "base/arena.h"

#include "base/memory.h"
#include "base/metadata_space.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct ArenaBlock {
    ArenaBlock *next;
    size_t size_bytes;
};

/* Blocks start small: a generated class often has an arena to itself, and most others hold a few names. */
enum { FIRST_METADATA_BLOCK_BYTES = 512, FIRST_BLOCK_BYTES = 1024, LARGEST_BLOCK_BYTES = 64 * 1024 };

static ArenaBlock *add_block(Arena *arena, size_t size_bytes) {
    ArenaBlock *block = arena->is_metadata ? metadata_space_take(&size_bytes) : memory_allocate(1, size_bytes);
    *block = (ArenaBlock){.next = arena->blocks, .size_bytes = size_bytes};
    arena->blocks = block;
    return block;
}

static NO_INLINE void *allocate_from_new_block(Arena *arena, size_t size_bytes) {
    uint32_t first_bytes = arena->is_metadata ? FIRST_METADATA_BLOCK_BYTES : FIRST_BLOCK_BYTES;
    uint32_t block_bytes = arena->block_bytes ? MIN(arena->block_bytes * 2, LARGEST_BLOCK_BYTES) : first_bytes;
    ArenaBlock *block = add_block(arena, MAX(block_bytes, size_bytes + sizeof(ArenaBlock)));
    uint8_t *memory = (uint8_t *)(block + 1);
    uint8_t *end = (uint8_t *)block + block->size_bytes;
    arena->block_bytes = block_bytes;
    /* Go on in whichever block has more room left. */
    if (end - (memory + size_bytes) >= arena->end - arena->next) {
        arena->next = memory + size_bytes;
        arena->end = end;
    }
    return memory;
}

void *arena_allocate(Arena *arena, size_t count, size_t size_bytes) {
    size_t total_bytes = 0;
    if (__builtin_mul_overflow(count, size_bytes, &total_bytes) || total_bytes > PTRDIFF_MAX) {
        memory_exhausted("native memory");
    }
#ifdef ROE_FUZZING
    /* In a block of its own, so that ASan knows where it ends. */
    if (!arena->is_metadata) return add_block(arena, sizeof(ArenaBlock) + total_bytes) + 1;
#endif
    total_bytes = align_up(total_bytes, 8);
    if (!arena->next || total_bytes > (size_t)(arena->end - arena->next)) {
        return allocate_from_new_block(arena, total_bytes);
    }
    void *memory = arena->next;
    arena->next += total_bytes;
    return memory;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size_bytes) {
    void *copy = arena_allocate(arena, 1, size_bytes);
    return size_bytes ? memcpy(copy, bytes, size_bytes) : copy;
}

char *arena_copy_text(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_allocate(arena, 1, length + 1), text, length);
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size_bytes = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, 1, size_bytes);
    va_start(arguments, format);
    vsnprintf(text, size_bytes, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena) {
    /* The arena itself may lie in one of its blocks. */
    Arena freed = *arena;
    *arena = (Arena){.is_metadata = freed.is_metadata};
    for (ArenaBlock *block = freed.blocks, *next; block; block = next) {
        next = block->next;
        if (freed.is_metadata) {
            metadata_space_return(block, block->size_bytes);
        } else {
            free(block);
        }
    }
}
