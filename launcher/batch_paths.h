/* Opens a batch job's files. The batch has its user's full rights, and an app may have left a link where the next
 * job's file should be, so a link is followed only where no app could have made it. Nothing here waits for the other
 * end of a pipe. Paths are relative to the working directory. */
#pragma once

#include "base/error.h"
#include "base/hash_table.h"
#include "base/texts.h"

typedef struct {
    const char *own_folder; /* one of roe's, so that no app can write a folder that contains it */
    HashTable granted;      /* the resolved paths that this batch's jobs were allowed to write */
    Arena arena;
} BatchPaths;

typedef enum {
    /* These two follow a link unless it lies in a write grant of this batch. */
    BATCH_DIRECTORY,
    BATCH_INPUT,
    /* This follows a link only in a folder that no grant could cover, also in an earlier run. The file is created if
     * need be, and not emptied. */
    BATCH_OUTPUT,
} BatchUse;

void batch_paths_add_grants(BatchPaths *paths, const Texts *writable);
/* Returns a descriptor, or -1. */
MUST_CHECK int batch_paths_open(const BatchPaths *paths, const char *path, BatchUse use, Error *error);
void batch_paths_free(BatchPaths *paths);
