/* Answers the verifier's questions about classes, loading no more of them than HotSpot's verifier would.
 *
 * Equal names, and java.lang.Object as a target, need no class. Otherwise the target is loaded first, and if it is an
 * interface that settles it. After a class has failed to load, every question is answered with false. */
#pragma once

#include "verifier/types.h"

/* Set the first four fields and zero the rest. */
typedef struct {
    TypeTable *types;
    const VerifierHierarchy *hierarchy;
    Type this_type, object_type;
    bool knows_superclasses;
    bool has_failed_to_load;
} Subtyping;

/* `target` is a class or an array. False for a primitive or uninitialised `type`. */
bool subtyping_is_assignable(Subtyping *subtyping, Type type, Type target);
/* False too if the class fails to load. */
bool subtyping_is_interface(Subtyping *subtyping, Type class);
/* Whether `class` is a proper superclass of the one being verified. It loads nothing new. */
bool subtyping_is_superclass(Subtyping *subtyping, Type class);
/* Whether the member that the class `holder` has is protected, and from another run-time package. */
bool subtyping_is_protected(Subtyping *subtyping, Type holder, VerifierMember member);
