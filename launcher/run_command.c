/* `roe run`, when quick_main.c could not do it alone. */
#include "base/file.h"
#include "launcher/command.h"
#include "launcher/library.h"
#include "launcher/run_options.h"

#include <fcntl.h>
#include <unistd.h>

int run_command(Invocation *invocation) {
    RunOptions options;
    if (!run_options_parse(invocation->arguments, false, &invocation->environment, &invocation->arena, &options,
                           &invocation->error)) {
        return FAILED;
    }
    AUTO_CLOSE int directory = open(".", O_PATH | O_CLOEXEC);
    RoeLaunch launch = {.private_folder = invocation->private_folder,
                        .arguments = options.expanded_arguments,
                        .environment = invocation->environment,
                        .descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, directory},
                        .forward_signals = true};
    Reply reply;
    if (!roe_run(&launch, &reply, &invocation->error)) return FAILED;
    if (reply.message_bytes) report("%s", reply.message);
    return (int)reply.status;
}
