/* Verifies with no VM, taking the hierarchy straight from DEX files. A class that none of them has is taken to be
 * whatever the code needs, since it would be an error only when reached. */
#pragma once

#include "base/hash_table.h"
#include "base/texts.h"
#include "dex/odex.h"

/* Set the first field and zero the rest. */
typedef struct {
    const Odex *boot; /* its classes come before all others */
    Arena arena;
    HashTable classes;
    Texts missing; /* the descriptors of those that were asked for in vain */
} DexHierarchy;

/* Of two classes with one name, the first added stands. The file must outlive the hierarchy. */
void dex_hierarchy_add(DexHierarchy *hierarchy, const DexFile *dex);
MUST_CHECK bool dex_hierarchy_verify(DexHierarchy *hierarchy, const DexFile *dex, const DexClassDef *class_def,
                                     Error *error);
void dex_hierarchy_free(DexHierarchy *hierarchy);
