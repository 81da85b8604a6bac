/* The command line of `roe bench`: its own options, and those of `roe run`, sorted by who understands them. */
#pragma once

#include "launcher/run_options.h"

typedef enum { FORMAT_JSON, FORMAT_CSV, FORMAT_HTML, FORMAT_COUNT } Format;

#define STANDARD_OUTPUT_PATH "-"

enum { AUTOMATIC = -1 };

typedef struct {
    RunOptions run;
    Texts app_words;  /* what `roe run` is given */
    Texts java_words; /* those of them that are java's, up to the app or main class but without it */

    Texts way_names, class_lists;
    int run_count, warm_up_count; /* for each way, or AUTOMATIC */
    int expected_status;
    int64_t duration_us, pause_us;
    const char *input_path;
    const char *output_paths[FORMAT_COUNT]; /* NULL if not wanted */
} BenchOptions;

MUST_CHECK bool bench_options_parse(Texts arguments, Arena *arena, BenchOptions *options, Error *error);
