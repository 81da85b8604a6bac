#include "bench/runner.h"

#include "base/file.h"
#include "bench/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

enum { KEPT_ERROR_BYTES = 1024, SHORTEST_PROBE_PAUSE_US = 10 * 1000 };

static const char *const *make_command(const Way *way, const char *option, Arena *arena) {
    Texts words = texts_copy(&way->program, arena);
    if (option) VECTOR_PUSH_IN(arena, &words, option);
    VECTOR_FOR_EACH (word, &way->arguments) VECTOR_PUSH_IN(arena, &words, *word);
    VECTOR_PUSH_IN(arena, &words, NULL);
    return words.items;
}

bool runner_open(Runner *runner, Series *series, const BenchOptions *options, Laboratory *laboratory, int64_t origin_ns,
                 Error *error) {
    Arena *arena = laboratory->arena;
    *runner = (Runner){.series = series,
                       .options = options,
                       .arena = arena,
                       .origin_ns = origin_ns,
                       .output_path = laboratory_path(laboratory, "output"),
                       .error_path = laboratory_path(laboratory, "errors"),
                       .trace_path = laboratory_path(laboratory, "trace.json")};
    if (!laboratory_start_zygote(laboratory, series->way, &runner->zygote, error)) return false;
    runner->environment = laboratory_environment(laboratory, &runner->zygote);
    runner->command = make_command(series->way, NULL, arena);
    runner->traced_command = make_command(series->way, arena_format(arena, "--trace=%s", runner->trace_path), arena);
    return true;
}

/* A zygote enforces the limit itself. */
static int64_t time_limit_us(const Runner *runner) {
    return way_is_forked(runner->series->way) ? 0 : (int64_t)runner->options->run.limits.amounts[LIMIT_TIME];
}

static bool run_timed(const Runner *runner, const Process *process, Sample *sample, Error *error) {
    Stopwatch stopwatch;
    errno = stopwatch_start(&stopwatch, process);
    if (errno) return error_set_errno(error, "cannot run %s", process->arguments[0]);
    processes_watch(stopwatch.pid, time_limit_us(runner));
    sample->wall_ms = (double)stopwatch_stop(&stopwatch, &sample->status) / 1e6;
    if (processes_release()) sample->status = EXIT_LIMIT_PASSED;
    return true;
}

static void run_probed(Runner *runner, const Process *process, Sample *sample) {
    ExitProbe probe = {.process = process,
                       .supervisor = way_is_forked(runner->series->way) ? runner->zygote.supervisor : 0,
                       .limit_us = time_limit_us(runner)};
    exit_probe_run(&probe);
    sample->status = probe.status;
    sample->has_figures = !probe.failure;
    sample->figures = probe.figures;
    if (probe.failure) runner->probe_failure = probe.failure;
}

static void fail(const Runner *runner, const Sample *sample, const char *cause, int errors) {
    char text[KEPT_ERROR_BYTES];
    ssize_t length = pread(errors, text, sizeof text, 0);
    runner->series->error_output = arena_copy_text(runner->arena, text, (size_t)MAX(length, 0));
    runner->series->failure =
        sample->kind == RUN_FIRST
            ? arena_format(runner->arena, "in its first run, %s", cause)
            : arena_format(runner->arena, "in %s run %d, %s", run_kind_name(sample->kind), sample->round, cause);
}

static void judge(const Runner *runner, const Sample *sample, int errors) {
    int expected = runner->options->expected_status;
    Timeline timeline;
    Error error;
    if (sample->status != expected) {
        fail(runner, sample, arena_format(runner->arena, "the exit status was %d, not %d", sample->status, expected),
             errors);
    } else if (sample->kind == RUN_TRACED && timeline_read(runner->trace_path, runner->arena, &timeline, &error)) {
        VECTOR_PUSH_IN(runner->arena, &runner->series->timelines, timeline);
    } else if (sample->kind == RUN_TRACED) {
        fail(runner, sample, error.message, errors);
    }
}

static int open_stream(const char *path, int flags, Error *error) {
    int descriptor = open(path, flags | O_NOCTTY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0) error_set_errno(error, "cannot open %s", path);
    return descriptor;
}

/* Output goes to files, so that no reader competes for a processor. */
bool runner_run(Runner *runner, RunKind kind, int round, Error *error) {
    const BenchOptions *options = runner->options;
    AUTO_CLOSE int input = open_stream(options->input_path, O_RDONLY, error);
    AUTO_CLOSE int output =
        open_stream(kind == RUN_FIRST ? runner->output_path : "/dev/null", O_WRONLY | O_CREAT | O_TRUNC, error);
    unlink(runner->error_path); /* ext4 would flush a file that was truncated as the app closes it */
    AUTO_CLOSE int errors = open_stream(runner->error_path, O_RDWR | O_CREAT, error);
    if (input < 0 || output < 0 || errors < 0) return false;
    Process process = {kind == RUN_TRACED ? runner->traced_command : runner->command,
                       runner->environment,
                       {input, output, errors},
                       .leads_group = true};

    /* A probe must find the last app gone, and the pool at rest. */
    processes_pause(kind == RUN_PROBED ? MAX(options->pause_us, SHORTEST_PROBE_PAUSE_US) : options->pause_us);
    if (processes_interruption()) return error_set(error, "interrupted");
    Sample sample = {kind, round, .start_ms = (double)(stopwatch_now_ns() - runner->origin_ns) / 1e6, .wall_ms = NAN};
    if (kind == RUN_PROBED) {
        run_probed(runner, &process, &sample);
    } else if (!run_timed(runner, &process, &sample, error)) {
        return false;
    }
    VECTOR_PUSH_IN(runner->arena, &runner->series->samples, sample);
    judge(runner, &sample, errors);
    return !processes_interruption() || error_set(error, "interrupted");
}
