/* Finds the live objects. The marks lie beside the heap, a bit for every live word, and are clear between markings.
 * A large object has only its first word marked.
 *
 * A marking of the old space can run beside the app, by incremental update. It passes over young objects. Whatever the
 * app stores meanwhile dirties a card, so each sticky collection shades what the cards that it cleans refer to, and
 * all that it promotes, but leaves weak referents to be settled and defers the cards of arrays. Marking is complete in
 * a pause that has emptied the nursery, shaded the roots, and left nothing to trace. Marking and sticky collections
 * never run at the same time. */
#pragma once

#include "gc/references.h"
#include "gc/spaces.h"

/* Objects below `floor` count as alive. It is the start of the zygote space, the nursery or the old space. */
void mark_start(const uint8_t *floor, Discovery discovery);
/* Queues an object for tracing, unless it is marked. */
void mark_shade(Ref ref);
/* Takes over the shading of a dirty card of the old space that holds only array elements, unless it returns false. The
 * card is read when nothing else is left to trace, and so once for the many times that it is dirtied until then. */
bool mark_defer_card(size_t card);
/* Shades the runtime's roots, and what the shared spaces below the floor refer to. The world is stopped. */
void mark_shade_roots(void);
/* Traces about `budget_bytes` of objects. Returns whether that left none queued. It may run beside the app. */
bool mark_trace(size_t budget_bytes);
/* The same, but through the live class loaders too. It needs mark_shade_roots in the same pause. */
bool mark_trace_with_loaders(size_t budget_bytes);
/* Traces the rest and settles references, so that liveness is final. It needs mark_shade_roots in the same pause.
 * Returns whether it met a soft reference. */
bool mark_finish(void);
/* Gives up a marking of the old space, and clears its marks. */
void mark_abandon(void);

/* After mark_finish. The first is a WeakVisitor, and the totals are of the nursery and the old space. */
Ref mark_find_live(Ref ref, void *unused);
size_t mark_live_bytes(void);
size_t mark_object_count(void);
