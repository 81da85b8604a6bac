/* The second step for a class path with folders, once a lookup's answer is final: finding an odex that has copies of
 * them too. A job lists the folders, since that may take long. Nothing waits for such an odex to be made. */
#pragma once

#include "cache/store_lookup.h"

typedef struct {
    const StoreLookup *first;
    VECTOR(const GivenFolder *) chosen;
    int output; /* the job's, once it has started */

    /* The answer. */
    StoreName link;
    StoreLookup second; /* has the odex, or else perhaps an order for it */
} FolderLookup;

/* Starts listing those folders that `may_copy` accepts, given each one's path with links resolved and the first
 * lookup's context. Returns the job's pid, or -1 if there is nothing to do. */
MUST_CHECK pid_t store_folder_lookup_start(FolderLookup *lookup, const StoreLookup *first,
                                           bool (*may_copy)(void *context, const char *path), size_t allowance);
/* After the job has ended. Returns false if the folders have too many entries, or no class. */
MUST_CHECK bool store_folder_lookup_finish(FolderLookup *lookup);
/* In place of that. */
void store_folder_lookup_cancel(FolderLookup *lookup);
