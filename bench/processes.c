#include "bench/processes.h"

#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { US_PER_SECOND = 1000 * 1000, GRACE_SECONDS = 1 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

static volatile sig_atomic_t interruption, watched, has_been_asked_to_end;
/* A shell that became this program may have had children, such as the reader of our output. */
static ProcessEntries inherited;

/* Asks first, so that java removes its own files from /tmp. */
static void end_watched(void) {
    if (!watched) return;
    kill(-watched, has_been_asked_to_end ? SIGKILL : SIGTERM);
    has_been_asked_to_end = true;
    alarm(GRACE_SECONDS);
}

static void on_signal(int signal) {
    int saved = errno;
    if (signal != SIGALRM && signal != SIGPIPE) interruption = signal;
    if (signal != SIGPIPE) end_watched();
    errno = saved;
}

void processes_take_charge(void) {
    static Arena arena;
    inherited = processes_children(getpid(), &arena);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    /* SIGPIPE is caught rather than ignored, which the programs would inherit. */
    struct sigaction action = {.sa_handler = on_signal}, before;
    sigaction(SIGALRM, &action, NULL);
    sigaction(SIGPIPE, &action, NULL);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &before);
        if (before.sa_handler != SIG_IGN) sigaction(stop_signals[i], &action, NULL);
    }
}

int processes_interruption(void) {
    return interruption;
}

void processes_watch(pid_t pid, int64_t limit_us) {
    has_been_asked_to_end = false;
    watched = pid;
    if (limit_us) {
        struct itimerval limit = {.it_value = {limit_us / US_PER_SECOND, limit_us % US_PER_SECOND}};
        setitimer(ITIMER_REAL, &limit, NULL);
    }
    if (interruption) end_watched();
}

bool processes_release(void) {
    watched = 0;
    alarm(0);
    return has_been_asked_to_end && !interruption;
}

void processes_pause(int64_t time_us) {
    if (time_us && !interruption)
        nanosleep(&(struct timespec){time_us / US_PER_SECOND, time_us % US_PER_SECOND * 1000}, NULL);
}

pid_t processes_start_tied(const Process *process, bool is_held) {
    pid_t pid = fork();
    if (pid >= 0 && process->leads_group) setpgid(pid, pid);
    if (pid != 0) return pid;
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (int stream = 0; stream <= STDERR_FILENO; stream++) dup2(process->streams[stream], stream);
    if (is_held) raise(SIGSTOP);
    execve(process->arguments[0], (char *const *)process->arguments, (char *const *)process->environment);
    report("cannot run %s: %m", process->arguments[0]);
    _exit(EXIT_ROE_FAILED);
}

/* All that we start has left our process group. */
static bool is_ours(pid_t pid) {
    VECTOR_FOR_EACH (entry, &inherited) {
        if (entry->pid == pid) return false;
    }
    return getpgid(pid) != getpgrp();
}

/* Each one's children become ours as it dies. A child's pid cannot be reused until we have waited for it. */
void processes_end_all(void) {
    for (bool has_ended_one = true; has_ended_one;) {
        SCOPED_ARENA(arena);
        ProcessEntries children = processes_children(getpid(), &arena);
        has_ended_one = false;
        VECTOR_FOR_EACH (child, &children) {
            if (is_ours(child->pid) && kill(child->pid, SIGKILL) == 0)
                has_ended_one |= TEMP_FAILURE_RETRY(waitpid(child->pid, NULL, __WALL)) > 0;
        }
    }
}

ProcessEntry processes_describe(pid_t pid) {
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(line);
    Error gone;
    ProcessEntry entry = {.pid = pid};
    if (!file_read(arena_format(&arena, "/proc/%d/stat", pid), &line, &gone)) return entry;
    /* PID (NAME) STATE PARENT, where the name may hold anything. */
    const char *open = strchr(buffer_text(&line), '('), *close = strrchr(buffer_text(&line), ')');
    if (!open || !close) return entry;
    snprintf(entry.name, sizeof entry.name, "%.*s", (int)(close - open - 1), open + 1);
    entry.parent = (pid_t)strtol(close + strlen(") S "), NULL, 10);
    return entry;
}

ProcessEntries processes_children(pid_t parent, Arena *arena) {
    ProcessEntries children = {0};
    DIR *all = opendir("/proc");
    for (struct dirent *file; all && (file = readdir(all));) {
        pid_t pid = (pid_t)strtol(file->d_name, NULL, 10);
        ProcessEntry entry = pid ? processes_describe(pid) : (ProcessEntry){0};
        if (entry.parent == parent) VECTOR_PUSH_IN(arena, &children, entry);
    }
    if (all) closedir(all);
    return children;
}
