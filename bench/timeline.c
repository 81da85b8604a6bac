#include "bench/timeline.h"

#include "base/texts.h"

#include <jansson.h>

static void keep_if_long(Spans *longest, Span span, Arena *arena) {
    VECTOR_PUSH_IN(arena, longest, span);
    for (size_t i = longest->count - 1; i > 0 && longest->items[i].duration_ms > longest->items[i - 1].duration_ms; i--)
        SWAP(longest->items[i], longest->items[i - 1]);
    longest->count = MIN(longest->count, TIMELINE_EVENT_COUNT);
}

static void copy_names(Spans *spans, Arena *arena) {
    VECTOR_FOR_EACH (span, spans) {
        span->category = arena_format(arena, "%s", span->category);
        span->name = arena_format(arena, "%s", span->name);
    }
}

bool timeline_read(const char *path, Arena *arena, Timeline *timeline, Error *error) {
    json_error_t fault;
    json_auto_t *trace = json_load_file(path, JSON_ALLOW_NUL, &fault);
    if (!trace) return error_set(error, "its trace cannot be read: %s", fault.text);
    *timeline = (Timeline){0};
    size_t index;
    json_t *event;
    json_array_foreach(json_object_get(trace, "traceEvents"), index, event) {
        Span span;
        double start_us, duration_us;
        if (json_unpack(event, "{s:s, s:s, s:F, s:F}", "cat", &span.category, "name", &span.name, "ts", &start_us,
                        "dur", &duration_us) != 0) {
            continue;
        }
        json_t *faults = json_object_get(json_object_get(event, "args"), "faults");
        span.fault_count = json_is_integer(faults) ? json_integer_value(faults) : UNKNOWN_FAULT_COUNT;
        span.start_ms = start_us / 1000;
        span.duration_ms = duration_us / 1000;
        if (text_equals(span.category, "phase")) {
            VECTOR_PUSH_IN(arena, &timeline->phases, span);
            timeline->total_ms = MAX(timeline->total_ms, span.start_ms + span.duration_ms);
        } else {
            keep_if_long(&timeline->longest_events, span, arena);
        }
    }
    copy_names(&timeline->phases, arena);
    copy_names(&timeline->longest_events, arena);
    return timeline->total_ms > 0 || error_set(error, "its trace has no phases");
}
