#include "launcher/trace/waterfall.h"

#include <inttypes.h>

enum { BAR_COLUMNS = 40 };

static double milliseconds(int64_t time_ns) {
    return (double)time_ns / 1e6;
}

static int column_of(const LaunchHistory *history, int64_t time_ns) {
    return (int)(time_ns * BAR_COLUMNS / MAX(history->length_ns, 1));
}

static void add_figures(Buffer *text, const char *name, int64_t length_ns, int64_t fault_count) {
    buffer_format(text, "roe: %-9s %10.3f ", name, milliseconds(length_ns));
    if (fault_count >= 0) {
        buffer_format(text, "%7" PRId64, fault_count);
    } else {
        buffer_format(text, "%7s", "?");
    }
}

static void add_bar(Buffer *text, int first_column, int end_column) {
    first_column = MIN(first_column, BAR_COLUMNS - 1);
    buffer_format(text, "  %*s", first_column, "");
    do buffer_append_u8(text, '#');
    while (++first_column < end_column);
}

static void add_work(const LaunchHistory *history, TraceKind kind, const char *name, Buffer *text) {
    size_t count = 0;
    int64_t time_ns = 0;
    VECTOR_FOR_EACH (event, &history->events) {
        if (event->kind != kind || (kind == TRACE_CLASS_LOAD && event->flags & TRACE_FROM_IMAGE)) continue;
        count++;
        time_ns += kind == TRACE_COLLECTION ? event->detail : event->own_ns;
    }
    if (count) buffer_format(text, "roe: %s: %zu, in %.3f ms\n", name, count, milliseconds(time_ns));
}

void waterfall_format(const LaunchHistory *history, Buffer *text) {
    int64_t fault_count = 0;
    buffer_format(text, "roe: %-9s %10s %7s\n", "phase", "ms", "faults");
    VECTOR_FOR_EACH (phase, &history->phases) {
        add_figures(text, phase->name, phase->end_ns - phase->start_ns, phase->fault_count);
        add_bar(text, column_of(history, phase->start_ns), column_of(history, phase->end_ns));
        buffer_append_u8(text, '\n');
        fault_count = fault_count < 0 || phase->fault_count < 0 ? -1 : fault_count + phase->fault_count;
    }
    add_figures(text, "total", history->length_ns, fault_count);
    buffer_append_u8(text, '\n');
    add_work(history, TRACE_CLASS_LOAD, "classes loaded", text);
    add_work(history, TRACE_CLASS_INITIALIZATION, "classes initialised", text);
    add_work(history, TRACE_COLLECTION, "collections", text);
    add_work(history, TRACE_COMPILATION, "compilations", text);
    if (history->dropped_count) buffer_format(text, "roe: events dropped: %" PRIu64 "\n", history->dropped_count);
}
