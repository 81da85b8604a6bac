/* `roe batch`: keeps some jobs running at once through libroe, and prints each one's report as it ends. */
#include "base/descriptor_limit.h"
#include "base/file.h"
#include "base/help.h"
#include "base/java_options.h"
#include "launcher/batch_job.h"
#include "launcher/batch_lines.h"
#include "launcher/batch_progress.h"
#include "launcher/command.h"
#include "launcher/library.h"
#include "launcher/run_report.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum { MAXIMUM_WIDTH = 4096, CANCEL_DEADLINE_SECONDS = 5 };
/* What is polled: these, and then each running job. */
enum { WATCHED_SIGNALS, WATCHED_INPUT, WATCHED_JOBS };

typedef struct {
    RoeJob *job;
    BatchPlace place;
} Slot;

typedef struct {
    const char *name; /* of the input, for messages */
    size_t width;
    BatchContext context;
    BatchLines lines;
    BatchProgress progress;
    Slot *slots; /* the running jobs */
    size_t running_count;
    struct pollfd *watched;
    bool has_error; /* some line could not be run */
    Error *error;
} Batch;

static volatile sig_atomic_t stop_signal;
static int stop_event;

static void give_up(int unused) {
    (void)unused;
    _exit(128 + stop_signal); /* the connections close, which kills the apps */
}

/* The alarm is for a batch that is stuck writing to a reader that has stopped. */
static void note_stop_signal(int number) {
    if (stop_signal) return;
    stop_signal = number;
    eventfd_write(stop_event, 1);
    alarm(CANCEL_DEADLINE_SECONDS);
}

/* A signal that the caller ignores, as under nohup, stays ignored. */
static void catch_stop_signals(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    stop_event = eventfd(0, EFD_CLOEXEC);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up}, NULL);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction inherited, ours = {.sa_handler = note_stop_signal, .sa_flags = SA_RESTART};
        sigaction(numbers[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) sigaction(numbers[i], &ours, NULL);
    }
}

/* Takes the slot's id. */
static bool print_report(Batch *batch, const Slot *slot, const RunResult *result, const char *message) {
    batch->progress.done_count++;
    batch->progress.ok_count += result->verdict == VERDICT_OK;
    if (result->verdict == VERDICT_ERROR) {
        batch->has_error = true;
        batch_progress_hide(&batch->progress, STDERR_FILENO);
        report("%s, line %lu: %s", batch->name, slot->place.line_number, message);
    }
    batch_progress_hide(&batch->progress, STDOUT_FILENO);
    bool is_written = run_report_write(&slot->place, result, message, STDOUT_FILENO) ||
                      error_set_errno(batch->error, "cannot write the reports");
    json_decref(slot->place.id);
    return is_written;
}

static bool start_jobs(Batch *batch) {
    while (batch->running_count < batch->width && !stop_signal) {
        Bytes line;
        LineResult taken = batch_lines_take(&batch->lines, &line);
        if (taken == LINE_NONE_YET) break;
        Error fault;
        Slot slot = {.place.line_number = batch->lines.number};
        if (taken == LINE_TOO_LONG) {
            error_set(&fault, "the line is longer than %zu MiB", BATCH_MAXIMUM_LINE_BYTES / MIB);
        } else {
            slot.job = batch_job_launch(&batch->context, line, &slot.place.id, &fault);
        }
        if (slot.job) {
            batch->slots[batch->running_count++] = slot;
        } else if (!print_report(batch, &slot, &(RunResult){.exit_code = EXIT_ROE_FAILED}, fault.message)) {
            return false;
        }
    }
    return true;
}

/* The last job takes its place. */
static bool finish_job(Batch *batch, size_t index) {
    Slot slot = batch->slots[index];
    batch->slots[index] = batch->slots[--batch->running_count];
    roe_wait(slot.job, ROE_FOREVER);
    const Reply *reply = library_reply(slot.job);
    bool is_printed = print_report(batch, &slot, &reply->result, reply->message);
    roe_release(slot.job);
    return is_printed;
}

static bool await_events(Batch *batch) {
    struct pollfd *watched = batch->watched;
    bool wants_input = batch->running_count < batch->width && !batch->lines.has_ended;
    watched[WATCHED_SIGNALS] = (struct pollfd){.fd = stop_event, .events = POLLIN};
    watched[WATCHED_INPUT] = (struct pollfd){.fd = wants_input ? batch->lines.descriptor : -1, .events = POLLIN};
    for (size_t i = 0; i < batch->running_count; i++) {
        watched[WATCHED_JOBS + i] = (struct pollfd){.fd = roe_descriptor(batch->slots[i].job), .events = POLLIN};
    }
    int timeout_ms = batch_progress_update(&batch->progress, batch->running_count, batch->lines.taken_bytes);
    if (poll(watched, WATCHED_JOBS + batch->running_count, timeout_ms) <= 0) return true;
    for (size_t i = batch->running_count; i-- > 0;) {
        if (watched[WATCHED_JOBS + i].revents && !finish_job(batch, i)) return false;
    }
    return !watched[WATCHED_INPUT].revents || batch_lines_read(&batch->lines) ||
           error_set_errno(batch->error, "cannot read %s", batch->name);
}

static bool cancel_jobs(Batch *batch) {
    bool is_printed = true;
    for (size_t i = 0; i < batch->running_count; i++) roe_cancel(batch->slots[i].job);
    while (batch->running_count) is_printed &= finish_job(batch, batch->running_count - 1);
    return is_printed;
}

static bool run_jobs(Batch *batch) {
    bool is_sound = true;
    batch_progress_start(&batch->progress, batch->lines.descriptor);
    while (is_sound && !stop_signal && (is_sound = start_jobs(batch))) {
        if (batch->lines.has_ended && !batch->running_count) break;
        is_sound = await_events(batch);
    }
    is_sound &= cancel_jobs(batch);
    batch_progress_finish(&batch->progress);
    return is_sound;
}

static bool parse_width(const char *text, size_t *width, Error *error) {
    char *end;
    *width = strtoul(text, &end, 10);
    return (*width >= 1 && *width <= MAXIMUM_WIDTH && !*end) ||
           error_set(error, "-j takes a number from 1 to %d, not \"%s\"", MAXIMUM_WIDTH, text);
}

static bool parse_arguments(Texts words, size_t *width, const char **path, Error *error) {
    cpu_set_t processors;
    *width = sched_getaffinity(0, sizeof processors, &processors) == 0 ? (size_t)CPU_COUNT(&processors) : 1;
    for (ArgumentCursor cursor = {.words = words}; cursor.next < words.count;) {
        const char *word = words.items[cursor.next++], *attached = text_after(word, "-j");
        if (attached || option_is(word, "--jobs")) {
            const char *value = attached && *attached ? attached : argument_cursor_value(&cursor, word, error);
            if (!value || !parse_width(value, width, error)) return false;
        } else if (word[0] == '-' && word[1]) {
            return error_set(error, "unknown option %s", word);
        } else if (*path) {
            return help_refuse_usage("batch", error);
        } else {
            *path = word;
        }
    }
    return true;
}

static bool open_and_run(Batch *batch, Invocation *invocation, const char *path) {
    bool has_file = path && !text_equals(path, "-");
    AUTO_CLOSE int file = has_file ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (has_file && file < 0) return error_set_errno(batch->error, "%s", path);
    batch->name = has_file ? path : "standard input";
    batch->lines.descriptor = has_file ? file : STDIN_FILENO;
    batch->slots = ARENA_ARRAY(&invocation->arena, Slot, batch->width);
    batch->watched = ARENA_ARRAY(&invocation->arena, struct pollfd, WATCHED_JOBS + batch->width);
    AUTO_CLOSE int directory = open(".", O_PATH | O_CLOEXEC);
    batch->context = (BatchContext){.client = invocation->client,
                                    .environment = invocation->environment,
                                    .directory = directory,
                                    .input = batch->lines.descriptor,
                                    .paths = {.own_folder = invocation->client->caller.socket.text}};
    /* Each running job takes a descriptor. The client has noted the limit that the apps are to have. */
    descriptor_limit_raise();
    catch_stop_signals();
    return run_jobs(batch);
}

int batch_command(Invocation *invocation) {
    Batch batch = {.error = &invocation->error};
    const char *path = NULL;
    bool is_sound = parse_arguments(invocation->arguments, &batch.width, &path, batch.error) &&
                    open_and_run(&batch, invocation, path);
    buffer_free(&batch.lines.pending);
    batch_paths_free(&batch.context.paths);
    if (stop_signal) {
        /* A shell ends its own loop only for a command that the signal killed. */
        signal(stop_signal, SIG_DFL);
        raise(stop_signal);
    }
    return !is_sound ? FAILED : batch.has_error ? EXIT_ROE_FAILED : EXIT_SUCCESS;
}
