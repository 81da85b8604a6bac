#include "bench/stopwatch.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { SIGNALLED_STATUS = 128 };

int64_t stopwatch_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int stopwatch_start(Stopwatch *stopwatch, const Process *process) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream <= STDERR_FILENO; stream++) {
        if (process->streams[stream] != stream)
            posix_spawn_file_actions_adddup2(&actions, process->streams[stream], stream);
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    if (process->leads_group) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    stopwatch->start_ns = stopwatch_now_ns();
    int failure = posix_spawn(&stopwatch->pid, process->arguments[0], &actions, &attributes,
                              (char *const *)process->arguments, (char *const *)process->environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

int64_t stopwatch_stop(const Stopwatch *stopwatch, int *status) {
    int wait_status = 0;
    pid_t ended = TEMP_FAILURE_RETRY(waitpid(stopwatch->pid, &wait_status, 0));
    int64_t elapsed_ns = stopwatch_now_ns() - stopwatch->start_ns;
    *status = ended < 0 ? -1 : stopwatch_shell_status(wait_status);
    return elapsed_ns;
}

int stopwatch_shell_status(int wait_status) {
    return WIFSIGNALED(wait_status) ? SIGNALLED_STATUS + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}
