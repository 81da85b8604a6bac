/* A lambda or a method reference: what its call site asks for, once that is known to be sound. */
#pragma once

#include "runtime/sites/site.h"

typedef struct {
    /* The method that it calls. */
    DexMethodHandleKind kind;
    const Method *body;
    Class *owner;       /* the class through which it is called */
    SiteType body_type; /* with any receiver first; a constructor returns its class */

    SiteType dynamic_type;         /* what the arguments are cast to */
    VECTOR(SiteType) method_types; /* of the interface's method, and then of its bridges */
    VECTOR(Class *) interfaces;    /* each once, the functional one first */
    bool is_serializable;
} Lambda;

static inline bool lambda_has_receiver(const Lambda *lambda) {
    return lambda->kind != DEX_HANDLE_INVOKE_STATIC && lambda->kind != DEX_HANDLE_INVOKE_CONSTRUCTOR;
}

/* May collect. */
MUST_CHECK Class *lambda_class_define(const Site *site, const Lambda *lambda);
