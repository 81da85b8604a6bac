#include "gc/mark.h"

#include "gc/cards.h"

/* Objects wait this many turns between being prefetched and being read. */
enum { PREFETCH_DEPTH = 8 };

typedef struct {
    VECTOR(Ref) stack; /* objects whose first word is marked, and which have not been read */
    Discovery *discovery;
} Marker;

static ALWAYS_INLINE void mark_slot(Ref *slot, void *context) { // NOLINT(readability-non-const-parameter)
    Marker *marker = context;
    Ref ref = *slot;
    if (!spaces_is_collected(ref) || mark_is_set(ref)) return;
    MARK_BLOCKS[ref / WORDS_PER_BLOCK].live_words |= UINT64_C(1) << ref % WORDS_PER_BLOCK;
    VECTOR_PUSH(&marker->stack, ref);
}

static void mark_words(Ref first, size_t count) {
    size_t last = first + count - 1;
    MarkBlock *block = &MARK_BLOCKS[first / WORDS_PER_BLOCK];
    uint64_t bits = UINT64_MAX << first % WORDS_PER_BLOCK;
    for (; block < &MARK_BLOCKS[last / WORDS_PER_BLOCK]; block++) {
        block->live_words |= bits;
        bits = UINT64_MAX;
    }
    block->live_words |= bits & UINT64_MAX >> (WORDS_PER_BLOCK - 1 - last % WORDS_PER_BLOCK);
}

static ALWAYS_INLINE void scan_object(Marker *marker, Ref ref) {
    Object *object = ref_decode_nonnull(ref);
    ObjectLayout *layout = object_layout(object);
    mark_words(ref, object_size_bytes(object) / OBJECT_ALIGNMENT);
    if (layout->is_unloadable) mark_slot(&layout->mirror, marker);
    if (UNLIKELY(layout_is_reference(layout))) {
        ReferenceObject *reference = (ReferenceObject *)object;
        if (spaces_is_collected(reference->referent) && !references_discover(marker->discovery, reference)) {
            mark_slot(&reference->referent, marker);
        }
    }
    slots_visit_strong(object, EVERY_SLOT, mark_slot, marker);
}

static void drain_stack(Marker *marker) {
    Ref waiting[PREFETCH_DEPTH];
    size_t added = 0;
    for (size_t scanned = 0;; scanned++) {
        while (marker->stack.count && added - scanned < PREFETCH_DEPTH) {
            Ref ref = marker->stack.items[--marker->stack.count];
            __builtin_prefetch(ref_decode_nonnull(ref));
            waiting[added++ % PREFETCH_DEPTH] = ref;
        }
        if (scanned == added) return;
        scan_object(marker, waiting[scanned % PREFETCH_DEPTH]);
    }
}

static Ref find_live(Ref ref, void *context) {
    (void)context;
    return !spaces_is_collected(ref) || mark_is_set(ref) ? ref : 0;
}

static void finish_tracing(void *marker) {
    do {
        drain_stack(marker);
    } while (embedder_visit_live_loaders(find_live, mark_slot, marker));
}

void mark_heap(Discovery *discovery, Ref *extra_roots, size_t extra_count) {
    Marker marker = {.discovery = discovery};
    embedder_visit_roots(ROOTS_STRONG, mark_slot, &marker);
    for (size_t i = 0; i < extra_count; i++) mark_slot(&extra_roots[i], &marker);
    cards_visit(&spaces.image, CARD_DIRTY | CARD_REMEMBERED, false, mark_slot, &marker);
    finish_tracing(&marker);
    references_settle(discovery, &(Tracer){find_live, mark_slot, finish_tracing, &marker});
    VECTOR_FREE(&marker.stack);
}

void mark_clear(const Space *space) {
    if (space->top == space->start) return;
    uintptr_t start = (uintptr_t)&MARK_BLOCKS[card_index(space->start)];
    uintptr_t end = (uintptr_t)&MARK_BLOCKS[card_index(space->top - 1) + 1];
    pages_release((void *)align_down(start, PAGE_BYTES), (void *)align_up(end, PAGE_BYTES));
}
