/* Everything that the collector asks of the runtime. The world is stopped in all but the last two. */
#pragma once

#include "gc/object.h"

/* Given a slot that holds a reference or null. It may rewrite the slot. */
typedef void RootVisitor(Ref *slot, void *context);
/* Returns where an object now is, or 0 if it is dead. Never given null. */
typedef Ref WeakVisitor(Ref ref, void *context);

typedef enum {
    ROOTS_YOUNG,  /* at least every slot that may refer to a young object; no loader dies in a sticky collection */
    ROOTS_STRONG, /* for marking: all but the slots of loaders that could be unloaded */
    ROOTS_ALL,    /* for updating after embedder_sweep_weak: the slots of the surviving loaders too */
} RootSet;

/* Visits each slot exactly once, and reads no object, so the heap may be in the middle of a move. */
void embedder_visit_roots(RootSet set, RootVisitor *visit, void *context);

/* While marking: visits the slots of the unloadable loaders that `find_live` has newly found alive. Returns whether
 * there were any. The collector calls it, and drains its work, until there are none. */
bool embedder_visit_live_loaders(WeakVisitor *find_live, RootVisitor *visit, void *context);

/* Once in each collection, when liveness is final: updates or clears the weak tables (interned strings, monitors, JNI
 * weak references) with what `visit` returns. After a marking it also sets dead loaders aside. Reads no object. */
void embedder_sweep_weak(bool young_only, WeakVisitor *visit, void *context);

/* The end of a collection: the heap is whole again, and no dead object's layout will be read any more. */
void embedder_collection_finished(bool young_only);

/* The head of the list of cleared references, linked by `discovered`. The runtime visits it as a root. */
Ref *embedder_pending_references(void);
/* Whether a FinalReference still waits for its referent to die. Its `next` field is set once it has been queued. */
uint32_t embedder_reference_next_offset(void);
/* Whether a soft reference was used recently enough to keep, given the room that the heap has left. */
bool embedder_keeps_soft_reference(const Object *reference, size_t free_bytes);
