/* Counts the runs that used each class. A record is a trace, a log of -verbose:class from roe or from HotSpot, or a
 * list of classes to preload. Hidden classes are passed over. */
#pragma once

#include "base/error.h"
#include "base/hash_table.h"
#include "base/texts.h"

typedef struct {
    size_t count, last_run;
} RunCount;

typedef struct {
    const char *name; /* a descriptor, or a list's pattern */
    RunCount used, initialized;
} ClassUse;

typedef struct {
    Arena arena;
    size_t run_count;
    HashTable by_name;
    VECTOR(ClassUse *) used, initialized; /* each in the order in which they were first so */
    bool replaces_built_in;               /* one of the lists said so */
} ClassUses;

/* Adds one run. A log does not tell which classes were initialised, so all of its count as that. */
MUST_CHECK bool class_uses_add_record(ClassUses *uses, const char *path, Error *error);
