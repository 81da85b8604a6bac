#include "gc/scavenge.h"

#include "gc/cards.h"
#include "gc/forwarding.h"
#include "gc/references.h"

typedef struct {
    const uint8_t *survivor_end;
    uint8_t *unscanned_survivor, *unscanned_old; /* the copies from here on still refer to old addresses */
    Discovery discovery;
} Scavenger;

static NO_INLINE Ref copy_object(const Scavenger *scavenger, Object *object) {
    size_t size_bytes = object_size_bytes(object);
    bool is_in_eden = (uint8_t *)object < SURVIVOR_BASE;
    if (is_in_eden && size_bytes <= (size_t)(scavenger->survivor_end - spaces.spare_survivor.top)) {
        return forwarding_copy(object, space_take(&spaces.spare_survivor, size_bytes), size_bytes);
    }
    CHECK(is_in_eden || space_contains(&spaces.survivor, object)); /* fails if a root is visited twice */
    uint8_t *copy = space_take(&spaces.old, size_bytes);
    space_record_object(&spaces.old, copy, size_bytes);
    return forwarding_copy(object, copy, size_bytes);
}

static ALWAYS_INLINE void evacuate(Ref *slot, void *scavenger) {
    if (!spaces_is_young(*slot)) return;
    Object *object = ref_decode_nonnull(*slot);
    Ref moved = forwarding_find(object);
    *slot = moved ? moved : copy_object(scavenger, object);
}

static ALWAYS_INLINE void evacuate_from_old(Ref *slot, void *scavenger) {
    if (!spaces_is_young(*slot)) return;
    evacuate(slot, scavenger);
    if (spaces_is_young(*slot)) barrier_mark(slot);
}

static void evacuate_from_image(Ref *slot, void *scavenger) {
    evacuate(slot, scavenger);
    cards_remember(slot);
}

/* Returns the end of the copy. */
static ALWAYS_INLINE uint8_t *scan_copy(Scavenger *scavenger, uint8_t *copy, RootVisitor *visit) {
    Object *object = (Object *)copy;
    uint8_t *end = copy + object_size_bytes(object);
    if (UNLIKELY(layout_is_reference(object_layout(object)))) {
        ReferenceObject *reference = (ReferenceObject *)object;
        if (spaces_is_young(reference->referent) && !references_discover(&scavenger->discovery, reference)) {
            visit(&reference->referent, scavenger);
        }
    }
    slots_visit_strong(object, EVERY_SLOT, visit, scavenger);
    return end;
}

static void scan_copies(void *context) {
    Scavenger *scavenger = context;
    uint8_t *survivor = scavenger->unscanned_survivor;
    uint8_t *old = scavenger->unscanned_old;
    do {
        while (survivor < spaces.spare_survivor.top) survivor = scan_copy(scavenger, survivor, evacuate);
        while (old < spaces.old.top) old = scan_copy(scavenger, old, evacuate_from_old);
    } while (survivor < spaces.spare_survivor.top);
    scavenger->unscanned_survivor = survivor;
    scavenger->unscanned_old = old;
}

static Ref find_live(Ref ref, void *context) {
    (void)context;
    return spaces_is_young(ref) ? forwarding_find(ref_decode_nonnull(ref)) : ref;
}

void scavenge(size_t survivor_bytes) {
    Scavenger scavenger = {
        .survivor_end = spaces.spare_survivor.start + survivor_bytes,
        .unscanned_survivor = spaces.spare_survivor.start,
        .unscanned_old = spaces.old.top,
        .discovery = {.soft_policy = SOFT_KEEP_ALL},
    };
    /* The old space comes first, while it holds no copies. Its referents count as strong, which starves nothing:
     * a Reference is younger than its referent, so it is promoted first only when the survivor space overflows. */
    cards_visit(&spaces.old, CARD_DIRTY, true, evacuate_from_old, &scavenger);
    cards_visit(&spaces.image, CARD_DIRTY, true, evacuate_from_image, &scavenger);
    embedder_visit_roots(ROOTS_YOUNG, evacuate, &scavenger);
    scan_copies(&scavenger);
    references_settle(&scavenger.discovery, &(Tracer){find_live, evacuate, scan_copies, &scavenger});
    embedder_sweep_weak(true, find_live, NULL);
    spaces_vacate_nursery();
}
