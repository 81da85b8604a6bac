/* Whatever an app leaves in its trace log, the history read from it is sound. */
#include "base/file.h"
#include "base/trace_log.h"
#include "launcher/trace/chrome_trace.h"
#include "tests/unit/support/unit.h"

#include <jansson.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { RECORD_COUNT = 60, SPAN_NS = 1000000 };

static void assert_sound(const LaunchHistory *history) {
    int64_t reached_ns = 0;
    VECTOR_FOR_EACH (phase, &history->phases) {
        ck_assert(phase->start_ns == reached_ns && phase->end_ns >= reached_ns && phase->fault_count >= -1);
        reached_ns = phase->end_ns;
    }
    ck_assert_int_eq(reached_ns, history->length_ns);
    VECTOR_FOR_EACH (event, &history->events) {
        ck_assert(event->start_ns >= 0 && event->own_ns >= 0 && event->end_ns <= history->length_ns);
        for (const HistoryEvent *earlier = history->events.items; earlier < event; earlier++) {
            ck_assert(earlier->thread != event->thread || earlier->end_ns <= event->start_ns ||
                      earlier->end_ns >= event->end_ns);
        }
    }
}

static void assert_writes_json(const LaunchHistory *history) {
    AUTO_CLOSE int file = memfd_create("trace", 0);
    ck_assert(chrome_trace_write(history, "\"\xff", file) && lseek(file, 0, SEEK_SET) == 0);
    json_auto_t *trace = json_loadfd(file, 0, NULL);
    ck_assert_uint_gt(json_array_size(json_object_get(trace, "traceEvents")), history->events.count);
}

START_TEST(a_damaged_log_gives_a_sound_history) {
    unsigned seed = (unsigned)_i;
    Error error;
    AUTO_CLOSE int log = trace_log_new(&error);
    ck_assert(trace_log_attach(log, &error));
    int64_t start_ns = trace_now_ns() - SPAN_NS;
    TraceNote note = {.timeline.marks = {[PHASE_CLIENT] = {start_ns}, [PHASE_END] = {start_ns + SPAN_NS}}};
    for (int i = 0; i < RECORD_COUNT; i++) {
        TraceRecord record = {.kind = TRACE_CLASS_LOAD + i % 4,
                              .start_ns = start_ns + rand_r(&seed) % SPAN_NS,
                              .end_ns = start_ns + rand_r(&seed) % (2 * SPAN_NS)};
        ck_assert_ptr_nonnull(trace_add(&record, "a.\"B\\"));
    }
    size_t used_bytes = sizeof *trace_log + trace_log->claimed_bytes;
    for (int i = 0; i < 4 * _i; i++)
        ((uint8_t *)trace_log)[(size_t)rand_r(&seed) % used_bytes] = (uint8_t)rand_r(&seed);
    trace_log->claimed_bytes %= MIB; /* only to keep the test quick */

    SCOPED_ARENA(arena);
    LaunchHistory history = launch_history_read(&note, log, &arena);
    if (!_i) ck_assert_uint_eq(history.events.count, RECORD_COUNT);
    assert_sound(&history);
    assert_writes_json(&history);
}
END_TEST

START_TEST(a_full_log_counts_what_it_drops) {
    Error error;
    AUTO_CLOSE int log = trace_log_new(&error);
    ck_assert(trace_log_attach(log, &error));
    trace_log->claimed_bytes = TRACE_LOG_BYTES - TRACE_APP_OFFSET - sizeof *trace_log - sizeof(TraceRecord);
    ck_assert_ptr_null(trace_add(&(TraceRecord){.kind = TRACE_COLLECTION}, "name"));
    SCOPED_ARENA(arena);
    ck_assert_uint_eq(launch_history_read(&(TraceNote){0}, log, &arena).dropped_count, 1);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_damaged_log_gives_a_sound_history, 0, 50);
    tcase_add_test(tests, a_full_log_counts_what_it_drops);
}
