/* The figures and every run of an experiment, as one JSON object. */
#include "base/version.h"
#include "bench/formats.h"
#include "launcher/run_report.h"

#include <math.h>

enum { SIGNIFICANT_DIGITS = 12 };

static json_t *real_or_null(double value) {
    return isnan(value) ? json_null() : json_real(value);
}

static json_t *count_or_null(double count) {
    return isnan(count) ? json_null() : json_integer(llround(count));
}

static json_t *texts_to_json(const Texts *texts) {
    json_t *list = json_array();
    VECTOR_FOR_EACH (text, texts) json_array_append_new(list, run_report_text(*text));
    return list;
}

static json_t *estimate_to_json(Estimate estimate) {
    return json_pack("{s:o, s:o, s:o}", "value", real_or_null(estimate.value), "low", real_or_null(estimate.low),
                     "high", real_or_null(estimate.high));
}

static void add_figures(json_t *object, double fault_count, double early_fault_count, double private_bytes) {
    json_object_set_new(object, "faults", count_or_null(fault_count));
    json_object_set_new(object, "early_faults", count_or_null(early_fault_count));
    json_object_set_new(object, "private_bytes", count_or_null(private_bytes));
}

static json_t *sample_to_json(const Sample *sample) {
    json_t *object = json_pack("{s:s, s:i, s:f, s:i}", "kind", run_kind_name(sample->kind), "round", sample->round,
                               "start_ms", sample->start_ms, "exit_code", sample->status);
    const ExitFigures *figures = &sample->figures;
    if (!isnan(sample->wall_ms)) json_object_set_new(object, "wall_ms", json_real(sample->wall_ms));
    if (sample->has_figures)
        add_figures(object, (double)figures->fault_count, (double)figures->early_fault_count,
                    (double)figures->private_bytes);
    return object;
}

static json_t *spans_to_json(const Spans *spans) {
    json_t *list = json_array();
    VECTOR_FOR_EACH (span, spans) {
        json_t *faults = span->fault_count == UNKNOWN_FAULT_COUNT ? NULL : json_integer(span->fault_count);
        json_array_append_new(list, json_pack("{s:s, s:s, s:f, s:f, s:o*}", "category", span->category, "name",
                                              span->name, "start_ms", span->start_ms, "duration_ms", span->duration_ms,
                                              "faults", faults));
    }
    return list;
}

static json_t *series_to_json(const Series *series, Arena *arena) {
    const Way *way = series->way;
    json_t *command = texts_to_json(&way->program), *samples = json_array();
    json_auto_t *arguments = texts_to_json(&way->arguments);
    json_array_extend(command, arguments);
    json_t *object = json_pack("{s:o, s:o, s:b, s:I}", "name", run_report_text(way->name), "command", command,
                               "sandboxed", way->is_confined, "runs", (json_int_t)series->sorted_ms.count);
    if (series->failure) {
        json_object_set_new(object, "failure", run_report_text(series->failure));
        json_object_set_new(object, "error_output", run_report_text(series->error_output));
    }
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        json_object_set_new(object, arena_format(arena, "p%d_ms", percentiles[i]),
                            estimate_to_json(series->times_ms[i]));
    json_object_set_new(object, "ratio", estimate_to_json(series->ratio));
    add_figures(object, series->fault_count, series->early_fault_count, series->private_bytes);
    if (series->timeline) {
        json_object_set_new(object, "phases", spans_to_json(&series->timeline->phases));
        json_object_set_new(object, "longest_events", spans_to_json(&series->timeline->longest_events));
    }
    VECTOR_FOR_EACH (sample, &series->samples) json_array_append_new(samples, sample_to_json(sample));
    json_object_set_new(object, "samples", samples);
    return object;
}

static int append(const char *bytes, size_t size_bytes, void *out) {
    buffer_append(out, bytes, size_bytes);
    return 0;
}

/* It is ASCII, so that no name can steer a terminal that shows it. */
void format_json(const Results *results, Buffer *out) {
    const BenchOptions *options = results->options;
    json_t *ways = json_array();
    VECTOR_FOR_EACH (series, &results->series) json_array_append_new(ways, series_to_json(series, results->arena));
    json_auto_t *all = json_pack(
        "{s:o, s:s, s:o, s:f, s:f, s:o?, s:o, s:o}", "app", run_report_text(run_options_app_name(&options->run)), "roe",
        ROE_VERSION, "jdk", run_report_text(results->jdk), "pause_ms", (double)options->pause_us / 1000, "confidence",
        CONFIDENCE, "baseline", results->baseline ? run_report_text(results->baseline->way->name) : NULL, "notes",
        texts_to_json(&results->notes), "ways", ways);
    CHECK(json_dump_callback(all, append, out,
                             JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS)) == 0);
    buffer_append_u8(out, '\n');
}
