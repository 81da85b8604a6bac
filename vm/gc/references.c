#include "gc/references.h"

#include "gc/cards.h"

static Ref *next_slot(ReferenceObject *reference) {
    return (Ref *)((uint8_t *)reference + embedder_reference_next_offset());
}

static bool is_strong(Discovery *discovery, ReferenceObject *reference) {
    switch (object_layout(&reference->object)->kind) {
    case LAYOUT_SOFT_REFERENCE:
        discovery->met_soft_reference = true;
        if (discovery->soft_policy != SOFT_KEEP_RECENT) return discovery->soft_policy == SOFT_KEEP_ALL;
        return embedder_keeps_soft_reference(&reference->object, discovery->free_bytes);
    case LAYOUT_FINAL_REFERENCE: return *next_slot(reference) != 0; /* its finaliser has yet to run */
    default: return false;
    }
}

bool references_discover(Discovery *discovery, ReferenceObject *reference) {
    if (discovery->is_closed || is_strong(discovery, reference)) return false;
    VECTOR_PUSH(&discovery->found, reference);
    return true;
}

static void store(Ref *slot, Ref value) {
    *slot = value;
    cards_remember(slot);
}

static void make_pending(ReferenceObject *reference) {
    Ref *head = embedder_pending_references();
    store(&reference->discovered, *head);
    *head = ref_encode(&reference->object);
}

/* Settles the references whose kinds lie between `first` and `last`. */
static void settle_kinds(const Discovery *discovery, const Tracer *tracer, LayoutKind first, LayoutKind last) {
    VECTOR_FOR_EACH (found, &discovery->found) {
        ReferenceObject *reference = *found;
        LayoutKind kind = object_layout(&reference->object)->kind;
        /* The app may have cleared it while marking ran beside it. */
        if (kind < first || kind > last || !reference->referent) continue;
        Ref referent = tracer->find_live(reference->referent, tracer->context);
        if (!referent) make_pending(reference);
        if (!referent && kind == LAYOUT_FINAL_REFERENCE) {
            referent = reference->referent;
            tracer->keep_alive(&referent, tracer->context);
            store(next_slot(reference), ref_encode(&reference->object));
        }
        store(&reference->referent, referent);
    }
}

void references_settle(Discovery *discovery, const Tracer *tracer) {
    /* As in HotSpot, a reference that only a finaliser can reach is strong until the next collection. */
    discovery->is_closed = true;
    settle_kinds(discovery, tracer, LAYOUT_SOFT_REFERENCE, LAYOUT_WEAK_REFERENCE);
    settle_kinds(discovery, tracer, LAYOUT_FINAL_REFERENCE, LAYOUT_FINAL_REFERENCE);
    tracer->finish_tracing(tracer->context);
    settle_kinds(discovery, tracer, LAYOUT_PHANTOM_REFERENCE, LAYOUT_PHANTOM_REFERENCE);
    VECTOR_FREE(&discovery->found);
}
