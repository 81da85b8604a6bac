/* Soft, weak, final and phantom references, for every kind of collection.
 *
 * While tracing, a collector sets aside each Reference whose referent may be dying. Once the strongly reachable
 * objects are known, they are settled in order of strength, and the cleared ones join the runtime's pending list. */
#pragma once

#include "base/vector.h"
#include "gc/embedder.h"

typedef enum {
    SOFT_KEEP_ALL,
    SOFT_KEEP_RECENT,
    SOFT_KEEP_NONE,
} SoftPolicy;

/* Set the first two fields and zero the rest. One that is closed from the start makes every reference strong. */
typedef struct {
    SoftPolicy soft_policy;
    size_t free_bytes; /* what SOFT_KEEP_RECENT measures age against */
    bool is_closed;
    bool met_soft_reference;
    VECTOR(ReferenceObject *) found;
} Discovery;

/* What settling needs from a collector. Each function is given `context`. */
typedef struct {
    WeakVisitor *find_live;
    RootVisitor *keep_alive;
    void (*finish_tracing)(void *context); /* traces all that is reachable from what keep_alive was given */
    void *context;
} Tracer;

/* Returns false if the collector must trace the referent itself. The reference stays in place until it is settled. */
MUST_CHECK bool references_discover(Discovery *discovery, ReferenceObject *reference);
/* Liveness is final afterwards. Frees the discovery's memory. */
void references_settle(Discovery *discovery, const Tracer *tracer);
