#include "launcher/run_report.h"

#include "base/buffer.h"
#include "base/file.h"
#include "base/memory.h"
#include "launcher/report_line.h"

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

static void add_member(Buffer *line, const char *name, const json_t *value) {
    AUTO_FREE char *text = json_dumps(value, JSON_ENCODE_ANY);
    if (!text) memory_exhausted("a report");
    buffer_format(line, "\"%s\": %s", name, text);
}

bool run_report_write(const BatchPlace *place, const RunResult *result, const char *message, int descriptor) {
    SCOPED_BUFFER(line);
    buffer_append_u8(&line, '{');
    if (place) {
        add_member(&line, "id", place->id ? place->id : json_null());
        buffer_format(&line, ", \"line\": %lu, ", place->line_number);
    }
    ShortText members;
    report_line_begin(&members, result);
    buffer_format(&line, "%s%s", members.text + strlen("{"), message && *message ? ", " : "");
    json_auto_t *text = message && *message ? run_report_text(message) : NULL;
    if (text) add_member(&line, "message", text);
    buffer_format(&line, "}\n");
    return file_write_all(descriptor, line.items, line.count);
}
