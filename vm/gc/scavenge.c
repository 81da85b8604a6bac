#include "gc/scavenge.h"

#include "gc/cards.h"
#include "gc/forwarding.h"
#include "gc/large.h"
#include "gc/mark.h"
#include "gc/sweep.h"

typedef struct {
    const uint8_t *survivor_end;
    bool is_marking;
    /* The copies that still refer to old addresses. The survivors are a queue, as in Cheney's algorithm. */
    uint8_t *unscanned_survivor;
    VECTOR(Ref) unscanned_promoted;
    Discovery discovery;
    Survival survival;
} Scavenger;

static NO_INLINE Ref copy_object(Scavenger *scavenger, Object *object) {
    /* An object that was promoted into a dirty card has its slots visited twice. */
    if (space_contains(&spaces.spare_survivor, object)) return ref_encode(object);
    size_t size_bytes = object_size_bytes(object);
    scavenger->survival.copied_bytes += size_bytes;
    if ((uint8_t *)object >= SURVIVOR_BASE) {
        scavenger->survival.aged_live_bytes += size_bytes;
    } else if (size_bytes <= (size_t)(scavenger->survivor_end - spaces.spare_survivor.top)) {
        return forwarding_copy(object, space_take(&spaces.spare_survivor, size_bytes), size_bytes);
    }
    bool has_slots = object_layout(object)->kind != LAYOUT_PRIMITIVE_ARRAY;
    Ref copy = forwarding_copy(object, sweep_take_old(size_bytes), size_bytes);
    if (has_slots) VECTOR_PUSH(&scavenger->unscanned_promoted, copy);
    if (scavenger->is_marking) mark_shade(copy);
    return copy;
}

/* Returns whether the slot referred to the nursery. */
static ALWAYS_INLINE bool evacuate_slot(Ref *slot, Scavenger *scavenger) {
    Ref ref = *slot;
    if (!spaces_is_in_nursery(ref)) {
        if (UNLIKELY(spaces_is_large(ref))) large_promote(ref);
        return false;
    }
    Object *object = ref_decode_nonnull(ref);
    Ref moved = forwarding_find(object);
    *slot = moved ? moved : copy_object(scavenger, object);
    return true;
}

static ALWAYS_INLINE void evacuate(Ref *slot, void *scavenger) {
    evacuate_slot(slot, scavenger);
}

static ALWAYS_INLINE void evacuate_from_old(Ref *slot, void *scavenger) {
    if (evacuate_slot(slot, scavenger) && spaces_is_in_nursery(*slot)) barrier_mark(slot);
}

static ALWAYS_INLINE void evacuate_and_shade(Ref *slot, void *scavenger) {
    evacuate_from_old(slot, scavenger);
    if (word_start(*slot) >= OLD_BASE && !bitmap_test(MARKS, *slot)) mark_shade(*slot);
}

/* Shading a referent would keep it for as long as the app writes near its Reference. The marker settles each Reference
 * that it meets by the referent that it has at the end, unless it judged a soft one to be strong. */
static void evacuate_referent(Ref *slot, void *scavenger) {
    const Object *reference = (Object *)((uint8_t *)slot - offsetof(ReferenceObject, referent));
    if (object_layout(reference)->kind == LAYOUT_SOFT_REFERENCE) {
        evacuate_and_shade(slot, scavenger);
    } else {
        evacuate_from_old(slot, scavenger);
    }
}

static void evacuate_from_shared(Ref *slot, void *scavenger) {
    evacuate(slot, scavenger);
    cards_remember(slot);
}

/* Most elements of a large array lead to the old space, so they are sifted many at a time. */
static ALWAYS_INLINE void scan_card_of_elements(Scavenger *scavenger, Ref *slots) {
    typedef Ref Refs __attribute__((vector_size(16)));
    typedef uint64_t Pair __attribute__((vector_size(16)));
    enum { GROUP_SLOTS = CACHE_LINE_BYTES / sizeof(Ref) };
    Ref nursery = (Ref)word_index(spaces.nursery_base), nursery_words = (Ref)word_index(OLD_BASE) - nursery;
    Ref below_large = (Ref)(word_index(spaces.large_base) - 1);
    for (Ref *group = slots; group < slots + SLOTS_PER_CARD; group += GROUP_SLOTS) {
        Pair may_be_young = {0};
#pragma GCC unroll 4
        for (const Refs *refs = (Refs *)group; refs < (Refs *)(group + GROUP_SLOTS); refs++) {
            may_be_young |= (Pair)((*refs - nursery < nursery_words) | (*refs > below_large));
        }
        if (!(may_be_young[0] | may_be_young[1])) continue;
        for (size_t i = 0; i < GROUP_SLOTS; i++) evacuate_from_old(&group[i], scavenger);
    }
}

/* The referents in dirty cards count as strong, which starves nothing: a Reference is younger than its referent, so it
 * is promoted first only when the survivor space overflows. */
static NO_INLINE void scan_old_cards(Scavenger *scavenger) {
    CardWalk walk = cards_walk(&spaces.old, CARD_DIRTY);
    for (size_t card; (card = cards_walk_on(&walk)) < walk.end;) {
        *card_of(card_start(card)) = CARD_CLEAN;
        if (cards_holds_only_elements(&walk, card) && (!scavenger->is_marking || mark_defer_card(card))) {
            scan_card_of_elements(scavenger, (Ref *)card_start(card));
        } else if (scavenger->is_marking) {
            cards_visit_one(&walk, card, evacuate_and_shade, evacuate_referent, scavenger);
        } else {
            cards_visit_one(&walk, card, evacuate_from_old, evacuate_from_old, scavenger);
        }
    }
}

static ALWAYS_INLINE void scan_copy(Scavenger *scavenger, Object *object, RootVisitor *visit) {
    if (UNLIKELY(layout_is_reference(object_layout(object)))) {
        ReferenceObject *reference = (ReferenceObject *)object;
        if (spaces_is_young(reference->referent) && !references_discover(&scavenger->discovery, reference)) {
            visit(&reference->referent, scavenger);
        }
    }
    slots_visit_strong(object, EVERY_SLOT, visit, scavenger);
}

static void scan_copies(void *context) {
    Scavenger *scavenger = context;
    uint8_t *survivor = scavenger->unscanned_survivor;
    do {
        for (; survivor < spaces.spare_survivor.top; survivor += object_size_bytes((Object *)survivor)) {
            scan_copy(scavenger, (Object *)survivor, evacuate);
        }
        while (scavenger->unscanned_promoted.count) {
            Ref copy = scavenger->unscanned_promoted.items[--scavenger->unscanned_promoted.count];
            scan_copy(scavenger, ref_decode_nonnull(copy), evacuate_from_old);
        }
    } while (survivor < spaces.spare_survivor.top);
    scavenger->unscanned_survivor = survivor;
}

static Ref find_live(Ref ref, void *context) {
    (void)context;
    Object *object = ref_decode_nonnull(ref);
    if (!spaces_is_young(ref) || space_contains(&spaces.spare_survivor, object)) return ref;
    return spaces_is_large(ref) ? 0 : forwarding_find(object);
}

Survival scavenge(size_t survivor_bytes, bool is_marking) {
    Scavenger scavenger = {
        .survivor_end = spaces.spare_survivor.start + survivor_bytes,
        .is_marking = is_marking,
        .unscanned_survivor = spaces.spare_survivor.start,
        .discovery = {.soft_policy = SOFT_KEEP_ALL},
        .survival.aged_bytes = space_used_bytes(&spaces.survivor),
    };
    scan_old_cards(&scavenger);
    cards_visit(&spaces.image, CARD_DIRTY, true, evacuate_from_shared, &scavenger);
    cards_visit(&spaces.app_image, CARD_DIRTY, true, evacuate_from_shared, &scavenger);
    cards_visit(&spaces.zygote, CARD_DIRTY, true, evacuate_from_shared, &scavenger);
    embedder_visit_roots(ROOTS_YOUNG, evacuate, &scavenger);
    scan_copies(&scavenger);
    references_settle(&scavenger.discovery, &(Tracer){find_live, evacuate, scan_copies, &scavenger});
    embedder_sweep_weak(true, find_live, NULL);
    large_sweep_young();
    spaces_vacate_nursery();
    VECTOR_FREE(&scavenger.unscanned_promoted);
    return scavenger.survival;
}
