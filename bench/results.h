/* All that an experiment has found: every run, and the figures that sum up each way. */
#pragma once

#include "bench/exit_probe.h"
#include "bench/statistics.h"
#include "bench/timeline.h"
#include "bench/ways.h"

#define CONFIDENCE 0.95

enum { PERCENTILE_COUNT = 3, MEDIAN = 0 };
static const int percentiles[PERCENTILE_COUNT] = {50, 90, 99};

/* Only timed runs count towards the times, since the others are still cold or are being watched. */
typedef enum { RUN_FIRST, RUN_WARM_UP, RUN_TIMED, RUN_PROBED, RUN_TRACED } RunKind;

typedef struct {
    RunKind kind;
    int round; /* from 1, within its kind */
    int status;
    double start_ms; /* since the experiment began */
    double wall_ms;  /* NAN for a probed run */
    bool has_figures;
    ExitFigures figures;
} Sample;

typedef struct {
    const Way *way;
    VECTOR(Sample) samples;
    VECTOR(Timeline) timelines;
    const char *failure;      /* NULL if all went well. Otherwise it was not run again, and has none of the figures */
    const char *error_output; /* the start of the failed run's */
    bool prints_differently;  /* from the first way */

    VECTOR(double) sorted_ms; /* of the timed runs */
    Estimate times_ms[PERCENTILE_COUNT];
    Estimate ratio;                                       /* of its median to the baseline's */
    double fault_count, early_fault_count, private_bytes; /* medians, or NAN */
    const Timeline *timeline;                             /* the one of median length, or NULL */
} Series;

typedef struct {
    const BenchOptions *options;
    const char *jdk;
    VECTOR(Series) series;
    const Series *baseline; /* the first that did not fail, or NULL */
    Texts notes;
    Arena *arena;
} Results;

/* Works out the figures, and notes those for which there are too few runs. */
void results_sum_up(Results *results);
const char *run_kind_name(RunKind kind);
