#include "tests/fuzz/support/trace_use.h"

#include "base/file.h"
#include "launcher/trace/chrome_trace.h"
#include "launcher/trace/waterfall.h"

#include <jansson.h>
#include <sys/mman.h>
#include <unistd.h>

enum { START_NS = 1000, END_NS = 1000000 };

static void check_history(const LaunchHistory *history) {
    int64_t reached_ns = 0;
    VECTOR_FOR_EACH (phase, &history->phases) {
        CHECK(phase->start_ns == reached_ns && phase->end_ns >= reached_ns);
        reached_ns = phase->end_ns;
    }
    CHECK(!history->phases.count || reached_ns == history->length_ns);
    VECTOR_FOR_EACH (event, &history->events) {
        CHECK(event->start_ns >= 0 && event->end_ns >= event->start_ns && event->end_ns <= history->length_ns);
        CHECK(event->own_ns >= 0);
    }
}

static void check_json(const LaunchHistory *history) {
    AUTO_CLOSE int file = memfd_create("trace", MFD_CLOEXEC);
    SCOPED_BUFFER(text);
    CHECK(chrome_trace_write(history, "app", file) && lseek(file, 0, SEEK_SET) == 0);
    CHECK(file_read_descriptor(file, &text));
    json_auto_t *parsed = json_loadb(buffer_text(&text), text.count, 0, NULL);
    CHECK(parsed);
}

void trace_use(Bytes written, bool is_cold) {
    TraceHeader header;
    if (written.size < sizeof header) return;
    /* A greater claim only has more zeros read, which would slow the search. */
    memcpy(&header, written.bytes, sizeof header);
    header.claimed_bytes = MIN(header.claimed_bytes, written.size);
    AUTO_CLOSE int log = memfd_create("log", MFD_CLOEXEC);
    CHECK(pwrite(log, written.bytes, written.size, TRACE_APP_OFFSET) == (ssize_t)written.size);
    CHECK(pwrite(log, &header, sizeof header, TRACE_APP_OFFSET) == sizeof header);

    SCOPED_ARENA(arena);
    TraceNote note = {.timeline.marks = {[PHASE_CLIENT] = {START_NS}, [PHASE_END] = {END_NS}},
                      .kind = TRACE_NOTE_ENDED,
                      .is_cold = is_cold};
    LaunchHistory history = launch_history_read(&note, log, &arena);
    check_history(&history);
    check_json(&history);
    SCOPED_BUFFER(text);
    waterfall_format(&history, &text);
}

void trace_append_sample(Buffer *written) {
    static const char name[TRACE_ALIGNMENT] = "a.Name";
    TraceHeader header = {.claimed_bytes = UINT32_MAX};
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        header.timeline.marks[phase] = (PhaseMark){START_NS << phase, phase};
    buffer_append(written, &header, sizeof header);
    for (TraceKind kind = TRACE_THREAD; kind < TRACE_KIND_COUNT; kind++) {
        TraceRecord record = {sizeof name, kind, .thread = 1, .start_ns = START_NS << kind, .end_ns = END_NS >> kind};
        buffer_append(written, &record, sizeof record);
        buffer_append(written, name, sizeof name);
    }
}
