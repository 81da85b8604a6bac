/* Where the heap's spaces and side tables lie. Only vm/gc includes this.
 *
 *   HEAP_BASE                  +512 MiB                +640 MiB   +32 GiB
 *   | image | eden ...         | survivor | survivor   | old ...  | cards | object starts | marks |
 *
 * All of it is one mapping that costs nothing until it is written. Eden follows the image directly, so a small app's
 * objects and cards need few page tables. Eden and the survivor spaces make up the nursery. */
#pragma once

#include "base/error.h"
#include "gc/barrier.h"

#define IMAGE_LIMIT_BYTES (256 * MIB)
#define EDEN_LIMIT_BYTES (256 * MIB)
#define SURVIVOR_LIMIT_BYTES (64 * MIB)
#define SURVIVOR_BASE ((uint8_t *)(HEAP_BASE + IMAGE_LIMIT_BYTES + EDEN_LIMIT_BYTES))
#define OLD_BASE (SURVIVOR_BASE + 2 * SURVIVOR_LIMIT_BYTES)
#define OLD_LIMIT ((uint8_t *)(HEAP_BASE + HEAP_RESERVED_BYTES))

#define CARD_COUNT (HEAP_RESERVED_BYTES >> CARD_SHIFT)
#define OBJECT_STARTS_BASE (CARD_TABLE_BASE + CARD_COUNT)
#define MARKS_BASE (OBJECT_STARTS_BASE + CARD_COUNT * sizeof(Ref))
#define MARKS_BYTES (CARD_COUNT * 12)

/* A run of memory that is filled from `start` up to `top`. */
typedef struct {
    uint8_t *start, *top;
    uint8_t *written_end; /* beyond both this and `top`, memory is still zero */
    Ref *object_starts;   /* image and old: by card index, the object that covers the card's first byte */
} Space;

typedef struct {
    Space image, eden, survivor, spare_survivor, old;
    uint8_t *nursery_base; /* everything from here to OLD_BASE is young */
    bool is_stressed;      /* move objects to addresses that were not in use lately, and poison what they leave */
    bool uses_huge_pages;
} Spaces;

extern Spaces spaces;

MUST_CHECK bool spaces_reserve(Error *error);
void spaces_discard(void);
/* Starts all but the image afresh, after an image of `image_bytes`. Their memory must be zero. */
void spaces_lay_out(size_t image_bytes);
/* Huge pages are for a heap that has outgrown its first megabytes, which never have them. */
void spaces_use_huge_pages(bool is_wanted);
/* Empties eden and the survivor space, whose live objects have moved. */
void spaces_vacate_nursery(void);

/* Gives the whole pages in a range back to the kernel. They read as zero afterwards. */
void pages_release(void *start, void *end);
/* Marks memory that holds no object any more, so that a stale pointer to it fails. Only under stress. */
void pages_poison(uint8_t *start, const uint8_t *end);

/* Lowers `top`, remembering how much was written. */
void space_truncate(Space *space, uint8_t *top);
/* Releases the unused pages that lie more than `kept_bytes` from the start. */
void space_trim(Space *space, size_t kept_bytes);

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size_bytes) ((void)(address), (void)(size_bytes))
#define ASAN_UNPOISON_MEMORY_REGION(address, size_bytes) ((void)(address), (void)(size_bytes))
#endif

static inline size_t card_index(const void *address) {
    return ((uintptr_t)address - HEAP_BASE) >> CARD_SHIFT;
}

static inline uint8_t *card_start(size_t index) {
    return (uint8_t *)(HEAP_BASE + (index << CARD_SHIFT));
}

static inline size_t space_used_bytes(const Space *space) {
    return (size_t)(space->top - space->start);
}

static inline bool space_contains(const Space *space, const void *address) {
    return (uintptr_t)address - (uintptr_t)space->start < space_used_bytes(space);
}

/* The caller has checked that there is room. The memory is not zeroed. */
static inline uint8_t *space_take(Space *space, size_t size_bytes) {
    uint8_t *memory = space->top;
    space->top += size_bytes;
    ASAN_UNPOISON_MEMORY_REGION(memory, size_bytes);
    return memory;
}

/* Notes the object in `object_starts`. */
static inline void space_record_object(const Space *space, const uint8_t *object, size_t size_bytes) {
    size_t last = card_index(object + size_bytes - 1);
    for (size_t card = card_index(object - 1) + 1; card <= last; card++) {
        space->object_starts[card] = ref_encode((const Object *)object);
    }
}

static inline bool spaces_is_young(Ref ref) {
    uintptr_t base = (uintptr_t)spaces.nursery_base;
    return (uintptr_t)ref_decode_nonnull(ref) - base < (uintptr_t)OLD_BASE - base;
}

/* False for null and for the image. */
static inline bool spaces_is_collected(Ref ref) {
    return (uint8_t *)ref_decode_nonnull(ref) >= spaces.nursery_base;
}

static inline size_t spaces_used_bytes(void) {
    return space_used_bytes(&spaces.eden) + space_used_bytes(&spaces.survivor) + space_used_bytes(&spaces.old);
}

/* For any space but eden, which has gaps. The loop must leave each object's size readable. */
#define SPACE_FOR_EACH(object, space)                                                 \
    for (Object *object = (Object *)(space)->start; (uint8_t *)object < (space)->top; \
         object = (Object *)((uint8_t *)object + object_size_bytes(object)))
