#include "base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>

static void arrange_descriptors(const Program *program, posix_spawn_file_actions_t *actions) {
    int count = program->descriptor_count, spare = count;
    /* Go by way of numbers that are neither sources nor targets, since those two may overlap. */
    for (int i = 0; i < count; i++) spare = MAX(spare, program->descriptors[i] + 1);
    for (int i = 0; i < count; i++) {
        if (program->descriptors[i] < 0) {
            posix_spawn_file_actions_addopen(actions, spare + i, "/dev/null", O_RDWR, 0);
        } else {
            posix_spawn_file_actions_adddup2(actions, program->descriptors[i], spare + i);
        }
    }
    for (int i = 0; i < count; i++) posix_spawn_file_actions_adddup2(actions, spare + i, i);
    posix_spawn_file_actions_addclosefrom_np(actions, count);
}

static pid_t start(const Program *program, short flags, Error *error) {
    static const char *const no_environment[] = {NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    arrange_descriptors(program, &actions);
    posix_spawn_file_actions_addchdir_np(&actions, "/");

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, (short)(flags | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));

    pid_t pid = -1;
    int failure = posix_spawn(&pid, program->arguments[0], &actions, &attributes, (char *const *)program->arguments,
                              (char *const *)(program->environment ? program->environment : no_environment));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (!failure) return pid;
    errno = failure;
    error_set_errno(error, "cannot start %s", program->arguments[0]);
    return -1;
}

pid_t program_start(const Program *program, Error *error) {
    return start(program, POSIX_SPAWN_SETSID, error);
}

pid_t program_start_in_session(const Program *program, Error *error) {
    return start(program, 0, error);
}
