#include "launcher/run_report.h"

#include "base/file.h"
#include "base/memory.h"
#include "launcher/report_line.h"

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

json_t *run_report_new(const RunResult *result, const char *message) {
    ShortText line;
    report_line_begin(&line, result);
    short_text_add(&line, "}");
    json_t *report = json_loads(line.text, 0, NULL);
    if (!report) memory_exhausted("a report");
    if (message && *message) json_object_set_new(report, "message", run_report_text(message));
    return report;
}

bool run_report_write(const json_t *report, int descriptor) {
    AUTO_FREE char *text = json_dumps(report, JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
    if (!text) memory_exhausted("a report");
    AUTO_FREE char *line = memory_format("%s\n", text);
    return file_write_all(descriptor, line, strlen(line));
}
