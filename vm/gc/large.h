/* The large-object space: primitive arrays in whole pages of their own, which never move.
 *
 * An object is young until it has survived one collection. The heap's lock guards all this while the world runs. */
#pragma once

#include "gc/spaces.h"

/* Memory that has been taken from a space. Only the stale part is not yet zero. */
typedef struct {
    uint8_t *start;
    size_t size_bytes;
    uint8_t *stale_start;
    size_t stale_bytes;
} Claim;

/* Claims nothing if the addresses have run out. */
Claim large_claim(size_t size_bytes);

size_t large_object_count(void);
/* Freed, but not yet given back to the kernel. */
size_t large_stale_bytes(void);
bool large_is_in_use(const void *address);
void large_visit(ObjectVisitor *visit, void *context);

/* For a sticky collection that has reached the object. */
static inline void large_promote(Ref ref) {
    *card_of(word_start(ref)) = 0;
}

/* Frees the young objects that were not promoted. */
void large_sweep_young(void);
/* Frees the objects that are not marked, and promotes and unmarks the others. */
void large_sweep(void);
/* Gives freed pages back to the kernel, but for the `kept_bytes` that the next objects would take. */
void large_trim(size_t kept_bytes);
/* Forgets every object, before their memory is mapped afresh. */
void large_discard(void);
