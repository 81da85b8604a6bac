/* The heap: an image and a zygote space, which apps share, then this process's nursery, old space and large objects.
 *
 * The runtime owns threads, so it decides when to collect and stops the world first. It answers the collector's
 * questions through gc/embedder.h. Collecting writes to a shared page only to update a slot that the app wrote. */
#pragma once

#include "base/error.h"
#include "base/reader.h"
#include "gc/object.h"

typedef struct {
    size_t initial_bytes, maximum_bytes; /* -Xms and -Xmx; 0 for the default */
    double maximum_percent;              /* of the machine's memory, without maximum_bytes; 0 for the default */
    size_t process_limit_bytes;          /* the memory that the whole process must stay within; 0 for no limit */
    bool stress;                         /* collect very often, move everything, and poison old copies */
    uint32_t stress_period;              /* allocations for each such collection; 0 starts at 1 and eases off */
    bool check;                          /* walk and check the heap after each collection */
    bool verbose;                        /* a line for each collection on standard output */
} HeapOptions;

/* Reserves the heap, with an empty image space and default options. */
MUST_CHECK bool heap_reserve(Error *error);
/* Cheap, and allowed at any time while there is one thread: a forked child calls it with its own options. */
MUST_CHECK bool heap_configure(const HeapOptions *options, Error *error);
bool heap_is_verbose(void);
void heap_set_verbose(bool is_verbose);

/* Allocation */

/* A thread's own run of zeroed nursery. A zeroed buffer is an empty one. */
typedef struct {
    uint8_t *next, *end;
    uint64_t allocated_bytes; /* by its thread so far, counting all of the buffer */
} AllocationBuffer;

/* A primitive array of this size is a large object. No buffer has room for one. */
#define LARGE_OBJECT_BYTES (3 * PAGE_BYTES)

/* Thread-safe. Returns NULL when a collection is needed first. It never collects. */
MUST_CHECK Object *heap_allocate_slowly(AllocationBuffer *buffer, LayoutKind kind, size_t size_bytes);

/* `size_bytes` is a multiple of OBJECT_ALIGNMENT. The memory is zeroed; the caller writes the header, and whatever
 * gives the object's size, before the next safepoint and before storing a reference to it. Stores into it need the
 * barrier: it may be old. */
static inline MUST_CHECK Object *heap_allocate(AllocationBuffer *buffer, LayoutKind kind, size_t size_bytes) {
    if (UNLIKELY(size_bytes > (size_t)(buffer->end - buffer->next)))
        return heap_allocate_slowly(buffer, kind, size_bytes);
    Object *object = (Object *)buffer->next;
    buffer->next += size_bytes;
    return object;
}

/* Empties a buffer. Every buffer is retired before a collection, and when its thread ends. */
void heap_retire_buffer(AllocationBuffer *buffer);

/* Collection. The world is stopped for all of these. */

typedef enum {
    CAUSE_ALLOCATION,
    CAUSE_BACKGROUND, /* the old space has grown */
    CAUSE_EXPLICIT,
    CAUSE_NATIVE_ALLOCATION,
    CAUSE_METADATA,
    CAUSE_IDLE, /* the heap is trimmed afterwards */
} CollectionCause;

/* Collects with rising effort until the allocation succeeds, clearing soft references last.
 * NULL means OutOfMemoryError. The object's header must be written before the world restarts. */
MUST_CHECK Object *heap_collect_and_allocate(AllocationBuffer *buffer, LayoutKind kind, size_t size_bytes);
/* After that has failed: allocates a small object beyond the maximum, and leaves room in the buffer for a few more. */
MUST_CHECK Object *heap_overdraw(AllocationBuffer *buffer, size_t size_bytes);
void heap_collect_nursery(CollectionCause cause);
/* Collects the app's own spaces. On a large heap it only starts marking, or finishes a marking that has started. */
void heap_collect_partially(CollectionCause cause);
/* Collects all but the image, compacts, and trims. */
void heap_collect_fully(bool clear_soft_references);
/* Ends a marking, unless it finds much work left. */
void heap_try_to_finish_marking(void);

/* Concurrent marking. These are for one thread that runs beside the app's, and stops when they do. If there is none,
 * later collections do its work. */

bool heap_is_marking(void);
/* Marks for a fraction of a millisecond. Returns false when it is time for heap_try_to_finish_marking. */
bool heap_mark_a_while(void);

typedef struct {
    uint8_t *start;
    size_t size_bytes;
} PageRun;

/* Whether the old space is about to grow into pages that the kernel has yet to supply. The world is stopped. */
bool heap_wants_pages(void);
/* The first of those, or of the pages that marking will need. Empty if there are none. */
PageRun heap_next_pages_to_supply(void);
/* Has the kernel supply them. That takes milliseconds, so unlike the rest this may run while the world is stopped. */
void heap_supply_pages(PageRun pages);

/* How long the app should be idle before a collection with CAUSE_IDLE, or 0 if that would not be worth a thread. */
uint64_t heap_idle_delay_nanoseconds(void);

/* Whether a sticky collection may move or free the object. False for null. */
bool heap_is_young(Ref ref);
bool heap_is_in_image(Ref ref);

/* The shared spaces */

/* Collects, packs every live object from HEAP_BASE on, and makes them the image space, with clean cards. The objects
 * in `hot` come first, so that the pages which children write are few. Returns the image's bytes, in whole pages. */
Bytes heap_freeze_image(const Ref *hot, size_t hot_count);
/* Maps what heap_freeze_image returned from a file, privately, into a heap that has allocated nothing. */
MUST_CHECK bool heap_map_image(int descriptor, size_t offset_bytes, size_t size_bytes, Error *error);
/* An app image's objects lie in room that is kept after the image, and count as the image's. Its maker allocates them
 * from this buffer, and never collects. */
AllocationBuffer heap_begin_app_image(void);
/* Returns the app image's bytes, in whole pages. The first `*object_bytes` of them are what the buffer has given out.
 */
Bytes heap_freeze_app_image(const AllocationBuffer *buffer, size_t *object_bytes);
/* Maps those from a file, privately. They are no part of the heap until they are adopted. */
MUST_CHECK bool heap_map_app_image(int descriptor, size_t offset_bytes, size_t object_bytes);
void heap_adopt_app_image(size_t object_bytes);
/* Packs every live object outside the image into the zygote space, after any that are there. It settles no
 * reference, since there may be no thread to handle one. */
void heap_pack_zygote_space(void);
/* Just after a full collection: whether there is room for that. */
MUST_CHECK bool heap_fits_zygote_space(Error *error);
/* Writes the zygote space to an empty file and maps it back privately, so that a fork has no page tables to copy for
 * it. If the file cannot be written, the space stays as it is. */
void heap_move_zygote_space(int descriptor);
/* Empties the heap, image and all. It keeps its options. */
void heap_discard(void);
/* Faults in the first `size_bytes` of the nursery and the side tables for them, for a child that waits for work. */
void heap_prefault(size_t size_bytes);
/* Before heap_configure: pages that end there are about to be faulted in for the app. If they are eden's, it will start
 * large enough to use them. */
void heap_expect_writes_until(uintptr_t end);

/* Seeing it */

typedef enum {
    COLLECTION_STICKY,  /* the nursery */
    COLLECTION_PARTIAL, /* all but the image and the zygote space */
    COLLECTION_FULL,    /* all but the image */
    COLLECTION_KIND_COUNT,
} CollectionKind;

typedef struct {
    uint64_t count;
    uint64_t nanoseconds; /* in pauses, and beside the app */
} CollectionTotals;

typedef struct {
    size_t used_bytes, committed_bytes, maximum_bytes; /* of the app's own spaces */
    CollectionTotals collections[COLLECTION_KIND_COUNT];
} HeapStatistics;

/* Thread-safe. */
HeapStatistics heap_statistics(void);

/* In order of address. */
typedef enum { SPACE_IMAGE, SPACE_ZYGOTE, SPACE_NURSERY, SPACE_OLD, SPACE_LARGE_OBJECT, SPACE_KIND_COUNT } SpaceKind;

typedef struct {
    const char *name;
    uintptr_t start, end;               /* the whole pages reserved for it; no two spaces overlap */
    size_t used_bytes, committed_bytes; /* committed: what it may fill before it is next collected */
    size_t peak_used_bytes, used_after_collection_bytes;
} HeapSpace;

/* Thread-safe. */
HeapSpace heap_space(SpaceKind kind);
void heap_reset_peak(SpaceKind kind);

typedef struct {
    size_t used_bytes, committed_bytes;
} Usage;

typedef struct {
    CollectionKind kind;
    CollectionCause cause;
    uint64_t number;                             /* among those of its kind, from 1 */
    uint64_t start_nanoseconds, end_nanoseconds; /* by CLOCK_MONOTONIC */
    /* Around the pause in which it freed memory: each space, and then class metadata. */
    Usage before[SPACE_KIND_COUNT + 1], after[SPACE_KIND_COUNT + 1];
} CollectionReport;

/* Thread-safe. */
Usage heap_metadata_usage(void);
/* Its number is 0 if there has been none. The caller keeps collections from running. */
CollectionReport heap_last_collection(CollectionKind kind);
/* `observe` is then called at the end of each collection, while the world is stopped. */
void heap_observe_collections(void (*observe)(const CollectionReport *report));

/* Visits every object in every space. Some may be dead, unless a full collection has just run, but their references
 * all lead to objects that are visited too. The world is stopped. */
void heap_visit_objects(void (*visit)(Object *object, void *context), void *context);
