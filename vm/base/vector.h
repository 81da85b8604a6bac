/* A growable array of any type, over malloc or an arena. A zeroed vector is empty. Growing moves the items. */
#pragma once

#include "base/arena.h"

#include <stdlib.h>

#define VECTOR(Type)            \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

/* `arena` is NULL for malloc. */
MUST_CHECK void *vector_grow(Arena *arena, void *items, size_t *capacity, size_t needed, size_t item_bytes);

/* Makes room for `extra` more items. */
#define VECTOR_RESERVE_IN(arena, vector, extra)                                                                   \
    ((vector)->capacity - (vector)->count < (size_t)(extra)                                                       \
         ? (void)((vector)->items = vector_grow(arena, (vector)->items, &(vector)->capacity,                      \
                                                (vector)->count + (extra), sizeof(__typeof__(*(vector)->items)))) \
         : (void)0)
#define VECTOR_PUSH_IN(arena, vector, ...)                \
    do {                                                  \
        VECTOR_RESERVE_IN(arena, vector, 1);              \
        (vector)->items[(vector)->count] = (__VA_ARGS__); \
        (vector)->count++;                                \
    } while (0)

#define VECTOR_RESERVE(vector, extra) VECTOR_RESERVE_IN(NULL, vector, extra)
#define VECTOR_PUSH(vector, ...) VECTOR_PUSH_IN(NULL, vector, __VA_ARGS__)
#define VECTOR_FREE(vector) (free((vector)->items), (vector)->items = NULL, (vector)->count = (vector)->capacity = 0)

/* `item` points to each item in turn. */
#define VECTOR_FOR_EACH(item, vector) \
    for (__typeof__(*(vector)->items) *item = (vector)->items; item && item < (vector)->items + (vector)->count; item++)
