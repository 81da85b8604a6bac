#include "bench/results.h"

#include <math.h>

const char *run_kind_name(RunKind kind) {
    static const char *const names[] = {[RUN_FIRST] = "first",
                                        [RUN_WARM_UP] = "warm-up",
                                        [RUN_TIMED] = "timed",
                                        [RUN_PROBED] = "probed",
                                        [RUN_TRACED] = "traced"};
    return names[kind];
}

static double median_figure(const Series *series, size_t field, Arena *arena) {
    VECTOR(double) values = {0};
    VECTOR_FOR_EACH (sample, &series->samples) {
        if (sample->has_figures && !series->failure)
            VECTOR_PUSH_IN(arena, &values, (double)*(const uint64_t *)((const char *)&sample->figures + field));
    }
    statistics_sort(values.items, values.count);
    return statistics_percentile(values.items, values.count, 50);
}

static int compare_lengths(const void *left, const void *right) {
    double a = ((const Timeline *)left)->total_ms, b = ((const Timeline *)right)->total_ms;
    return (a > b) - (a < b);
}

static void sum_up(Series *series, Arena *arena) {
    VECTOR_FOR_EACH (sample, &series->samples) {
        if (sample->kind == RUN_TIMED && !series->failure) VECTOR_PUSH_IN(arena, &series->sorted_ms, sample->wall_ms);
    }
    statistics_sort(series->sorted_ms.items, series->sorted_ms.count);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        series->times_ms[i] =
            statistics_estimate(series->sorted_ms.items, series->sorted_ms.count, percentiles[i], CONFIDENCE);
    }
    series->fault_count = median_figure(series, offsetof(ExitFigures, fault_count), arena);
    series->early_fault_count = median_figure(series, offsetof(ExitFigures, early_fault_count), arena);
    series->private_bytes = median_figure(series, offsetof(ExitFigures, private_bytes), arena);
    if (series->failure || !series->timelines.count) return;
    qsort(series->timelines.items, series->timelines.count, sizeof(Timeline), compare_lengths);
    series->timeline = &series->timelines.items[(series->timelines.count - 1) / 2];
}

static void note_shortages(Results *results) {
    size_t fewest = SIZE_MAX;
    VECTOR_FOR_EACH (series, &results->series) {
        if (!series->failure) fewest = MIN(fewest, series->sorted_ms.count);
    }
    Arena *arena = results->arena;
    Texts needs = {0};
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        size_t for_value = statistics_count_for_value(percentiles[i]);
        size_t for_interval = statistics_count_for_interval(percentiles[i], CONFIDENCE);
        if (fewest >= for_interval) continue;
        VECTOR_PUSH_IN(
            arena, &needs,
            fewest < for_value
                ? arena_format(arena, " p%d needs %zu, and its interval %zu", percentiles[i], for_value, for_interval)
                : arena_format(arena, " p%d's interval needs %zu", percentiles[i], for_interval));
    }
    if (needs.count)
        VECTOR_PUSH_IN(arena, &results->notes,
                       arena_format(arena, "too few runs for some figures:%s", texts_join(&needs, arena, ';')));
}

void results_sum_up(Results *results) {
    VECTOR_FOR_EACH (series, &results->series) {
        sum_up(series, results->arena);
        if (!results->baseline && !series->failure) results->baseline = series;
        const Series *base = results->baseline;
        series->ratio = series->failure  ? (Estimate){NAN, NAN, NAN}
                        : series == base ? (Estimate){1, NAN, NAN}
                                         : statistics_ratio(series->sorted_ms.items, series->sorted_ms.count,
                                                            base->sorted_ms.items, base->sorted_ms.count, CONFIDENCE);
    }
    note_shortages(results);
}
