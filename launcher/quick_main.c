/* The program `roe`. It does one thing itself: `roe run` when the zygote is there. It has no libc, whose start-up
 * would cost half as much as the whole launch. For anything else it becomes roe-command, which has. */
#include "base/help.h"
#include "launcher/job_control.h"
#include "launcher/quick_report.h"
#include "launcher/trace_link.h"
#include "launcher/x86_64/system_call.h"

#include <fcntl.h>
#include <unistd.h>

#define COMMAND_PROGRAM "/roe-command"

NO_RETURN void quick_main(char **arguments, char **environment);

static void say(const char *message) {
    if (!*message) return;
    ShortText line;
    short_text_set(&line, "roe: ");
    short_text_add(&line, message);
    short_text_add(&line, "\n");
    SYSTEM_CALL(write, STDERR_FILENO, line.text, line.length);
}

static NO_RETURN void finish(const char *message, int status) {
    say(message);
    for (;;) SYSTEM_CALL(exit_group, status);
}

/* The first opens fill any closed standard descriptor with one that can be neither read nor written. */
static int open_directory(void) {
    for (;;) {
        long directory = SYSTEM_CALL(open, ".", O_PATH);
        if (directory < 0) finish("cannot enter the working directory", EXIT_ROE_FAILED);
        if (directory > STDERR_FILENO) return (int)directory;
    }
}

static void find_private_folder(ShortText *folder) {
    long length = SYSTEM_CALL(readlink, "/proc/self/exe", folder->text, sizeof folder->text - 1);
    if (length <= 0) finish("cannot find the running program through /proc/self/exe", EXIT_ROE_FAILED);
    folder->length = (size_t)length;
    folder->is_cut = false;
    short_text_drop_name(folder);
    short_text_drop_name(folder);
    short_text_add(folder, "/lib/roe");
}

static bool has_word_that_starts(char **words, const char *start) {
    while (*words && !text_after(*words, start)) words++;
    return *words != NULL;
}

/* Only roe-command can tell whose word it is, unless the app's name comes first. */
static bool may_want_help(char **words) {
    if (**words != '-') return false;
    while (*words && !help_is_option(*words)) words++;
    return *words != NULL;
}

static bool is_plain_run(char **arguments) {
    const char *rest = arguments[0] && arguments[1] ? text_after(arguments[1], "run") : NULL;
    return rest && !*rest && arguments[2] && !may_want_help(arguments + 2) && !has_word_that_starts(arguments, "@");
}

/* Returns false if the app has not been run. */
static bool try_run(RunRequest request, const char *private_folder, Reply *reply) {
    Caller caller;
    caller_describe(&caller, &request.environment, private_folder);
    caller_read_umask(&caller);
    request.caller = &caller;
    TraceLink trace;
    /* The writer opens its file, and a FIFO should be opened once. */
    if (trace_link_may_be_wanted(&request.arguments) && SYSTEM_CALL(access, caller.socket.text, F_OK) != 0)
        return false;
    if (!trace_link_open(&trace, private_folder, &request, true)) finish(trace.answer.failure, EXIT_ROE_FAILED);
    int connection = connection_open(caller.socket.text);
    Terminal terminal;
    if (connection >= 0 && terminal_open(&terminal, request.descriptors) == 0 &&
        connection_send_run(connection, &request) == 0 && job_control_attend(connection, &terminal, reply) == 0) {
        trace_link_mark(&trace, PHASE_END);
        trace_link_finish(&trace, reply);
        return true;
    }
    trace_link_dismiss(&trace);
    return false;
}

static NO_RETURN void miss_command(ShortText *program) {
    short_text_add(program, " cannot be run: roe is not completely built or installed");
    finish(program->text, EXIT_ROE_FAILED);
}

/* Returns only if the app has not been run. Inlined, its buffers would cost every launch more pages of stack. */
__attribute__((noinline)) static void try_reported_run(RunRequest request, char **words, ShortText *private_folder) {
    const char *path;
    size_t own_count = quick_report_take_option(words, &path);
    request.arguments = texts_over(words + own_count);
    request.wants_result = true;
    QuickReport report;
    if (!own_count || !request.arguments.count || trace_link_may_be_wanted(&request.arguments) ||
        !quick_report_open(&report, path)) {
        return;
    }
    Reply reply;
    if (!try_run(request, private_folder->text, &reply)) {
        SYSTEM_CALL(close, report.descriptor);
        return;
    }
    say(reply.message);
    if (quick_report_write(&report, &reply)) finish("", (int)reply.status);
    short_text_add(private_folder, COMMAND_PROGRAM);
    quick_report_hand_over(&report, &reply, path, private_folder->text);
    miss_command(private_folder);
}

void quick_main(char **arguments, char **environment) {
    int directory = open_directory();
    ShortText path;
    find_private_folder(&path);
    if (is_plain_run(arguments)) {
        RunRequest request = {.arguments = texts_over(arguments + 2),
                              .environment = texts_over(environment),
                              .descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, directory}};
        Reply reply;
        if (has_word_that_starts(arguments, "--report")) {
            try_reported_run(request, arguments + 2, &path);
        } else if (try_run(request, path.text, &reply)) {
            finish(reply.message, (int)reply.status);
        }
    }
    SYSTEM_CALL(close, directory);
    short_text_add(&path, COMMAND_PROGRAM);
    SYSTEM_CALL(execve, path.text, arguments, environment);
    miss_command(&path);
}
