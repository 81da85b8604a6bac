#include "bench/charts.h"

#include "bench/html.h"
#include "bench/wording.h"

#include <math.h>

enum { AXIS_HEIGHT = 22, PLOT_HEIGHT = 110, LABEL_HEIGHT = 18, MOST_TICKS = 7, MOST_DOTS = 2000 };

typedef struct {
    double low, high;
    bool is_logarithmic;
} Scale;

static double percent_of(Scale scale, double value) {
    if (scale.is_logarithmic) return 100 * log(value / scale.low) / log(scale.high / scale.low);
    return 100 * (value - scale.low) / (scale.high - scale.low);
}

/* The least of 1, 2 or 5 times a power of ten that is at least `least`. */
static double round_up(double least) {
    double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static double tick_step(Scale scale) {
    return round_up((scale.high - scale.low) / (MOST_TICKS - 1));
}

/* A narrow screen has no room for the labels of the minor ones. */
static void add_tick(Buffer *out, Scale scale, double value, int height, bool is_minor) {
    double x = percent_of(scale, value);
    buffer_format(out, "<line class='grid' x1='%.2f%%' x2='%.2f%%' y2='%d'/>", x, x, height);
    buffer_format(out, "<text%s x='%.2f%%' y='%d' text-anchor='%s'>%g</text>", is_minor ? " class='minor'" : "", x,
                  height + AXIS_HEIGHT - 6,
                  x < 3    ? "start"
                  : x > 97 ? "end"
                           : "middle",
                  value);
}

static void add_axis(Buffer *out, Scale scale, int height) {
    static const int digits[] = {1, 2, 5};
    if (scale.is_logarithmic && scale.high / scale.low > 5) {
        bool is_crowded = scale.high / scale.low > 500;
        for (int exponent = (int)floor(log10(scale.low)); pow(10, exponent) <= scale.high; exponent++) {
            for (size_t i = 0; i < COUNT_OF(digits); i++) {
                double value = digits[i] * pow(10, exponent);
                if (value >= scale.low && value <= scale.high) add_tick(out, scale, value, height, i && is_crowded);
            }
        }
        return;
    }
    double step = tick_step(scale);
    for (int64_t i = (int64_t)ceil(scale.low / step); (double)i * step <= scale.high; i++)
        add_tick(out, scale, (double)i * step, height, false);
}

static void begin(Buffer *out, const char *label, int height) {
    buffer_format(out, "<svg role='img' aria-label='%s' width='100%%' height='%d'>", label, height);
}

/* Bars that stand on `base`. Each that holds a run is tall enough to see. */
static void add_bars(Buffer *out, const Series *series, Scale scale, size_t bin_count, int base, int height) {
    SCOPED_ARENA(arena);
    size_t *counts = ARENA_ARRAY(&arena, size_t, bin_count), most = 1;
    VECTOR_FOR_EACH (time_ms, &series->sorted_ms) {
        size_t bin = (size_t)(percent_of(scale, *time_ms) / 100 * (double)bin_count);
        if (bin < bin_count && ++counts[bin] > most) most = counts[bin];
    }
    for (size_t bin = 0; bin < bin_count; bin++) {
        if (!counts[bin]) continue;
        double bar = MAX(height * (double)counts[bin] / (double)most, 2), width = 100 / (double)bin_count;
        buffer_format(
            out,
            "<rect class='bar' x='%.2f%%' width='%.2f%%' y='%.1f' height='%.1f'><title>%zu of %zu runs</title></rect>",
            width * (double)bin, width * 0.92, base - bar, bar, counts[bin], series->sorted_ms.count);
    }
}

static double slowest_ms(const Series *series) {
    return series->sorted_ms.items[series->sorted_ms.count - 1];
}

void chart_comparison(const Results *results, Buffer *out) {
    enum { BIN_COUNT = 120, RIDGE_HEIGHT = 30, STRIDE = LABEL_HEIGHT + RIDGE_HEIGHT + 12 };
    Arena *arena = results->arena;
    Scale scale = {INFINITY, 0, true};
    int height = 0, top = 0;
    VECTOR_FOR_EACH (series, &results->series) {
        if (series->failure) continue;
        scale.low = MIN(scale.low, series->sorted_ms.items[0] / 1.15);
        scale.high = MAX(scale.high, slowest_ms(series) * 1.15);
        height += STRIDE;
    }
    begin(out, "The times of all ways, on one logarithmic axis", height + AXIS_HEIGHT);
    add_axis(out, scale, height);
    VECTOR_FOR_EACH (series, &results->series) {
        if (series->failure) continue;
        double median_ms = series->times_ms[MEDIAN].value, x = percent_of(scale, median_ms);
        int base = top + STRIDE;
        buffer_format(out, "<g class='%s'><line class='base' x2='100%%' y1='%d' y2='%d'/>",
                      series->way->is_confined ? "confined" : "unconfined", base, base);
        add_bars(out, series, scale, BIN_COUNT, base, RIDGE_HEIGHT);
        buffer_format(out, "<line class='mark' x1='%.2f%%' x2='%.2f%%' y1='%d' y2='%d'/>", x, x,
                      base - RIDGE_HEIGHT - 4, base);
        buffer_format(out, "<text y='%d'><tspan class='name'>%s</tspan> %s ms</text></g>", top + LABEL_HEIGHT + 2,
                      html_escape(series->way->name, arena), wording_number(median_ms, arena));
        top += STRIDE;
    }
    buffer_append_text(out, "</svg>");
}

/* A rare long run would squeeze all the others into one bar, so the scale ends not far past the bulk. */
static Scale scale_of(const Series *series) {
    const double *sorted = series->sorted_ms.items;
    size_t count = series->sorted_ms.count;
    double low = sorted[0], bulk = sorted[count - 1 - count / 10];
    double high = MIN(slowest_ms(series), low + 4 * (bulk - low)), margin = MAX((high - low) / 30, low / 1000);
    return (Scale){MAX(low - margin, 0), high + margin, false};
}

void chart_histogram(const Series *series, Arena *arena, Buffer *out) {
    Scale scale = scale_of(series);
    int base = LABEL_HEIGHT + PLOT_HEIGHT;
    begin(out, "A histogram of the times", base + AXIS_HEIGHT);
    add_axis(out, scale, base);
    size_t bin_count = (size_t)MIN(MAX(3 * sqrt((double)series->sorted_ms.count), 16), 60), beyond_count = 0;
    add_bars(out, series, scale, bin_count, base, PLOT_HEIGHT);
    double free_from = 0;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        double x = percent_of(scale, series->times_ms[i].value);
        if (isnan(x) || x > 100) continue;
        buffer_format(out, "<line class='mark' x1='%.2f%%' x2='%.2f%%' y1='%d' y2='%d'/>", x, x, LABEL_HEIGHT - 3,
                      base);
        if (x < free_from) continue;
        buffer_format(out, "<text class='name' x='%.2f%%' y='11' text-anchor='middle'>p%d</text>", x, percentiles[i]);
        free_from = x + 9;
    }
    buffer_format(out, "<line class='base' x2='100%%' y1='%d' y2='%d'/>", base, base);
    VECTOR_FOR_EACH (time_ms, &series->sorted_ms) beyond_count += *time_ms > scale.high;
    if (beyond_count) {
        buffer_format(out, "<text x='100%%' y='%d' text-anchor='end'>%zu more, up to %s →</text>", 2 * LABEL_HEIGHT,
                      beyond_count, wording_number(slowest_ms(series), arena));
    }
    buffer_append_text(out, "</svg>");
}

void chart_sequence(const Series *series, Arena *arena, Buffer *out) {
    enum { HEIGHT = LABEL_HEIGHT + PLOT_HEIGHT, LEFT_PERCENT = 12 };
    Scale scale = scale_of(series);
    size_t count = series->sorted_ms.count, stride = count / MOST_DOTS + 1, index = 0;
    begin(out, "Each run&#39;s time, in order", HEIGHT + AXIS_HEIGHT);
    double step = tick_step(scale);
    for (int64_t i = (int64_t)ceil(scale.low / step); (double)i * step <= scale.high; i++) {
        double y = HEIGHT * (1 - percent_of(scale, (double)i * step) / 100);
        buffer_format(out, "<line class='grid' x1='%d%%' x2='100%%' y1='%.1f' y2='%.1f'/><text y='%.1f'>%g</text>",
                      LEFT_PERCENT, y, y, y + 4, (double)i * step);
    }
    VECTOR_FOR_EACH (sample, &series->samples) {
        if (sample->kind != RUN_TIMED || index++ % stride) continue;
        double height_percent = percent_of(scale, sample->wall_ms);
        buffer_format(out, "<circle class='%s' cx='%.2f%%' cy='%.1f' r='%s'><title>%s ms</title></circle>",
                      height_percent > 100 ? "beyond" : "dot",
                      LEFT_PERCENT + (100 - LEFT_PERCENT) * ((double)index - 0.5) / (double)count,
                      HEIGHT * (1 - MIN(height_percent, 100) / 100), count > 100 ? "2" : "3",
                      wording_number(sample->wall_ms, arena));
    }
    if (slowest_ms(series) > scale.high) {
        buffer_format(out, "<text x='%d%%' y='%d' text-anchor='middle'>○ is off the scale</text>",
                      (100 + LEFT_PERCENT) / 2, HEIGHT + AXIS_HEIGHT - 6);
    }
    buffer_format(out, "<text x='%d%%' y='%d'>first</text><text x='100%%' y='%d' text-anchor='end'>last</text></svg>",
                  LEFT_PERCENT, HEIGHT + AXIS_HEIGHT - 6, HEIGHT + AXIS_HEIGHT - 6);
}

/* A table, so that the figures can be read and copied, with a bar in each row. */
void chart_waterfall(const Timeline *timeline, Arena *arena, Buffer *out) {
    Scale scale = {0, timeline->total_ms, false};
    buffer_append_text(out, "<table class='waterfall'><tr><th>Phase<th><th>ms<th>Faults");
    VECTOR_FOR_EACH (phase, &timeline->phases) {
        buffer_format(
            out,
            "<tr><th>%s<td><svg aria-hidden='true' width='100%%' height='16'>"
            "<rect class='bar' x='%.2f%%' width='%.2f%%' height='16'/></svg><td>%s<td>%s",
            html_escape(phase->name, arena), MIN(percent_of(scale, phase->start_ms), 99.7),
            MAX(percent_of(scale, phase->duration_ms), 0.3), wording_number(phase->duration_ms, arena),
            wording_count(phase->fault_count == UNKNOWN_FAULT_COUNT ? NAN : (double)phase->fault_count, arena));
    }
    buffer_format(out, "<tr class='total'><th>total<td><td>%s<td></table>", wording_number(timeline->total_ms, arena));
}
