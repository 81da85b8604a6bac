/* roe-template: boots a VM, and forks it whenever the supervisor asks. It never sees a request, so nothing of one
 * caller can reach another's app. It has one thread. */
#include "libcore/launch.h"
#include "zygote/channel.h"
#include "zygote/sandbox/sandbox.h"
#include "zygote/template/app.h"
#include "zygote/template/arguments.h"
#include "zygote/template/title.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* What fork() renews in a child, and we must, since fork() cannot make the child a sibling. With one thread, none of
 * glibc's locks is held. */
static struct {
    pid_t *tid_address;
    struct robust_list_head *robust_list;
    size_t robust_list_bytes;
} libc_thread;

static bool find_libc_thread(Error *error) {
    if (prctl(PR_GET_TID_ADDRESS, &libc_thread.tid_address) != 0 ||
        syscall(SYS_get_robust_list, 0, &libc_thread.robust_list, &libc_thread.robust_list_bytes) != 0) {
        return error_set_errno(error, "the zygote needs a kernel with CONFIG_CHECKPOINT_RESTORE");
    }
    CHECK(*libc_thread.tid_address == getpid());
    return true;
}

/* The new process is the supervisor's child, so the supervisor sees its end, and it outlives the template. */
static pid_t fork_sibling(void) {
    long flags = CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
    pid_t pid = (pid_t)syscall(SYS_clone, flags, NULL, NULL, libc_thread.tid_address, NULL);
    if (pid == 0) syscall(SYS_set_robust_list, libc_thread.robust_list, libc_thread.robust_list_bytes);
    return pid;
}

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
    if (!setup->private_folder || !find_libc_thread(error)) return false;
    BootRequest request = {.java_home = setup->jdk, .cache_folder = setup->folders.cache, .is_template = true};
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

/* malloc puts off merging and sorting what is freed. Each child would do it again, and copy every page involved. */
static void settle_malloc(void) {
    void *volatile large = malloc(64 * KIB); /* no free chunk is just this size, so it goes through them all */
    free(large);
    malloc_trim(0);
}

int main(int count, char **arguments) {
    static Heritage heritage;
    static MessageSpace space;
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
    settle_malloc();
    for (Message order; channel_receive(TEMPLATE_CHANNEL, &space, &order) && order.descriptor_count == 1;) {
        int channel = order.descriptors[0];
        pid_t pid = fork_sibling();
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
