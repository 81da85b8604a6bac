/* roe-template: boots a VM, and forks it whenever the supervisor asks. It never sees a request, so nothing of one
 * caller can reach another's app. It has one thread. */
#include "libcore/launch.h"
#include "zygote/channel.h"
#include "zygote/sandbox/sandbox.h"
#include "zygote/template/app.h"
#include "zygote/template/arguments.h"
#include "zygote/template/forking.h"
#include "zygote/template/title.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static bool boot(char **arguments, Heritage *heritage, Error *error) {
    static Arena arena;
    ZygoteSetup *setup = &heritage->setup;
    *setup = (ZygoteSetup){.jdk = arguments[TEMPLATE_JDK],
                           .private_folder = paths_private_folder(&arena, error),
                           .folders = {.cache = arguments[TEMPLATE_CACHE_FOLDER],
                                       .runtime = arguments[TEMPLATE_RUNTIME_FOLDER],
                                       .data = arguments[TEMPLATE_DATA_FOLDER]},
                           .landlock_abi = (int)strtol(arguments[TEMPLATE_LANDLOCK_ABI], NULL, 10)};
    heritage->is_confined = text_equals(arguments[TEMPLATE_MODE], TEMPLATE_CONFINED);
    heritage->supervisor = getppid();
    if (!setup->private_folder || !forking_prepare(error)) return false;
    BootRequest request = {.java_home = setup->jdk, .cache_folder = setup->folders.cache, .is_template = true};
    if (*arguments[TEMPLATE_STORED_LIST]) request.stored_list = arguments[TEMPLATE_STORED_LIST];
    heritage->self = launch_boot(&request, error);
    if (!heritage->self) return false;
    dup2(STDOUT_FILENO, STDERR_FILENO); /* to /dev/null: the supervisor reads only what the boot said */
    app_record_inheritance(heritage);

    Message ready = {.kind = MESSAGE_READY, .descriptor_count = heritage->is_confined};
    if (heritage->is_confined && !sandbox_confine_template(setup, &ready.descriptors[0], error)) return false;
    if (!channel_send(TEMPLATE_CHANNEL, &ready)) return error_set_errno(error, "cannot reach the supervisor");
    if (heritage->is_confined) close(ready.descriptors[0]);
    return true;
}

int main(int count, char **arguments) {
    static Heritage heritage;
    static SPARSE MessageSpace space;
    if (count != TEMPLATE_ARGUMENT_COUNT) {
        report("roe-template is for roe-zygote to start");
        return EXIT_ROE_FAILED;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    Error error;
    if (!boot(title_take_over(count, arguments), &heritage, &error)) {
        channel_send_failure(TEMPLATE_CHANNEL, &error);
        _exit(EXIT_ROE_FAILED);
    }
    forking_settle_malloc();
    for (Message order; channel_receive(TEMPLATE_CHANNEL, &space, &order) && order.descriptor_count == 1;) {
        int channel = order.descriptors[0];
        pid_t pid = forking_make_sibling();
        if (pid == 0) {
            dup3(channel, TEMPLATE_CHANNEL, O_CLOEXEC);
            close(channel);
            app_main(&heritage, order.payload.size ? (const char *)order.payload.bytes : NULL);
        }
        if (pid < 0) {
            error_set_errno(&error, "the zygote cannot fork");
            channel_send_failure(channel, &error);
        }
        close(channel);
    }
    _exit(EXIT_SUCCESS);
}
