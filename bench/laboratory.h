/* Where the runs take place: a folder with an empty cache, and zygotes that serve nobody else. The folder lies among
 * the user's temporary ones, so the next zygote removes it if we are killed. */
#pragma once

#include "bench/stopwatch.h"
#include "bench/ways.h"

typedef struct {
    const char *socket;
    pid_t supervisor;
} Zygote;

typedef struct {
    const ZygoteSetup *user;
    Arena *arena;
    Texts environment; /* what all the ways have in common */
    const char *folder;
    const char *outermost_made_folder; /* of those on the path to the user's temporary ones, or NULL */
    VECTOR(Zygote) zygotes;
} Laboratory;

/* laboratory_close is due even if this fails. */
MUST_CHECK bool laboratory_open(Laboratory *laboratory, const ZygoteSetup *user, bool allows_all, Arena *arena,
                                Error *error);
/* Each way has its own, since a zygote learns from its launches. roevm's only compiles for it, and java has none. */
MUST_CHECK bool laboratory_start_zygote(Laboratory *laboratory, const Way *way, Zygote *zygote, Error *error);
/* The environment of a command that uses the zygote, ending with NULL. */
const char *const *laboratory_environment(const Laboratory *laboratory, const Zygote *zygote);
/* Returns when the zygote has made its images from the runs so far. */
MUST_CHECK bool laboratory_finish_compiling(const Laboratory *laboratory, const Zygote *zygote, Error *error);
const char *laboratory_path(const Laboratory *laboratory, const char *name);
void laboratory_close(Laboratory *laboratory);
