/* Where the heap's spaces and side tables lie. Only vm/gc includes this.
 *
 *   HEAP_BASE                                 +512 MiB              +640 MiB               +32 GiB
 *   | image | app image | zygote | eden ...   | survivor | survivor | old ...    ... large | side tables |
 *
 * All of it is mapped at once, and costs nothing until it is written. Eden follows the shared spaces directly, so a
 * small app's objects and cards need few page tables. Eden and the survivor spaces make up the nursery. The old space
 * grows upwards and the large objects downwards, so either can have the whole heap. */
#pragma once

#include "base/error.h"
#include "gc/barrier.h"
#include "gc/bitmap.h"

#define HUGE_PAGE_BYTES (2 * MIB)
#define EDEN_LIMIT_BYTES (256 * MIB)
#define SURVIVOR_LIMIT_BYTES (64 * MIB)
#define SURVIVOR_BASE ((uint8_t *)(HEAP_BASE + IMAGE_LIMIT_BYTES + EDEN_LIMIT_BYTES))
#define OLD_BASE (SURVIVOR_BASE + 2 * SURVIVOR_LIMIT_BYTES)
#define HEAP_END ((uint8_t *)(HEAP_BASE + HEAP_RESERVED_BYTES))
/* The old space and the large objects stay this far apart, so that they share no page of any side table. */
#define SEPARATION_BYTES (4 * MIB)

#define CARD_COUNT (HEAP_RESERVED_BYTES >> CARD_SHIFT)
#define OBJECT_STARTS_BASE (CARD_TABLE_BASE + CARD_COUNT)
/* Bitmaps with a bit for each word of the heap, and so 64 for each card. A Ref is also the number of its bit. */
#define MARKS ((uint64_t *)(OBJECT_STARTS_BASE + CARD_COUNT * sizeof(Ref))) /* of live objects, during a collection */
#define GAPS (MARKS + CARD_COUNT)                                           /* below a space's top, but in no object */
#define DESTINATIONS ((Ref *)(GAPS + CARD_COUNT)) /* for the compactor: where each card's first live word goes */
#define TABLES_END ((uint8_t *)(DESTINATIONS + CARD_COUNT))

enum { WORDS_PER_CARD = CARD_BYTES / OBJECT_ALIGNMENT };
_Static_assert(WORDS_PER_CARD == (int)BITMAP_WORD_BITS, "a word of each bitmap for each card");

/* The first card of a large object holds this until the object has survived a collection. */
enum { CARD_YOUNG_LARGE_OBJECT = 4 };

/* A run of memory that is filled from `start` up to `top`. */
typedef struct {
    uint8_t *start, *top;
    uint8_t *written_end; /* beyond both this and `top`, memory is still zero */
    Ref *object_starts;   /* all but the nursery: by card index, the object that covers the card's first byte, if any */
    size_t gap_bytes;     /* zygote and old: what sweeping has freed below `top` */
    size_t object_count;  /* survivor and old */
} Space;

typedef struct {
    Space image, app_image, zygote, eden, survivor, spare_survivor, old;
    uint8_t *nursery_base;  /* everything from here to OLD_BASE is young */
    uint8_t *large_mapping; /* where the pages that are set apart for large objects begin */
    uint8_t *large_base;    /* everything from here on is a large object. It falls while the world runs */
    size_t large_bytes;     /* in whole pages */
    bool is_stressed;       /* move objects to addresses that were not in use lately, and poison what they leave */
    bool uses_huge_pages;
} Spaces;

extern Spaces spaces;

MUST_CHECK bool spaces_reserve(Error *error);
void spaces_discard(void);
/* Starts all but the image afresh, after an image of `image_bytes`. Their memory must be zero. */
void spaces_lay_out(size_t image_bytes);
/* Empties the app's own spaces, which now start at `nursery_base`. Their page tables go too, which a fork would copy.
 */
void spaces_renew_own(uint8_t *nursery_base);
void spaces_move_large_base(uint8_t *base);
/* The part of that which takes a system call. */
void spaces_expect_large_base(const uint8_t *base);
/* Huge pages are for a heap that has outgrown its first megabytes, which never have them. */
void spaces_use_huge_pages(bool is_wanted);
/* Empties eden and the survivor space, whose live objects have moved. */
void spaces_vacate_nursery(void);

/* Gives the whole pages in a range back to the kernel. They read as zero afterwards. */
void pages_release(void *start, void *end);
/* For tools that measure each space from outside. */
void pages_set_apart(uint8_t *start, const uint8_t *end, bool is_apart);
/* Zeroes a space's part of a table that has `entry_bytes` for each card, and whatever else is in those pages. */
void table_release(void *table, size_t entry_bytes, const Space *space);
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

static inline size_t word_index(const void *address) {
    return ((uintptr_t)address - HEAP_BASE) >> REF_SHIFT;
}

static inline uint8_t *word_start(size_t index) {
    return (uint8_t *)(HEAP_BASE + (index << REF_SHIFT));
}

static inline size_t space_extent_bytes(const Space *space) {
    return (size_t)(space->top - space->start);
}

static inline size_t space_used_bytes(const Space *space) {
    return space_extent_bytes(space) - space->gap_bytes;
}

static inline bool space_contains(const Space *space, const void *address) {
    return (uintptr_t)address - (uintptr_t)space->start < space_extent_bytes(space);
}

/* Returns the first address from `at` on that is not in a gap, or one not below `end`. */
static ALWAYS_INLINE uint8_t *space_skip_gap(const Space *space, uint8_t *at, const uint8_t *end) {
    return space->gap_bytes ? word_start(bitmap_find(GAPS, word_index(at), word_index(end), false)) : at;
}

/* The caller has checked that there is room. The memory is not zeroed. */
static inline uint8_t *space_take(Space *space, size_t size_bytes) {
    uint8_t *memory = space->top;
    space->top += size_bytes;
    space->object_count++;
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

static inline bool spaces_is_in_nursery(Ref ref) {
    uintptr_t base = (uintptr_t)spaces.nursery_base;
    return (uintptr_t)ref_decode_nonnull(ref) - base < (uintptr_t)OLD_BASE - base;
}

static inline bool spaces_is_large(Ref ref) {
    return word_start(ref) >= __atomic_load_n(&spaces.large_base, __ATOMIC_RELAXED);
}

/* Whether a sticky collection may free the object. */
static inline bool spaces_is_young(Ref ref) {
    return spaces_is_in_nursery(ref) || (spaces_is_large(ref) && *card_of(word_start(ref)) == CARD_YOUNG_LARGE_OBJECT);
}

static inline size_t spaces_nursery_bytes(void) {
    return space_used_bytes(&spaces.eden) + space_used_bytes(&spaces.survivor);
}

/* Of the app's own spaces. */
static inline size_t spaces_used_bytes(void) {
    return spaces_nursery_bytes() + space_used_bytes(&spaces.old) + spaces.large_bytes;
}

/* The addresses that are free between the old space and the large objects, once the whole nursery is promoted. */
static inline size_t spaces_unclaimed_bytes(void) {
    const uint8_t *old_end = spaces.old.top + spaces_nursery_bytes() + SEPARATION_BYTES;
    return old_end < spaces.large_base ? (size_t)(spaces.large_base - old_end) : 0;
}

/* For any space but eden. The loop must leave each object's size readable. */
#define SPACE_FOR_EACH(object, space)                                                    \
    for (Object *object = (Object *)space_skip_gap(space, (space)->start, (space)->top); \
         (uint8_t *)object < (space)->top;                                               \
         object = (Object *)space_skip_gap(space, (uint8_t *)object + object_size_bytes(object), (space)->top))

typedef void ObjectVisitor(Object *object, void *context);
void spaces_visit_eden(ObjectVisitor *visit, void *context);
