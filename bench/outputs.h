/* The files that results go to. They are opened before the runs, and changed only when there are results for them. */
#pragma once

#include "bench/results.h"
#include "launcher/result_file.h"

typedef struct {
    ResultFile file; /* its path is NULL if it is not wanted, or is standard output */
    bool is_new;     /* we created it, and have not written it */
} Output;

typedef struct {
    Output each[FORMAT_COUNT];
} Outputs;

/* outputs_close is due even if this fails. */
MUST_CHECK bool outputs_open(Outputs *outputs, const BenchOptions *options, Arena *arena, Error *error);
/* Also prints the table, unless something else goes to standard output. */
MUST_CHECK bool outputs_write(Outputs *outputs, const Results *results, Error *error);
/* Removes the new files that are still empty. */
void outputs_close(Outputs *outputs);
