#include "gc/mark.h"

#include "gc/cards.h"

#include <stdlib.h>

enum {
    PREFETCH_DEPTH = 16,   /* objects wait this many turns between being prefetched and being read */
    SLICE_ELEMENTS = 1024, /* a longer array is traced in slices, so that the marker can stop soon */
};

typedef struct {
    Ref *next, *end;
} Elements;

/* It has cache lines of its own, since it changes all the time beside an app that reads its neighbours. */
static struct __attribute__((aligned(128))) {
    Ref floor;
    VECTOR(Ref) stack; /* objects whose first word is marked, and which have not been read */
    VECTOR(Elements) arrays;
    uint64_t *deferred_cards; /* a bit for each card that the old space had at the start */
    size_t card_count, deferred_count, next_card;
    Discovery discovery;
    size_t traced_bytes, live_bytes, object_count;
} marker;

void mark_start(const uint8_t *floor, Discovery discovery) {
    marker = (__typeof__(marker)){.floor = (Ref)word_index(floor), .discovery = discovery};
    if (floor != OLD_BASE) return;
    marker.card_count = space_extent_bytes(&spaces.old) / CARD_BYTES;
    marker.deferred_cards = calloc(marker.card_count / BITMAP_WORD_BITS + 1, sizeof *marker.deferred_cards);
    if (!marker.deferred_cards) marker.card_count = 0;
}

static ALWAYS_INLINE void shade(Ref ref) {
    if (ref < marker.floor || bitmap_test(MARKS, ref)) return;
    MARKS[ref / WORDS_PER_CARD] |= UINT64_C(1) << ref % WORDS_PER_CARD;
    if (!spaces_is_large(ref)) VECTOR_PUSH(&marker.stack, ref);
}

void mark_shade(Ref ref) {
    shade(ref);
}

static ALWAYS_INLINE void shade_slot(Ref *slot, void *unused) { // NOLINT(readability-non-const-parameter)
    (void)unused;
    shade(__atomic_load_n(slot, __ATOMIC_ACQUIRE));
}

bool mark_defer_card(size_t card) {
    size_t index = card - card_index(OLD_BASE);
    if (index >= marker.card_count) return false;
    marker.deferred_count += !bitmap_test(marker.deferred_cards, index);
    bitmap_fill(marker.deferred_cards, index, index + 1, true);
    return true;
}

void mark_shade_roots(void) {
    embedder_visit_roots(ROOTS_STRONG, shade_slot, NULL);
    cards_visit(&spaces.image, CARD_DIRTY | CARD_REMEMBERED, false, shade_slot, NULL);
    cards_visit(&spaces.app_image, CARD_DIRTY | CARD_REMEMBERED, false, shade_slot, NULL);
    if (word_start(marker.floor) > spaces.zygote.start) {
        cards_visit(&spaces.zygote, CARD_DIRTY | CARD_REMEMBERED, false, shade_slot, NULL);
    }
}

static ALWAYS_INLINE void trace_object(Ref ref) {
    Object *object = ref_decode_nonnull(ref);
    ObjectLayout *layout = object_layout(object);
    size_t size_bytes = object_size_bytes(object);
    bitmap_fill(MARKS, ref, ref + size_bytes / OBJECT_ALIGNMENT, true);
    if (LIKELY((uint8_t *)object >= spaces.nursery_base)) {
        marker.live_bytes += size_bytes;
        marker.object_count++;
    }
    if (layout->is_unloadable) shade_slot(&layout->mirror, NULL);
    if (UNLIKELY(layout->kind == LAYOUT_REFERENCE_ARRAY && ((Array *)object)->length > SLICE_ELEMENTS)) {
        Ref *elements = (Ref *)((Array *)object)->elements;
        VECTOR_PUSH(&marker.arrays, (Elements){elements, elements + ((Array *)object)->length});
        return;
    }
    if (UNLIKELY(layout_is_reference(layout))) {
        ReferenceObject *reference = (ReferenceObject *)object;
        Ref referent = __atomic_load_n(&reference->referent, __ATOMIC_ACQUIRE);
        /* Beside the app, its constructor may have yet to store the referent. */
        bool may_die = referent >= marker.floor || word_start(marker.floor) == OLD_BASE;
        if (may_die && !references_discover(&marker.discovery, reference)) shade(referent);
    }
    marker.traced_bytes += size_bytes;
    slots_visit_strong(object, EVERY_SLOT, shade_slot, NULL);
}

static void trace_stack(size_t limit_bytes) {
    Ref waiting[PREFETCH_DEPTH];
    size_t added = 0;
    for (size_t traced = 0;; traced++) {
        while (marker.stack.count && added - traced < PREFETCH_DEPTH && marker.traced_bytes < limit_bytes) {
            Ref ref = marker.stack.items[--marker.stack.count];
            __builtin_prefetch(ref_decode_nonnull(ref));
            waiting[added++ % PREFETCH_DEPTH] = ref;
        }
        if (traced == added) return;
        trace_object(waiting[traced % PREFETCH_DEPTH]);
    }
}

static void trace_slice(void) {
    Elements *array = &marker.arrays.items[marker.arrays.count - 1];
    size_t count = MIN((size_t)(array->end - array->next), (size_t)SLICE_ELEMENTS);
    slots_visit_run(array->next, count, EVERY_SLOT, shade_slot, NULL);
    marker.traced_bytes += count * sizeof(Ref);
    array->next += count;
    if (array->next == array->end) marker.arrays.count--;
}

static void trace_deferred_card(void) {
    size_t index = bitmap_find(marker.deferred_cards, marker.next_card, marker.card_count, true);
    if (index == marker.card_count) index = bitmap_find(marker.deferred_cards, 0, marker.next_card, true);
    bitmap_fill(marker.deferred_cards, index, index + 1, false);
    marker.deferred_count--;
    marker.next_card = index;
    slots_visit_run((Ref *)(OLD_BASE + index * CARD_BYTES), SLOTS_PER_CARD, EVERY_SLOT, shade_slot, NULL);
    marker.traced_bytes += CARD_BYTES;
}

/* The budget is for all that has been traced since `traced_bytes` was last zeroed. */
static bool trace_up_to(size_t limit_bytes) {
    while (marker.stack.count || marker.arrays.count || marker.deferred_count) {
        if (marker.traced_bytes >= limit_bytes) return false;
        if (!marker.stack.count && marker.arrays.count) {
            trace_slice();
        } else if (!marker.stack.count) {
            trace_deferred_card();
        }
        trace_stack(limit_bytes);
    }
    return true;
}

bool mark_trace(size_t budget_bytes) {
    marker.traced_bytes = 0;
    return trace_up_to(budget_bytes);
}

Ref mark_find_live(Ref ref, void *unused) {
    (void)unused;
    return ref < marker.floor || bitmap_test(MARKS, ref) ? ref : 0;
}

bool mark_trace_with_loaders(size_t budget_bytes) {
    marker.traced_bytes = 0;
    do {
        if (!trace_up_to(budget_bytes)) return false;
    } while (embedder_visit_live_loaders(mark_find_live, shade_slot, NULL));
    return true;
}

static void finish_tracing(void *unused) {
    (void)unused;
    mark_trace_with_loaders(SIZE_MAX);
}

static void free_queues(void) {
    VECTOR_FREE(&marker.stack);
    VECTOR_FREE(&marker.arrays);
    free(marker.deferred_cards);
    marker.deferred_cards = NULL;
    VECTOR_FREE(&marker.discovery.found);
}

bool mark_finish(void) {
    finish_tracing(NULL);
    references_settle(&marker.discovery, &(Tracer){mark_find_live, shade_slot, finish_tracing, NULL});
    free_queues();
    return marker.discovery.met_soft_reference;
}

void mark_abandon(void) {
    free_queues();
    table_release(MARKS, sizeof *MARKS, &spaces.old);
    table_release(MARKS, sizeof *MARKS, &(Space){.start = spaces.large_base, .top = HEAP_END});
}

size_t mark_live_bytes(void) {
    return marker.live_bytes;
}

size_t mark_object_count(void) {
    return marker.object_count;
}
