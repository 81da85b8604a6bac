/* roe-trace: opens and writes what --trace and --timing ask for, on behalf of one launch. trace_link.h has its
 * conversation with the launcher. */
#include "base/descriptor_passing.h"
#include "base/file.h"
#include "base/launch_inputs.h"
#include "base/trace_log.h"
#include "launcher/result_file.h"
#include "launcher/trace/chrome_trace.h"
#include "launcher/trace/waterfall.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    int launcher;
    int descriptors[REQUEST_DESCRIPTOR_COUNT];
    Arena arena;
    RunOptions options;
    ResultFile file;
} Writer;

/* Appends the descriptors that come with the bytes. */
static bool receive(int socket, void *bytes, size_t size_bytes, int *descriptors, int capacity) {
    int count = 0;
    for (struct iovec rest = {bytes, size_bytes}; rest.iov_len;) {
        ssize_t got = receive_with_descriptors(socket, &rest, 1, descriptors, &count, capacity);
        if (got <= 0) return false;
        rest = (struct iovec){(uint8_t *)rest.iov_base + got, rest.iov_len - (size_t)got};
    }
    return true;
}

static bool receive_words(Writer *writer, Texts *words) {
    uint32_t size_bytes = 0;
    if (!receive(writer->launcher, &size_bytes, sizeof size_bytes, writer->descriptors, REQUEST_DESCRIPTOR_COUNT)) {
        return false;
    }
    char *text = ARENA_ARRAY(&writer->arena, char, (size_t)size_bytes + 1), *end = text + size_bytes;
    if (!receive(writer->launcher, text, size_bytes, NULL, 0)) return false;
    for (; text < end; text += strlen(text) + 1) VECTOR_PUSH_IN(&writer->arena, words, text);
    return true;
}

/* `failure` is NULL if there was none. */
static int answer(const Writer *writer, bool is_tracing, const Error *failure) {
    TraceAnswer answer = {.is_tracing = is_tracing};
    if (failure) snprintf(answer.failure, sizeof answer.failure, "%s", failure->message);
    return file_write_all(writer->launcher, &answer, sizeof answer) && !failure ? EXIT_SUCCESS : EXIT_ROE_FAILED;
}

/* Even a wrong command line replaces the trace, so that an earlier run's is not taken for this one's. */
static bool open_file(Writer *writer, Texts words, Error *error) {
    if (fchdir(writer->descriptors[DESCRIPTOR_DIRECTORY]) != 0) {
        return error_set_errno(error, "cannot enter the working directory");
    }
    bool is_valid = run_options_parse(words, true, NULL, &writer->arena, &writer->options, error);
    (void)is_valid;
    const char *path = writer->options.trace.path;
    if (!launch_inputs_spare(&writer->options.java, "trace", path, error)) return false;
    return !path || result_file_open(&writer->file, "trace", path, &writer->options.writable, &writer->arena, error);
}

/* The launcher's other descriptors were inherited for a path such as /dev/fd/63. Whoever reads one awaits its end. */
static void close_unneeded(const Writer *writer) {
    int kept[] = {writer->launcher, writer->file.descriptor, writer->descriptors[DESCRIPTOR_ERROR]};
    int last = MAX(MAX(kept[0], kept[1]), kept[2]);
    for (int descriptor = 0; descriptor < last; descriptor++) {
        if (descriptor != kept[0] && descriptor != kept[1] && descriptor != kept[2]) close(descriptor);
    }
    close_range((unsigned)last + 1, ~0U, 0);
}

static bool write_all(Writer *writer, const LaunchHistory *history, Error *error) {
    if (writer->options.trace.prints_timing) {
        SCOPED_BUFFER(text);
        waterfall_format(history, &text);
        bool is_printed = file_write_all(writer->descriptors[DESCRIPTOR_ERROR], text.items, text.count);
        (void)is_printed; /* as with roe's other messages */
    }
    close(writer->descriptors[DESCRIPTOR_ERROR]);
    ResultFile *file = &writer->file;
    if (!file->path) return true;
    bool is_written = result_file_reclaim(file) &&
                      chrome_trace_write(history, run_options_app_name(&writer->options), file->descriptor);
    return result_file_close(file, is_written, error);
}

static int serve(Writer *writer) {
    Texts words = {0};
    Error error;
    if (!receive_words(writer, &words)) return EXIT_ROE_FAILED;
    if (!open_file(writer, words, &error)) return answer(writer, false, &error);
    if (!trace_options_are_on(&writer->options.trace)) return answer(writer, false, NULL);
    close_unneeded(writer);
    answer(writer, true, NULL);

    TraceNote note = {.timeline.marks[PHASE_CLIENT] = phase_mark_now()}, next; /* in case the launcher is killed */
    int log = -1;
    while (note.kind == TRACE_NOTE_RUNNING && receive(writer->launcher, &next, sizeof next, &log, 1)) note = next;
    if (note.kind == TRACE_NOTE_NOT_RUN) return EXIT_SUCCESS;
    LaunchHistory history = launch_history_read(&note, log, &writer->arena);
    return answer(writer, true, write_all(writer, &history, &error) ? NULL : &error);
}

int main(int count, char **arguments) {
    static Writer writer = {.file = {.descriptor = -1}};
    if (count != 2) {
        report("roe-trace is for --trace and --timing to start");
        return EXIT_ROE_FAILED;
    }
    if (fork() != 0) return EXIT_SUCCESS;
    setpgid(0, 0); /* `timeout -s KILL` and its kind kill the launcher's whole group */
    writer.launcher = (int)strtol(arguments[1], NULL, 10);
    return serve(&writer);
}
