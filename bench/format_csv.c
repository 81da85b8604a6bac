/* Every run of an experiment, a row each. */
#include "bench/formats.h"
#include "bench/wording.h"

#include <inttypes.h>
#include <math.h>

/* An apostrophe keeps a spreadsheet from taking the text for a formula. */
static const char *quote(const char *text, Arena *arena) {
    SCOPED_BUFFER(cell);
    text = wording_visible(text, arena);
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@", first)) buffer_append_u8(&cell, '\'');
    for (; *text; text++) {
        if (*text == '"') buffer_append_u8(&cell, '"');
        buffer_append_u8(&cell, (uint8_t)*text);
    }
    return arena_format(arena, "\"%s\"", buffer_text(&cell));
}

void format_csv(const Results *results, Buffer *out) {
    const char *app = quote(run_options_app_name(&results->options->run), results->arena);
    buffer_append_text(out, "app,way,kind,round,start_ms,exit_code,wall_ms,faults,early_faults,private_bytes\n");
    VECTOR_FOR_EACH (series, &results->series) {
        const char *way = quote(series->way->name, results->arena);
        VECTOR_FOR_EACH (sample, &series->samples) {
            const ExitFigures *figures = &sample->figures;
            buffer_format(out, "%s,%s,%s,%d,%.3f,%d,", app, way, run_kind_name(sample->kind), sample->round,
                          sample->start_ms, sample->status);
            if (!isnan(sample->wall_ms)) buffer_format(out, "%.6f", sample->wall_ms);
            if (sample->has_figures) {
                buffer_format(out, ",%" PRIu64 ",%" PRIu64 ",%" PRIu64 "\n", figures->fault_count,
                              figures->early_fault_count, figures->private_bytes);
            } else {
                buffer_append_text(out, ",,,\n");
            }
        }
    }
}
