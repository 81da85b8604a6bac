#include "base/vector.h"

#include "base/memory.h"

#include <string.h>

void *vector_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t item_bytes) {
    size_t old_capacity = *capacity;
    *capacity = MAX(needed, MAX(old_capacity * 2, 4));
    if (!arena) return memory_resize(items, *capacity, item_bytes);
    void *grown = arena_allocate(arena, *capacity, item_bytes);
    return items ? memcpy(grown, items, old_capacity * item_bytes) : grown;
}
