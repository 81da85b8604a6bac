/* `roe run`, when quick_main.c could not do it alone. */
#include "base/file.h"
#include "base/help.h"
#include "base/launch_inputs.h"
#include "launcher/command.h"
#include "launcher/job_control.h"
#include "launcher/library.h"
#include "launcher/quick_report.h"
#include "launcher/result_file.h"
#include "launcher/run_options.h"
#include "launcher/run_report.h"
#include "launcher/trace_link.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

/* The report is the launcher's to write, so the supervisor does not hear of it. */
static Texts arguments_to_send(const RunOptions *options, Arena *arena) {
    Texts arguments = {0};
    VECTOR_FOR_EACH (word, &options->expanded_arguments) {
        bool is_ours = false;
        VECTOR_FOR_EACH (report_word, &options->report_words) is_ours |= *word == *report_word;
        if (!is_ours) VECTOR_PUSH_IN(arena, &arguments, *word);
    }
    return arguments;
}

static bool attend(Invocation *invocation, RunRequest *request, Reply *reply) {
    Terminal terminal;
    errno = -terminal_open(&terminal, request->descriptors);
    if (errno) return error_set_errno(&invocation->error, "cannot make the app's terminal from /dev/tty and /dev/ptmx");
    AUTO_CLOSE int connection = library_submit(invocation->client, request, &invocation->error);
    return connection >= 0 && (job_control_attend(connection, &terminal, reply) == 0 ||
                               error_set(&invocation->error, "the zygote ended while the app was running"));
}

static int run_app(Invocation *invocation, const RunOptions *options, Reply *reply) {
    AUTO_CLOSE int directory = open(".", O_PATH | O_CLOEXEC);
    RunRequest request = {.arguments = arguments_to_send(options, &invocation->arena),
                          .wants_result = options->report_path,
                          .environment = invocation->environment,
                          .descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, directory}};
    TraceLink trace;
    if (!trace_link_open(&trace, invocation->private_folder, &request, true)) {
        error_set(&invocation->error, "%s", trace.answer.failure);
        return FAILED;
    }
    if (!attend(invocation, &request, reply)) {
        trace_link_finish_unanswered(&trace, VERDICT_ERROR, EXIT_ROE_FAILED);
        return FAILED;
    }
    trace_link_mark(&trace, PHASE_END);
    trace_link_finish(&trace, reply);
    if (reply->message_bytes) report("%s", reply->message);
    return (int)reply->status;
}

static bool write_report(ResultFile *file, const RunResult *result, const char *message, Error *error) {
    bool is_written = result_file_reclaim(file) && run_report_write(NULL, result, message, file->descriptor);
    return result_file_close(file, is_written, error);
}

int run_command(Invocation *invocation) {
    RunOptions options;
    Reply reply;
    Error *error = &invocation->error;
    bool is_valid =
        run_options_parse(invocation->arguments, false, &invocation->environment, &invocation->arena, &options, error);
    if (options.wants_help) return help_print("roe-run", stdout);
    if (!launch_inputs_spare(&options.java, "report", options.report_path, error)) return FAILED;
    /* The trace's writer does not hear of @argfiles. */
    is_valid = is_valid && launch_inputs_spare(&options.java, "trace", options.trace.path, error);
    if (!options.report_path) return is_valid ? run_app(invocation, &options, &reply) : FAILED;

    /* Even a wrong command line replaces the report, so that an earlier run's is not taken for this one's. */
    ResultFile file;
    if (!result_file_open(&file, "report", options.report_path, &options.writable, &invocation->arena, error))
        return FAILED;
    if (file.resolved_path && file_is_at(options.trace.path, &file.status))
        is_valid = error_set(error, NAMED_TWICE_FORMAT, "trace", options.trace.path);
    int status = is_valid ? run_app(invocation, &options, &reply) : FAILED;
    if (status == FAILED) reply.result = (RunResult){.verdict = VERDICT_ERROR, .exit_code = EXIT_ROE_FAILED};
    return write_report(&file, &reply.result, status == FAILED ? error->message : reply.message, error) ? status
                                                                                                        : FAILED;
}

int finish_report_command(Invocation *invocation) {
    static QuickReport quick;
    static Reply reply;
    const Texts *words = &invocation->arguments;
    AUTO_CLOSE int source = words->count == 2 ? (int)strtol(words->items[1], NULL, 10) : -1;
    if (recv(source, &quick, sizeof quick, MSG_TRUNC) != sizeof quick ||
        recv(source, &reply, sizeof reply, MSG_TRUNC) != sizeof reply) {
        error_set(&invocation->error, "cannot write the report: roe was replaced while the app was running");
        return FAILED;
    }
    ResultFile file = {"report", words->items[0], quick.descriptor, quick.path.text, quick.status};
    return write_report(&file, &reply.result, reply.message, &invocation->error) ? (int)reply.status : FAILED;
}
