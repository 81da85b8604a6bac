/* Copies an app's code into a new code folder:
 *
 *   files/PATH          each file and folder, under its absolute path, so that a manifest's relative entries still hold
 *   N/FOLDER.jar        the class files of a folder on the class path, since only archives are verified ahead of time
 *
 * The copy has no links, and it is durable. */
#pragma once

#include "launcher/progress_bar.h"
#include "launcher/run_options.h"
#include "zygote/installed/record.h"
#include "zygote/setup.h"

typedef struct {
    const ZygoteSetup *setup;
    const char *folder;
    ProgressBar *bar;
    Arena *arena;
    Error *error;

    uint64_t total_bytes, copied_bytes; /* the copier's own */
    unsigned jar_count;
    bool takes_only_public_files;
} CodeCopy;

/* Fills in what the app runs, and its paths. `linked` has the absolute paths of what its manifests add. For an
 * app with a uid of its own, those must be files that its grants would let that uid read. */
MUST_CHECK bool code_copy(CodeCopy *copy, const JavaOptions *java, const Texts *linked, InstalledApp *app);
