/* The self-contained page of `roe bench --html`. */
#include "base/shell_word.h"
#include "base/version.h"
#include "bench/charts.h"
#include "bench/formats.h"
#include "bench/html.h"
#include "bench/wording.h"

#include <math.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

extern const char page_style[];

static const char method[] =
    "<h2>Method</h2><p class='remark'>A time is that of the whole command, from its start to its exit. The ways took "
    "turns, in a new random order for each round, after a warm-up. The small ranges are 95% confidence intervals from "
    "order statistics, which assume independent runs but no distribution: a slope or a step under “In order” "
    "means that they are too narrow. Faults and private memory are those of the process that ran the app, as it "
    "exited. "
    "They and the phases come from separate runs, which are not among the times.</p>";

static void add_head(const Results *results, Buffer *out) {
    Arena *arena = results->arena;
    const BenchOptions *options = results->options;
    const char *app = html_escape(run_options_app_name(&options->run), arena);
    buffer_format(
        out,
        "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
        "<meta name='viewport' content='width=device-width, initial-scale=1'>"
        "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        "<title>Launch times of %s</title>\n<style>\n%s</style></head><body>\n<h1>Launch times of %s</h1>",
        app, page_style, app);
    struct utsname system = {0};
    uname(&system);
    char date[32];
    strftime(date, sizeof date, "%F %H:%M %Z", localtime(&(time_t){time(NULL)}));
    buffer_format(out,
                  "<p class='remark'>roe " ROE_VERSION " · Linux %s · %ld processors · launches %g ms apart · %s</p>\n",
                  html_escape(system.release, arena), sysconf(_SC_NPROCESSORS_ONLN), (double)options->pause_us / 1000,
                  html_escape(date, arena));
}

static void add_failure(const Series *series, Arena *arena, Buffer *out) {
    buffer_format(out, "<div class='failure'><b>%s failed</b>: %s.", html_escape(series->way->name, arena),
                  html_escape(series->failure, arena));
    Texts lines = {0};
    texts_split(&lines, arena, series->error_output, '\n');
    VECTOR_FOR_EACH (line, &lines) *line = html_escape(*line + strspn(*line, "\t"), arena);
    if (*series->error_output) buffer_format(out, "<pre>%s</pre>", texts_join(&lines, arena, '\n'));
    buffer_append_text(out, "</div>\n");
}

/* On a narrow screen the headings are hidden, and each cell shows its label. */
static void add_cell(Buffer *out, const char *label, const char *value, const char *below) {
    buffer_format(out, "<td data-label='%s'>%s<small>%s</small>", label, value, below);
}

static void add_estimate(Buffer *out, const char *label, Estimate estimate, const char *unit, Arena *arena) {
    if (isnan(estimate.value)) {
        add_cell(out, label, "–", "too few runs");
    } else {
        add_cell(out, label, arena_format(arena, "%s%s", wording_number(estimate.value, arena), unit),
                 wording_interval(estimate, "–", arena));
    }
}

static const char *confinement_of(const Series *series) {
    return series->way->is_confined ? "confined" : "unconfined";
}

static void add_summary(const Results *results, Buffer *out) {
    Arena *arena = results->arena;
    buffer_append_text(out, "<table class='summary'><thead><tr><th>Way");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) buffer_format(out, "<th>p%d", percentiles[i]);
    buffer_append_text(out, "<th>p50 ratio<th>Faults<th>Private memory<tbody>\n");
    VECTOR_FOR_EACH (series, &results->series) {
        if (series->failure) continue;
        buffer_format(out, "<tr class='%s'><th><a href='#way-%td'>%s</a><small>%zu runs, %s</small>",
                      confinement_of(series), series - results->series.items, html_escape(series->way->name, arena),
                      series->sorted_ms.count, confinement_of(series));
        for (size_t i = 0; i < PERCENTILE_COUNT; i++)
            add_estimate(out, arena_format(arena, "p%d", percentiles[i]), series->times_ms[i], " ms", arena);
        add_estimate(out, "p50 ratio", series->ratio, "×", arena);
        add_cell(out, "Faults", wording_count(series->fault_count, arena),
                 series->early_fault_count > 0 ? arena_format(arena, "+%.0f in the pool", series->early_fault_count)
                                               : "");
        add_cell(out, "Private memory", wording_size(series->private_bytes, arena), "");
        buffer_append_u8(out, '\n');
    }
    buffer_append_text(out, "</table>\n");
}

static void add_phases(const Series *series, Arena *arena, Buffer *out) {
    const Timeline *timeline = series->timeline;
    buffer_format(
        out, "<figure class='wide'><figcaption>Phases <span>of the median among %zu traced runs</span></figcaption>",
        series->timelines.count);
    chart_waterfall(timeline, arena, out);
    if (timeline->longest_events.count) {
        buffer_append_text(
            out, "<details><summary>Its longest events, with what they enclose</summary><table class='events'>");
        VECTOR_FOR_EACH (event, &timeline->longest_events) {
            buffer_format(out, "<tr><td>%s<td><code>%s</code><td>%s ms", html_escape(event->category, arena),
                          html_escape(event->name, arena), wording_number(event->duration_ms, arena));
        }
        buffer_append_text(out, "</table></details>");
    }
    buffer_append_text(out, "</figure>\n");
}

static void add_way(const Results *results, const Series *series, Buffer *out) {
    Arena *arena = results->arena;
    const Way *way = series->way;
    Texts program = texts_copy(&way->program, arena);
    program.items[0] = basename(program.items[0]);
    buffer_format(out, "<section class='%s' id='way-%td'><h3>%s <span>%s</span></h3><pre>%s %s</pre>\n",
                  confinement_of(series), series - results->series.items, html_escape(way->name, arena),
                  html_escape(way->description, arena), html_escape(shell_words_quote(&program, arena), arena),
                  html_escape(shell_words_quote(&way->arguments, arena), arena));
    buffer_append_text(out, "<div class='figures'><figure><figcaption>Distribution <span>ms</span></figcaption>");
    chart_histogram(series, arena, out);
    buffer_append_text(out, "</figure>\n<figure><figcaption>In order <span>ms</span></figcaption>");
    chart_sequence(series, arena, out);
    buffer_append_text(out, "</figure>\n");
    if (series->timeline) add_phases(series, arena, out);
    buffer_append_text(out, "</div></section>\n");
}

void format_page(const Results *results, Buffer *out) {
    add_head(results, out);
    VECTOR_FOR_EACH (series, &results->series) {
        if (series->failure) add_failure(series, results->arena, out);
    }
    if (results->baseline) {
        add_summary(results, out);
        VECTOR_FOR_EACH (note, &results->notes)
            buffer_format(out, "<p class='remark'>Note: %s.</p>\n", html_escape(*note, results->arena));
        buffer_append_text(out, "<h2>Side by side</h2><figure><figcaption><span>Each way's distribution and median, in "
                                "milliseconds on a logarithmic axis</span></figcaption>");
        chart_comparison(results, out);
        buffer_append_text(out, "</figure>\n<h2>Each way</h2>\n");
        VECTOR_FOR_EACH (series, &results->series) {
            if (!series->failure) add_way(results, series, out);
        }
        buffer_append_text(out, method);
    }
    buffer_append_text(out, "\n</body></html>\n");
}
