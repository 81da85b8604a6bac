/* One run of the compiler, and what it may ask of the running VM.
 *
 * The compiling thread is runnable while the graph is built and optimised, so those passes may read the heap, and hold
 * objects only as KnownObjects. It never runs Java, throws, or allocates in the heap. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/ir.h"

/* An object that the code names as a constant. There is one record for each. */
struct KnownObject {
    Handle handle;
    Class *class;
    Ref fixed; /* its Ref if it never moves, or else 0 */
    /* Otherwise the slot in metadata from which code loads it. Set just before emission. */
    MetadataId root;
    uint8_t stable_dimensions; /* of an array whose elements are constants once they are not zero */
};

struct Compilation {
    Thread *self;
    CompileRequest request;
    Arena arena;
    Graph *graph;
    VECTOR(KnownObject *) objects;
    VECTOR(const Class *) unloadable_classes;
    VECTOR(Assumption) assumptions;
    const char *refusal; /* why the method cannot be compiled */
};

/* `object` is not null. Returns NULL if ahead-of-time code cannot name it. */
KnownObject *compilation_know_object(Compilation *compilation, const Object *object);
/* For every class whose metadata the code or its frame states name. */
void compilation_use_class(Compilation *compilation, const Class *class);
/* Returns false if it does not hold now. Otherwise the code is invalidated when it ceases to. */
MUST_CHECK bool compilation_assume(Compilation *compilation, Assumption assumption);
/* Whether --dump-ir names the pass, and --dump-method this method. */
bool compilation_wants_dump(Compilation *compilation, const char *pass_name);
/* Gives up on the method. Returns false. */
bool compilation_refuse(Compilation *compilation, const char *reason);
