#include "launcher/report_line.h"

static void add_name(ShortText *line, const char *name) {
    short_text_add(line, ", \"");
    short_text_add(line, name);
    short_text_add(line, "\": ");
}

static void add_count(ShortText *line, const char *name, uint64_t count) {
    add_name(line, name);
    short_text_add_number(line, count, 10);
}

/* With as few decimals as it needs, but one at least. */
static void add_milliseconds(ShortText *line, const char *name, uint64_t time_us) {
    add_count(line, name, time_us / 1000);
    short_text_add(line, ".");
    uint64_t rest = time_us % 1000;
    do short_text_add_number(line, rest / 100, 10);
    while ((rest = rest % 100 * 10));
}

static void add_mechanisms(ShortText *line, const RunResult *result) {
    const char *names = result->enforced;
    add_name(line, "enforced");
    short_text_add(line, *names ? "[\"" : "[");
    for (size_t i = 0; i < sizeof result->enforced && names[i]; i++) {
        short_text_add(line, names[i] == ' ' ? "\", \"" : (const char[]){names[i], 0});
    }
    short_text_add(line, *names ? "\"]" : "]");
}

void report_line_begin(ShortText *line, const RunResult *result) {
    short_text_set(line, "{\"verdict\": \"");
    short_text_add(line, verdict_name(result->verdict));
    short_text_add(line, "\"");
    add_count(line, "exit_code", result->exit_code);
    if (result->signal) add_count(line, "signal", result->signal);
    add_milliseconds(line, "cpu_ms", result->cpu_us);
    add_milliseconds(line, "wall_ms", result->wall_us);
    add_count(line, "peak_memory_bytes", result->peak_memory_bytes);
    add_count(line, "peak_disk_bytes", result->peak_disk_bytes);
    add_count(line, "peak_threads", result->peak_threads);
    add_mechanisms(line, result);
}
