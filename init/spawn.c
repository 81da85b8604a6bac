#include "init/spawn.h"

#include "base/file.h"
#include "base/memory.h"
#include "init/sockets.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/ioprio.h>
#include <pwd.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/capability.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

bool spawn_is_possible(const Service *service, Error *error) {
    if (geteuid() == 0) return true;
    bool is_other_group = false;
    VECTOR_FOR_EACH (group, &service->groups) is_other_group |= *group != getegid();
    const char *option = service->user != SAME_USER && service->user != geteuid() ? "user"
                         : is_other_group                                         ? "group"
                         : service->capabilities                                  ? "capabilities"
                         : service->namespaces                                    ? "namespace"
                                                                                  : NULL;
    return !option || error_set(error, "only root can honour this service's `%s`", option);
}

static bool succeeded(int result, const char *step, Error *error) {
    return result == 0 || error_set_errno(error, "%s", step);
}

static bool pass_descriptor(int descriptor, const char *prefix, const char *name) {
    AUTO_FREE char *variable = memory_format("%s%s", prefix, name);
    for (char *at = variable; *at; at++) {
        if (!isalnum((unsigned char)*at)) *at = '_';
    }
    AUTO_FREE char *number = memory_format("%d", descriptor);
    return descriptor >= 0 && fcntl(descriptor, F_SETFD, 0) == 0 && setenv(variable, number, true) == 0;
}

/* Its output is init's, which is where a container's log is read. */
static bool arrange_descriptors(const Service *service, Error *error) {
    int nothing = open("/dev/null", O_RDONLY);
    if (!succeeded(dup2(nothing, STDIN_FILENO) < 0, "/dev/null", error)) return false;
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    VECTOR_FOR_EACH (socket, &service->sockets) {
        if (!succeeded(!pass_descriptor(socket->descriptor, "ANDROID_SOCKET_", socket->name), socket->name, error))
            return false;
    }
    VECTOR_FOR_EACH (file, &service->files) {
        int descriptor = open(file->path, file->open_flags | O_NONBLOCK | O_NOCTTY);
        bool is_passed = pass_descriptor(descriptor, "ANDROID_FILE_", file->path) && fcntl(descriptor, F_SETFL, 0) == 0;
        if (!succeeded(!is_passed, file->path, error)) return false;
    }
    return true;
}

static bool enter_namespaces(const Service *service, Error *error) {
    if (!service->namespaces) return true;
    return succeeded(mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL), "namespace", error) &&
           (!(service->namespaces & CLONE_NEWPID) ||
            succeeded(mount("proc", "/proc", "proc", MS_NOSUID | MS_NODEV | MS_NOEXEC, NULL), "mounting /proc", error));
}

static bool write_number(const char *path, int flags, int number) {
    AUTO_CLOSE int file = open(path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | flags, 0644);
    return file >= 0 && dprintf(file, "%d\n", number) > 0;
}

static void warn_unless(bool is_done, const Service *service, const char *what) {
    if (!is_done) statement_report(&service->statement, "warning: %s: %s", what, strerror(errno));
}

/* Containers withhold the right to be favoured, and a service is better run without that than not at all. */
static void set_priorities(const Service *service) {
    warn_unless(!service->has_priority || setpriority(PRIO_PROCESS, 0, service->priority) == 0, service, "priority");
    warn_unless(!service->io_priority || syscall(SYS_ioprio_set, IOPRIO_WHO_PROCESS, 0, service->io_priority) == 0,
                service, "ioprio");
    warn_unless(!service->has_oom_score || write_number("/proc/self/oom_score_adj", 0, service->oom_score), service,
                "oom_score_adjust");
}

static bool set_limits(const Service *service, Error *error) {
    VECTOR_FOR_EACH (limit, &service->limits) {
        if (!succeeded(setrlimit(limit->resource, &limit->limit), "rlimit", error)) return false;
    }
    return true;
}

/* With a user but no group, it gets that user's own and none of root's. */
static bool change_identity(const Service *service, Error *error) {
    gid_t group = service->groups.count ? service->groups.items[0] : SAME_GROUP;
    if (group == SAME_GROUP && service->user != SAME_USER) {
        const struct passwd *entry = getpwuid(service->user);
        group = entry ? entry->pw_gid : service->user;
    }
    if (group == SAME_GROUP) return true;
    size_t other_count = service->groups.count ? service->groups.count - 1 : 0;
    /* libcap keeps the permitted capabilities across these, for keep_capabilities to narrow. */
    return succeeded(cap_setgroups(group, other_count, other_count ? service->groups.items + 1 : NULL), "group",
                     error) &&
           (service->user == SAME_USER || succeeded(cap_setuid(service->user), "user", error));
}

static bool is_kept(const Service *service, cap_value_t capability) {
    return service->capabilities >> capability & 1;
}

static bool narrow_bounding_set(const Service *service, Error *error) {
    for (cap_value_t capability = 0; service->has_capabilities && capability < cap_max_bits(); capability++) {
        if (is_kept(service, capability) || cap_get_bound(capability) == 0) continue;
        if (!succeeded(cap_drop_bound(capability), "capabilities", error)) return false;
    }
    return true;
}

/* As ambient ones, which is how they outlast the exec of a program that is not root's. */
static bool keep_capabilities(const Service *service, Error *error) {
    if (!service->has_capabilities && geteuid() == 0) return true;
    cap_t kept = cap_init();
    for (cap_value_t capability = 0; capability < cap_max_bits(); capability++) {
        for (cap_flag_t flag = CAP_EFFECTIVE; flag <= CAP_INHERITABLE && is_kept(service, capability); flag++) {
            cap_set_flag(kept, flag, 1, &capability, CAP_SET);
        }
    }
    int result = cap_set_proc(kept);
    cap_free(kept);
    for (cap_value_t capability = 0; result == 0 && capability < cap_max_bits(); capability++) {
        if (is_kept(service, capability)) result = cap_set_ambient(capability, CAP_SET);
    }
    return succeeded(result, "capabilities", error);
}

static void reset_signals(void) {
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Returns only if a step fails. */
static void become_service(const Service *service, char **arguments, Error *error) {
    setsid();
    reset_signals();
    if (!enter_namespaces(service, error) || !arrange_descriptors(service, error)) return;
    VECTOR_FOR_EACH (variable, &service->variables) putenv((char *)*variable);
    set_priorities(service);
    if (!set_limits(service, error)) return;
    if (geteuid() == 0 && !(narrow_bounding_set(service, error) && /* needs root's CAP_SETPCAP */
                            change_identity(service, error) && keep_capabilities(service, error))) {
        return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* last, since a change of identity clears it */
    execvp(arguments[0], arguments);
    error_set_errno(error, "%s", arguments[0]);
}

pid_t spawn_service(const Init *init, Service *service, const Texts *arguments, Error *error) {
    if (!spawn_is_possible(service, error)) return -1;
    VECTOR_FOR_EACH (socket, &service->sockets) {
        if (!socket_open(init, socket, error)) return -1;
    }
    AUTO_FREE char **list = memory_allocate(arguments->count + 1, sizeof *list);
    memcpy(list, arguments->items, arguments->count * sizeof *list);
    int failure[2];
    if (!succeeded(pipe2(failure, O_CLOEXEC), "pipe", error)) return -1;
    pid_t pid =
        service->namespaces ? (pid_t)syscall(SYS_clone, SIGCHLD | service->namespaces, NULL, NULL, NULL, 0) : fork();
    if (pid == 0) {
        become_service(service, list, error);
        _exit(file_write_all(failure[1], error, sizeof *error) ? EXIT_FAILURE : EXIT_ROE_FAILED);
    }
    succeeded(pid < 0, "fork", error);
    close(failure[1]);
    /* The pipe closes at the exec, or brings the reason why there was none. */
    if (pid > 0 && TEMP_FAILURE_RETRY(read(failure[0], error, sizeof *error)) > 0) {
        waitpid(pid, NULL, 0);
        pid = -1;
    }
    close(failure[0]);
    VECTOR_FOR_EACH (path, &service->pid_files)
        warn_unless(pid < 0 || write_number(*path, O_CREAT | O_TRUNC, pid), service, *path);
    return pid;
}
