/* The DEX files that a path holds, checked as far as their structure goes. Class files are translated as `roe dex`
 * would, but with any ill-formed method left for the verifier to name. */
#pragma once

#include "classfile/translate.h"
#include "dex/dex_file.h"

typedef struct {
    const char *name; /* such as "app.apk: classes2.dex" */
    DexFile file;
} NamedDex;

/* A zeroed set is empty. */
typedef struct {
    Arena arena;
    DexBuffers buffers;
    VECTOR(NamedDex) files;
} DexSet;

/* Appends those of a DEX file, an archive or a folder. */
MUST_CHECK bool dex_set_add(DexSet *set, const char *path, Error *error);
void dex_set_free(DexSet *set);
