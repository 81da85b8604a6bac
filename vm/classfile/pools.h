/* Carries one class file's constants into a DEX writer's pools, each when it is first needed. An `index` is into the
 * constant pool, and what comes back is the writer's provisional id. */
#pragma once

#include "classfile/class_file.h"
#include "dex/writer.h"

typedef struct {
    const ClassFile *file;
    DexWriter *writer;
    Arena *arena;
    bool uses_jumbo_strings;
    const char **class_descriptors; /* by the index of the name */
    uint32_t *ids;                  /* by index: one more than the id, or 0 */
    /* Interface methods named by invokestatic, invokespecial or such a handle. */
    VECTOR(uint32_t) interface_method_ids;
    bool *is_listed;                 /* by index: whether it is among those */
    size_t bootstrap_argument_count; /* over all call sites made */
} Pools;

Pools pools_new(const ClassFile *file, DexWriter *writer, Arena *arena);

/* For any constant but a number or an invokedynamic. A dynamic constant gives its one call site, and a
 * NAME_AND_TYPE its type or proto. */
uint32_t pools_id(Pools *pools, uint32_t index);
/* The same for a method that is called without dispatch. */
uint32_t pools_exact_method(Pools *pools, uint32_t index);
/* A new call site each time. */
uint32_t pools_call_site(Pools *pools, uint32_t index);
/* For any loadable constant, or text. */
DexConstant pools_constant(Pools *pools, uint32_t index);
/* Of a class constant, in the arena. */
const char *pools_class_descriptor(Pools *pools, uint32_t index);
/* For a method that no constant need name. */
uint32_t pools_named_method(Pools *pools, const char *class_descriptor, const char *name, const char *descriptor);

/* DEX repeats a bootstrap method's arguments at each call site, so a small class could ask for very many. */
enum { BOOTSTRAP_ARGUMENT_LIMIT = 1 << 22 };

/* If so, the class must be refused. */
static inline bool pools_are_exhausted(const Pools *pools) {
    return pools->bootstrap_argument_count > BOOTSTRAP_ARGUMENT_LIMIT;
}
