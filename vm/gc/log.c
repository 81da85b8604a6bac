#include "gc/log.h"

#include "base/trace_log.h"
#include "gc/large.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
    char text[32];
} Figure;

static void count_object(Object *object, void *context) {
    Census *census = context;
    census->object_count++;
    census->size_bytes += object_size_bytes(object);
}

Census log_take_census(bool counts_eden) {
    Census census = {
        .object_count = spaces.survivor.object_count + spaces.old.object_count,
        .size_bytes = space_used_bytes(&spaces.survivor) + space_used_bytes(&spaces.old),
        .large_count = large_object_count(),
        .large_bytes = spaces.large_bytes,
    };
    if (counts_eden) {
        spaces_visit_eden(count_object, &census);
    } else {
        census.size_bytes += space_used_bytes(&spaces.eden);
    }
    return census;
}

/* In the largest unit that leaves two digits. */
static Figure size_figure(size_t size_bytes) {
    static const char *const units[] = {"B", "KB", "MB", "GB"};
    size_t unit = 0;
    for (; size_bytes >= 10 * KIB && unit + 1 < COUNT_OF(units); unit++) size_bytes /= KIB;
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%zu%s", size_bytes, units[unit]);
    return figure;
}

/* Without %f, whose point follows the locale. */
static Figure time_figure(uint64_t nanoseconds, const char *suffix) {
    unsigned long microseconds = nanoseconds / 1000;
    Figure figure;
    if (microseconds < 1000) {
        snprintf(figure.text, sizeof figure.text, "%luus%s", microseconds, suffix);
    } else {
        snprintf(figure.text, sizeof figure.text, "%lu.%03lums%s", microseconds / 1000, microseconds % 1000, suffix);
    }
    return figure;
}

static const char *collector_name(const Collection *collection) {
    static const char *const collectors[] = {
        [COLLECTION_STICKY] = "sticky copying",
        [COLLECTION_PARTIAL] = "partial mark compact",
        [COLLECTION_FULL] = "full mark compact",
    };
    return collection->is_concurrent ? "partial concurrent mark sweep" : collectors[collection->kind];
}

void log_trace_collection(const Collection *collection) {
    TraceRecord record = {.kind = TRACE_COLLECTION,
                          .detail = (int64_t)(collection->first_pause_nanoseconds + collection->pause_nanoseconds),
                          .start_ns = (int64_t)collection->start_nanoseconds,
                          .end_ns = (int64_t)collection->end_nanoseconds};
    trace_add(&record, collector_name(collection));
}

void log_collection(const Collection *collection) {
    static const char *const causes[] = {
        [CAUSE_ALLOCATION] = "Alloc",    [CAUSE_BACKGROUND] = "Background",
        [CAUSE_EXPLICIT] = "Explicit",   [CAUSE_NATIVE_ALLOCATION] = "NativeAlloc",
        [CAUSE_METADATA] = "ClassAlloc", [CAUSE_IDLE] = "HeapTrim",
    };
    const Census *before = &collection->before, *after = &collection->after;
    HeapStatistics now = heap_statistics();
    dprintf(STDOUT_FILENO,
            "%s %s GC freed %zu(%s) AllocSpace objects, %zu(%s) LOS objects, %zu%% free, %s/%s, paused %s%s total %s\n",
            causes[collection->cause], collector_name(collection), before->object_count - after->object_count,
            size_figure(before->size_bytes - after->size_bytes).text, before->large_count - after->large_count,
            size_figure(before->large_bytes - after->large_bytes).text,
            100 * (now.committed_bytes - now.used_bytes) / now.committed_bytes, size_figure(now.used_bytes).text,
            size_figure(now.committed_bytes).text,
            collection->is_concurrent ? time_figure(collection->first_pause_nanoseconds, ",").text : "",
            time_figure(collection->pause_nanoseconds, "").text,
            time_figure(collection->end_nanoseconds - collection->start_nanoseconds, "").text);
}
