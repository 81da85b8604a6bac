/* The command line of `roe run`: java's options, and the grants. */
#pragma once

#include "base/java_options.h"

typedef struct {
    JavaOptions java;
    Texts expanded_arguments; /* the whole command line, with its @argfiles replaced */
    Texts readable, writable; /* paths, as typed */
    Texts variables;          /* the names given to --allow-env */
    bool allow_net, allow_exec, allow_all;
} RunOptions;

/* `environment` counts only under --allow-all. Paths are relative to the working directory. */
MUST_CHECK bool run_options_parse(Texts arguments, bool is_expanded, const Texts *environment, Arena *arena,
                                  RunOptions *options, Error *error);
