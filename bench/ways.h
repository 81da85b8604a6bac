/* The ways of starting an app: which the user has chosen, and the command of each. */
#pragma once

#include "bench/options.h"
#include "zygote/setup.h"

/* How a way differs from a plain `roe run`. */
typedef enum {
    TRAIT_JAVA = 1 << 0,
    TRAIT_ROEVM = 1 << 1,
    TRAIT_PRELOADED = 1 << 2,
    TRAIT_NO_POOL = 1 << 3,
    TRAIT_NO_SANDBOX = 1 << 4,
    TRAIT_INTERPRETED = 1 << 5,
} Trait;

typedef struct {
    const char *name, *description;
    unsigned traits;
    const char *class_list; /* or NULL */
    bool is_confined;
    Texts program;   /* its path, and `run` if that is `roe` */
    Texts arguments; /* options may be put in front of these */
} Way;

typedef VECTOR(Way) Ways;

/* `user` has the user's own folders. What was left out, and why, is added to `notes`. */
MUST_CHECK bool ways_choose(const BenchOptions *options, const ZygoteSetup *user, Arena *arena, Ways *ways,
                            Texts *notes, Error *error);

static inline bool way_is_forked(const Way *way) {
    return !(way->traits & (TRAIT_JAVA | TRAIT_ROEVM));
}
