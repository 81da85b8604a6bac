/* roe-template: boots a VM, and forks it whenever the supervisor asks. It never sees a request, so nothing of one
 * caller can reach another's app. It has one thread. */
#include "libcore/launch.h"
#include "libcore/system/clock.h"
#include "zygote/channel.h"
#include "zygote/limits/oom_score.h"
#include "zygote/sandbox/sandbox.h"
#include "zygote/template/app.h"
#include "zygote/template/common_pages.h"
#include "zygote/template/forking.h"
#include "zygote/template/library_data.h"
#include "zygote/template/title.h"
#include "zygote/template_contract.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    COMMON_PATHS_LIFE_MS = 50,
    FORKS_BEFORE_SETTLING = 16, /* a template that serves only a launch or two would not earn that work back */
};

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
    oom_score_raise();                  /* for the children to inherit */
    library_data_freeze();
    app_record_inheritance(heritage);

    Message ready = {.kind = MESSAGE_READY, .descriptor_count = heritage->is_confined};
    if (heritage->is_confined && !sandbox_confine_template(setup, &ready.descriptors[0], error)) return false;
    if (!channel_send(TEMPLATE_CHANNEL, &ready)) return error_set_errno(error, "cannot reach the supervisor");
    if (heritage->is_confined) close(ready.descriptors[0]);
    return true;
}

/* The sandbox's common paths stay open only briefly, since a file may be replaced, and a descriptor pins its mount. */
static bool await_order(const Heritage *heritage, Message *order) {
    static SPARSE MessageSpace space;
    static int64_t expiry_ms;
    int64_t left_ms = expiry_ms - clock_read_ns(CLOCK_MONOTONIC) / NS_PER_MS;
    bool are_paths_open =
        left_ms > 0 && poll(&(struct pollfd){.fd = TEMPLATE_CHANNEL, .events = POLLIN}, 1, (int)left_ms) == 1;
    if (!are_paths_open) sandbox_close_common_paths();
    if (!channel_receive(TEMPLATE_CHANNEL, &space, order) || order->descriptor_count != 1) return false;
    if (!are_paths_open && heritage->is_confined) {
        sandbox_open_common_paths(&heritage->setup);
        expiry_ms = clock_read_ns(CLOCK_MONOTONIC) / NS_PER_MS + COMMON_PATHS_LIFE_MS;
    }
    return true;
}

int main(int count, char **arguments) {
    static Heritage heritage;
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
    forking_fill_malloc_gaps();
    size_t fork_count = 0;
    for (Message order; await_order(&heritage, &order);) {
        int channel = order.descriptors[0];
        pid_t pid = forking_make_leader();
        if (pid == 0) {
            dup3(channel, TEMPLATE_CHANNEL, O_CLOEXEC);
            close(channel);
            app_main(&heritage, order.payload.size ? (const char *)order.payload.bytes : NULL,
                     order.value != FORK_IS_HURRIED);
        }
        if (pid < 0) {
            error_set_errno(&error, "the zygote cannot fork");
            channel_send_failure(channel, &error);
        }
        close(channel);
        if (++fork_count == FORKS_BEFORE_SETTLING) common_pages_settle(&heritage);
    }
    _exit(EXIT_SUCCESS);
}
