#include "zygote/system/logged_launch.h"

#include "base/file.h"
#include "launcher/connection.h"
#include "zygote/system/handover.h"
#include "zygote/system/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAXIMUM_ATTEMPTS = 8, LONGEST_LINE_BYTES = 4000, READ_BYTES = 16 * KIB, MOST_LAST_READS = 64 };

typedef struct {
    char text[96];
} Label;

static Label label_of(const LoggedLaunch *launch) {
    Label label;
    snprintf(label.text, sizeof label.text, launch->pid ? "%.64s[%d]" : "%.64s", launch->name, launch->pid);
    return label;
}

static void end_line(LoggedLaunch *launch) {
    Label label = label_of(launch);
    log_line(label.text, buffer_bytes(&launch->line));
    launch->line.count = 0;
}

/* Returns whether there was any. */
static bool copy_output(LoggedLaunch *launch) {
    uint8_t bytes[READ_BYTES];
    ssize_t got = read(launch->output.descriptor, bytes, sizeof bytes);
    for (ssize_t i = 0; i < got; i++) {
        if (bytes[i] == '\n' || launch->line.count == LONGEST_LINE_BYTES) end_line(launch);
        if (bytes[i] != '\n') buffer_append_u8(&launch->line, bytes[i]);
    }
    if (got == 0) event_loop_close(launch->loop, &launch->output);
    return got > 0;
}

static void close_attempt(LoggedLaunch *launch) {
    for (int i = 0; i < MOST_LAST_READS && launch->output.is_active && copy_output(launch); i++) continue;
    if (launch->line.count) end_line(launch);
    buffer_free(&launch->line);
    event_loop_close(launch->loop, &launch->output);
    event_loop_close(launch->loop, &launch->connection);
}

static void finish(LoggedLaunch *launch, uint32_t status, const char *message) {
    close_attempt(launch);
    Label label = label_of(launch);
    if (*message) {
        log_report("%s: %s", label.text, message);
    } else {
        log_report("%s ended with status %u", label.text, status);
    }
    launch->on_end(launch->context);
}

static void on_answer(void *context) {
    LoggedLaunch *launch = context;
    int connection = launch->connection.descriptor;
    uint32_t words[2] = {0};
    if (recv(connection, words, sizeof *words, MSG_PEEK) < 0 && errno == EAGAIN) return;
    bool has_answer = recv(connection, words, sizeof *words, MSG_PEEK) == sizeof *words;
    if (words[0] == WIRE_STATUS_ACCEPTED) {
        launch->is_accepted = recv(connection, words, sizeof *words, 0) > 0;
    } else if (words[0] == WIRE_STATUS_STARTED) {
        recv(connection, words, sizeof words, 0);
        bool is_first = !launch->pid;
        launch->pid = (pid_t)words[1];
        /* Only now, so that every line has the pid. */
        event_loop_pause(launch->loop, &launch->output, false);
        if (is_first && launch->on_start) launch->on_start(launch->context);
    } else if (!launch->is_accepted && (!has_answer || words[0] == WIRE_STATUS_RETRY)) {
        close_attempt(launch);
        logged_launch_start(launch);
    } else {
        Reply reply;
        connection_receive_accepted(connection, &reply);
        finish(launch, reply.status, reply.message);
    }
}

static void on_output(void *context) {
    LoggedLaunch *launch = context;
    if (launch->pid) {
        copy_output(launch);
    } else {
        on_answer(launch); /* the pipe's end is reported even while it is paused */
    }
}

/* Leaves errno set on failure. */
static bool submit(LoggedLaunch *launch) {
    int ends[2], pipe_ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) != 0) return false;
    AUTO_CLOSE int far_end = ends[1];
    event_loop_watch(launch->loop, &launch->connection, ends[0]);
    if (pipe2(pipe_ends, O_CLOEXEC) != 0) return false;
    AUTO_CLOSE int output = pipe_ends[1];
    fcntl(pipe_ends[0], F_SETFL, O_NONBLOCK);
    event_loop_watch(launch->loop, &launch->output, pipe_ends[0]);
    event_loop_pause(launch->loop, &launch->output, true);

    AUTO_CLOSE int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    AUTO_CLOSE int directory = open("/", O_PATH | O_CLOEXEC);
    Caller caller = {.umask = S_IRWXG | S_IRWXO};
    RunRequest request = {.caller = &caller,
                          .arguments = launch->arguments,
                          .environment = texts_over(environ),
                          .descriptors = {input, output, output, directory},
                          .wants_receipt = true,
                          .wants_pid = true};
    caller_describe(&caller, &request.environment, "");
    errno = -connection_send_run(ends[0], &request);
    return !errno && handover_send(HANDOVER_CHANNEL, &(Handover){.kind = HANDOVER_CONNECTION,
                                                                 .identity = launch->identity,
                                                                 .text = launch->installed_app,
                                                                 .descriptors = {far_end},
                                                                 .descriptor_count = 1});
}

void logged_launch_start(LoggedLaunch *launch) {
    Error error;
    launch->connection = (DescriptorWatch){.on_readable = on_answer, .context = launch};
    launch->output = (DescriptorWatch){.on_readable = on_output, .context = launch};
    if (++launch->attempt_count > MAXIMUM_ATTEMPTS) {
        finish(launch, EXIT_ROE_FAILED, "the zygote does not take the request");
    } else if (!submit(launch)) {
        error_set_errno(&error, "cannot send the request");
        finish(launch, EXIT_ROE_FAILED, error.message);
    }
}

void logged_launch_signal(const LoggedLaunch *launch, int signal) {
    if (launch->connection.is_active) connection_send_signal(launch->connection.descriptor, signal);
}
