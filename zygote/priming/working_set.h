/* The pages that an app's runs have touched, so that a waiting child can fault them in before the next run.
 *
 * The children of one template, or of one app's zygote, have the same layout. The supervisor reads the set from the
 * kernel's page tables as a run ends, and keeps it in a sealed file of PageRange records. An app decides which pages it
 * touches, but faulting one in changes no byte of it. */
#pragma once

#include "base/macros.h"

#include <sys/types.h>

typedef struct {
    uint64_t address;
    uint32_t size_bytes;
    uint32_t is_written;
} PageRange;

/* Held by whoever prepares children with it, and by each run that may add to it. */
typedef struct {
    int file;          /* -1 until a run has been recorded */
    bool omits_writes; /* since a run that is measured would be charged for those pages */
    size_t holder_count;
    uint64_t run_count;
} WorkingSet;

WorkingSet *working_set_new(bool omits_writes);
WorkingSet *working_set_hold(WorkingSet *set);
/* Takes NULL too. */
void working_set_release(WorkingSet *set);
/* A run has ended, and its process is still there. Runs are looked at ever more seldom. */
void working_set_note_run(WorkingSet *set, pid_t pid);
