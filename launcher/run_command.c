/* `roe run`, when quick_main.c could not do it alone. */
#include "base/file.h"
#include "launcher/command.h"
#include "launcher/job_control.h"
#include "launcher/library.h"
#include "launcher/run_options.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

int run_command(Invocation *invocation) {
    RunOptions options;
    if (!run_options_parse(invocation->arguments, false, &invocation->environment, &invocation->arena, &options,
                           &invocation->error)) {
        return FAILED;
    }
    AUTO_CLOSE int directory = open(".", O_PATH | O_CLOEXEC);
    RunRequest request = {.arguments = options.expanded_arguments,
                          .environment = invocation->environment,
                          .descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, directory}};
    Terminal terminal;
    errno = -terminal_open(&terminal, request.descriptors);
    if (errno) {
        error_set_errno(&invocation->error, "cannot make the app's terminal from /dev/tty and /dev/ptmx");
        return FAILED;
    }
    AUTO_CLOSE int connection = library_submit(invocation->client, &request, &invocation->error);
    if (connection < 0) return FAILED;
    Reply reply;
    if (job_control_attend(connection, &terminal, &reply) != 0) {
        error_set(&invocation->error, "the zygote ended while the app was running");
        return FAILED;
    }
    if (reply.message_bytes) report("%s", reply.message);
    return (int)reply.status;
}
