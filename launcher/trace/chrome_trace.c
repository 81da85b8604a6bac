#include "launcher/trace/chrome_trace.h"

#include "base/buffer.h"
#include "launcher/run_report.h"

#include <fcntl.h>
#include <stdio.h>

/* The numbers of the tracks. They are no process's own. Perfetto takes 0 for the kernel's idle task. */
enum { LAUNCH_PROCESS = 1, PHASE_THREAD = 1, APP_PROCESS = 2, COLLECTIONS_THREAD = 2 };
enum { JSON_FLAGS = JSON_COMPACT | JSON_REAL_PRECISION(15) };

static double microseconds(int64_t time_ns) {
    return (double)time_ns / 1000;
}

/* One at a time, since a tree of them all would take twenty times the log's room. */
static void put(FILE *file, const char *before, json_t *value) {
    fputs(before, file);
    json_dumpf(value, file, JSON_FLAGS);
    json_decref(value);
}

/* The VM's names are in modified UTF-8, where a character past U+FFFF is two surrogates of three bytes each. */
static json_t *name_text(const char *name) {
    SCOPED_BUFFER(text);
    for (const uint8_t *at = (const uint8_t *)name; *at;) {
        if (at[0] != 0xed || (at[1] & 0xf0) != 0xa0 || !at[2] || at[3] != 0xed || (at[4] & 0xf0) != 0xb0 || !at[5]) {
            buffer_append_u8(&text, *at++);
            continue;
        }
        unsigned plane = (at[1] & 0x0fU) + 1;
        uint8_t bytes[] = {(uint8_t)(0xf0 | plane >> 2), (uint8_t)(0x80 | (plane & 3) << 4 | (at[2] >> 2 & 0x0f)),
                           (uint8_t)(0x80 | (at[2] & 3) << 4 | (at[4] & 0x0f)), at[5]};
        buffer_append(&text, bytes, sizeof bytes);
        at += 6;
    }
    return run_report_text(buffer_text(&text));
}

static json_t *track_name(const char *kind, int process, json_int_t thread, const char *name) {
    return json_pack("{s:s, s:s, s:i, s:I, s:{s:o}}", "ph", "M", "name", kind, "pid", process, "tid", thread, "args",
                     "name", name_text(name));
}

static json_t *span(const char *category, const char *name, int process, json_int_t thread, int64_t start_ns,
                    int64_t end_ns, json_t *arguments) {
    return json_pack("{s:s, s:s, s:o, s:i, s:I, s:f, s:f, s:o}", "ph", "X", "cat", category, "name", name_text(name),
                     "pid", process, "tid", thread, "ts", microseconds(start_ns), "dur",
                     microseconds(end_ns - start_ns), "args", arguments);
}

static json_t *phase_span(const HistoryPhase *phase) {
    json_t *arguments = json_object();
    if (phase->fault_count >= 0) json_object_set_new(arguments, "faults", json_integer(phase->fault_count));
    return span("phase", phase->name, LAUNCH_PROCESS, PHASE_THREAD, phase->start_ns, phase->end_ns, arguments);
}

static json_t *event_arguments(const HistoryEvent *event) {
    static const char *const loaders[] = {[TRACE_BOOT_LOADER] = "boot",
                                          [TRACE_PLATFORM_LOADER] = "platform",
                                          [TRACE_APP_LOADER] = "app",
                                          [TRACE_OTHER_LOADER] = "other"};
    static const struct {
        unsigned flag;
        const char *name;
    } flags[] = {{TRACE_HIDDEN, "hidden"},
                 {TRACE_FROM_IMAGE, "from_image"},
                 {TRACE_LOOP_ENTRY, "loop_entry"},
                 {TRACE_FAILED, "failed"}};
    json_t *arguments = json_object();
    if (event->kind == TRACE_COLLECTION) {
        json_object_set_new(arguments, "paused_us", json_real(microseconds(event->detail)));
    } else if (event->kind != TRACE_COMPILATION) {
        json_object_set_new(arguments, "loader", json_string(loaders[event->detail]));
    }
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (event->flags & flags[i].flag) json_object_set_new(arguments, flags[i].name, json_true());
    }
    if (event->is_unfinished) json_object_set_new(arguments, "unfinished", json_true());
    return arguments;
}

static json_int_t track_of(const HistoryEvent *event) {
    return COLLECTIONS_THREAD + (json_int_t)event->thread;
}

static json_t *event_span(const HistoryEvent *event) {
    static const char *const categories[TRACE_KIND_COUNT] = {[TRACE_CLASS_LOAD] = "class-load",
                                                             [TRACE_CLASS_INITIALIZATION] = "class-init",
                                                             [TRACE_COLLECTION] = "gc",
                                                             [TRACE_COMPILATION] = "compile"};
    return span(categories[event->kind], event->name, APP_PROCESS, track_of(event), event->start_ns, event->end_ns,
                event_arguments(event));
}

static json_t *summary(const LaunchHistory *history, const char *app) {
    json_t *object =
        json_pack("{s:o, s:I}", "app", run_report_text(app), "dropped_events", (json_int_t)history->dropped_count);
    if (!history->has_ended) return object;
    json_object_set_new(object, "verdict", json_string(verdict_name(history->verdict)));
    json_object_set_new(object, "exit_code", json_integer(history->exit_code));
    return object;
}

bool chrome_trace_write(const LaunchHistory *history, const char *app, int descriptor) {
    static const char next[] = ",\n";
    FILE *file = fdopen(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "w");
    if (!file) return false;
    put(file, "{\"displayTimeUnit\":\"ms\",\"otherData\":", summary(history, app));
    put(file, ",\"traceEvents\":[\n", track_name("process_name", LAUNCH_PROCESS, PHASE_THREAD, "launch"));
    put(file, next, track_name("thread_name", LAUNCH_PROCESS, PHASE_THREAD, "phases"));
    put(file, next, track_name("process_name", APP_PROCESS, COLLECTIONS_THREAD, app));
    put(file, next, track_name("thread_name", APP_PROCESS, COLLECTIONS_THREAD, "collections"));
    VECTOR_FOR_EACH (thread, &history->threads) {
        put(file, next, track_name("thread_name", APP_PROCESS, track_of(thread), thread->name));
    }
    VECTOR_FOR_EACH (phase, &history->phases) put(file, next, phase_span(phase));
    VECTOR_FOR_EACH (event, &history->events) put(file, next, event_span(event));
    fputs("\n]}\n", file);
    bool has_failed = ferror(file);
    return fclose(file) == 0 && !has_failed;
}
