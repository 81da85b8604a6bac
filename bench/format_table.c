/* The table that `roe bench` prints. */
#include "bench/formats.h"
#include "bench/wording.h"

#include <math.h>

#define INTERVAL_LABEL "  95% interval"
#define ESTIMATE_COLUMN " %11s"

/* printf would pad by bytes. */
static void add_label(Buffer *out, const char *label, size_t width) {
    buffer_format(out, "%s%*s", label, (int)(width - mbstowcs(NULL, label, 0)), "");
}

static void add_series(const Series *series, size_t width, Arena *arena, Buffer *out) {
    add_label(out, wording_visible(series->way->name, arena), width);
    if (series->failure) {
        buffer_append_text(out, " failed\n");
        return;
    }
    Estimate estimates[PERCENTILE_COUNT + 1] = {[PERCENTILE_COUNT] = series->ratio};
    memcpy(estimates, series->times_ms, sizeof series->times_ms);
    buffer_format(out, " %5zu", series->sorted_ms.count);
    for (size_t i = 0; i < COUNT_OF(estimates); i++)
        buffer_format(out, ESTIMATE_COLUMN, wording_number(estimates[i].value, arena));
    const char *faults = wording_count(series->fault_count, arena);
    if (series->early_fault_count > 0) faults = arena_format(arena, "%s+%.0f", faults, series->early_fault_count);
    buffer_format(out, " %9s %9s\n", faults, wording_size(series->private_bytes, arena));
    if (isnan(estimates[MEDIAN].low)) return;

    add_label(out, INTERVAL_LABEL, width + strlen(" 12345"));
    for (size_t i = 0; i < COUNT_OF(estimates); i++)
        buffer_format(out, ESTIMATE_COLUMN, wording_interval(estimates[i], "-", arena));
    while (out->items[out->count - 1] == ' ') out->count--;
    buffer_append_u8(out, '\n');
}

void format_table(const Results *results, Buffer *out) {
    Arena *arena = results->arena;
    size_t width = 0;
    VECTOR_FOR_EACH (series, &results->series)
        width = MAX(width, mbstowcs(NULL, wording_visible(series->way->name, arena), 0));
    width = MAX(width, strlen(INTERVAL_LABEL) - strlen(" 12345"));
    add_label(out, "WAY", width);
    buffer_format(out, " %5s", "RUNS");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        buffer_format(out, ESTIMATE_COLUMN, arena_format(arena, "P%d (ms)", percentiles[i]));
    buffer_format(out, ESTIMATE_COLUMN " %9s %9s\n", "P50 RATIO", "FAULTS", "PRIVATE");
    VECTOR_FOR_EACH (series, &results->series) add_series(series, width, arena, out);
}
