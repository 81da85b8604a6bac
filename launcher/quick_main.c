/* The program `roe`. It does one thing itself: `roe run` when the zygote is there. It has no libc, whose start-up
 * would cost half as much as the whole launch. For anything else it becomes roe-command, which has. */
#include "launcher/job_control.h"
#include "launcher/trace_link.h"
#include "launcher/x86_64/system_call.h"

#include <fcntl.h>
#include <unistd.h>

NO_RETURN void quick_main(char **arguments, char **environment);

static NO_RETURN void finish(const char *message, int status) {
    if (*message) {
        ShortText line;
        short_text_set(&line, "roe: ");
        short_text_add(&line, message);
        short_text_add(&line, "\n");
        SYSTEM_CALL(write, STDERR_FILENO, line.text, line.length);
    }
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

static bool is_plain_run(char **arguments) {
    const char *rest = arguments[0] && arguments[1] ? text_after(arguments[1], "run") : NULL;
    if (!rest || *rest || !arguments[2] || text_after(arguments[2], "--help") || text_after(arguments[2], "-h")) {
        return false;
    }
    for (; *arguments; arguments++) {
        if (**arguments == '@' || text_after(*arguments, "--report")) return false;
    }
    return true;
}

/* Returns only if the app has not been run. */
static void try_run(RunRequest request, const char *private_folder) {
    Caller caller;
    caller_describe(&caller, &request.environment, private_folder);
    caller_read_umask(&caller);
    request.caller = &caller;
    TraceLink trace;
    /* The writer opens its file, and a FIFO should be opened once. */
    if (trace_link_may_be_wanted(&request.arguments) && SYSTEM_CALL(access, caller.socket.text, F_OK) != 0) return;
    if (!trace_link_open(&trace, private_folder, &request, true)) finish(trace.answer.failure, EXIT_ROE_FAILED);
    int connection = connection_open(caller.socket.text);
    Terminal terminal;
    Reply reply;
    if (connection >= 0 && terminal_open(&terminal, request.descriptors) == 0 &&
        connection_send_run(connection, &request) == 0 && job_control_attend(connection, &terminal, &reply) == 0) {
        trace_link_mark(&trace, PHASE_END);
        trace_link_finish(&trace, &reply);
        finish(reply.message, (int)reply.status);
    }
    trace_link_dismiss(&trace);
}

void quick_main(char **arguments, char **environment) {
    int directory = open_directory();
    ShortText path;
    find_private_folder(&path);
    if (is_plain_run(arguments)) {
        try_run((RunRequest){.arguments = texts_over(arguments + 2),
                             .environment = texts_over(environment),
                             .descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, directory}},
                path.text);
    }
    SYSTEM_CALL(close, directory);
    short_text_add(&path, "/roe-command");
    SYSTEM_CALL(execve, path.text, arguments, environment);
    short_text_add(&path, " cannot be run: roe is not completely built or installed");
    finish(path.text, EXIT_ROE_FAILED);
}
