/* Runs the app once, in one way, and records the sample. A run with the wrong exit status fails its series. */
#pragma once

#include "bench/laboratory.h"
#include "bench/results.h"

typedef struct {
    Series *series;
    const BenchOptions *options;
    Arena *arena;
    int64_t origin_ns;
    Zygote zygote;
    const char *const *environment;
    const char *const *command, *const *traced_command;
    const char *output_path, *error_path, *trace_path; /* only a first run's standard output is kept */
    int probe_failure;                                 /* the error number of the last probe that saw nothing */
} Runner;

MUST_CHECK bool runner_open(Runner *runner, Series *series, const BenchOptions *options, Laboratory *laboratory,
                            int64_t origin_ns, Error *error);
/* Fails only if the run could not be made, or was interrupted. */
MUST_CHECK bool runner_run(Runner *runner, RunKind kind, int round, Error *error);
