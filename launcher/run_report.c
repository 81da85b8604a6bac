#include "launcher/run_report.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/texts.h"

/* Enough for milliseconds with three decimals, and few enough that none is printed as 0.30000000000000004. */
enum { SIGNIFICANT_DIGITS = 15 };

/* A message may quote a path, which need not be UTF-8. Such a one keeps its ASCII. */
json_t *run_report_text(const char *message) {
    json_t *text = json_string(message);
    if (text) return text;
    AUTO_FREE char *plain = memory_format("%s", message);
    for (char *next = plain; *next; next++) {
        if ((unsigned char)*next > INT8_MAX) *next = '?';
    }
    return json_string(plain);
}

static json_t *mechanisms_of(const RunResult *result) {
    SCOPED_ARENA(arena);
    Texts names = {0};
    const char *all = arena_copy_text(&arena, result->enforced, strnlen(result->enforced, sizeof result->enforced));
    texts_split(&names, &arena, all, ' ');
    json_t *list = json_array();
    VECTOR_FOR_EACH (name, &names) {
        if (**name) json_array_append_new(list, run_report_text(*name));
    }
    return list;
}

json_t *run_report_new(const RunResult *result, const char *message) {
    json_t *report = json_object();
    json_object_set_new(report, "verdict", json_string(verdict_name(result->verdict)));
    json_object_set_new(report, "exit_code", json_integer(result->exit_code));
    if (result->signal) json_object_set_new(report, "signal", json_integer(result->signal));
    json_object_set_new(report, "cpu_ms", json_real((double)result->cpu_us / 1000));
    json_object_set_new(report, "wall_ms", json_real((double)result->wall_us / 1000));
    json_object_set_new(report, "peak_memory_bytes", json_integer((json_int_t)result->peak_memory_bytes));
    json_object_set_new(report, "peak_disk_bytes", json_integer((json_int_t)result->peak_disk_bytes));
    json_object_set_new(report, "peak_threads", json_integer(result->peak_threads));
    json_object_set_new(report, "enforced", mechanisms_of(result));
    if (message && *message) json_object_set_new(report, "message", run_report_text(message));
    return report;
}

bool run_report_write(const json_t *report, int descriptor) {
    AUTO_FREE char *text = json_dumps(report, JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    if (!text) memory_exhausted("a report");
    AUTO_FREE char *line = memory_format("%s\n", text);
    return file_write_all(descriptor, line, strlen(line));
}
