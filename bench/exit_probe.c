#include "bench/exit_probe.h"

#include "base/file.h"
#include "base/texts.h"
#include "bench/processes.h"
#include "launcher/run_result.h"
#include "zygote/limits/usage.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

/* `roe run` may exit before its app has. */
enum { LATE_EXIT_STEP_US = 1000, LATE_EXIT_STEP_COUNT = 2000 };

/* What a supervisor's other children are called. An app takes its own name. */
static const char *const helper_names[] = {"roe-app",       "roe-template",  "roe-app-zygote",
                                           "roe-cache-job", "roe-image-job", "exe"};

typedef struct {
    pid_t pid;
    uint64_t fault_count; /* when it was attached */
} Tracee;

typedef struct {
    ExitProbe *probe;
    Arena arena;
    VECTOR(Tracee) tracees;
    pid_t command; /* 0 once it has ended */
    bool has_seen_app;
} Tracer;

/* Private_Dirty alone would count a file that has not reached the disk yet, such as a new cache entry. */
static uint64_t read_private_bytes(pid_t pid, Arena *arena) {
    SCOPED_BUFFER(text);
    Error gone;
    Texts lines = {0};
    if (file_read(arena_format(arena, "/proc/%d/smaps", pid), &text, &gone))
        texts_split(&lines, arena, buffer_text(&text), '\n');
    uint64_t total_kib = 0, dirty_kib = 0;
    VECTOR_FOR_EACH (line, &lines) {
        const char *dirty = text_after(*line, "Private_Dirty:"), *anonymous = text_after(*line, "Anonymous:");
        if (dirty) dirty_kib = strtoull(dirty, NULL, 10);
        if (anonymous) total_kib += MIN(dirty_kib, strtoull(anonymous, NULL, 10));
    }
    return total_kib * KIB;
}

static void attach(Tracer *tracer, pid_t pid, long options) {
    if (ptrace(PTRACE_SEIZE, pid, NULL, options | PTRACE_O_TRACEEXIT) == 0) {
        VECTOR_PUSH_IN(&tracer->arena, &tracer->tracees, (Tracee){pid, usage_lineage(pid).fault_count});
    } else if (!tracer->tracees.count) {
        tracer->probe->failure = errno;
    }
}

static bool is_helper(const ProcessEntry *process) {
    for (size_t i = 0; i < COUNT_OF(helper_names); i++) {
        if (text_equals(process->name, helper_names[i])) return true;
    }
    return false;
}

/* The app is one of these, or will be forked by one. The second pass finds what was forked during the first. */
static void attach_to_zygote(Tracer *tracer) {
    for (int pass = 0; pass < 2; pass++) {
        ProcessEntries children = processes_children(tracer->probe->supervisor, &tracer->arena);
        VECTOR_FOR_EACH (child, &children) {
            if (is_helper(child)) attach(tracer, child->pid, PTRACE_O_TRACEFORK);
        }
    }
}

static bool is_app(const Tracer *tracer, pid_t pid) {
    if (!tracer->probe->supervisor) return pid == tracer->command;
    ProcessEntry process = processes_describe(pid);
    return process.parent == tracer->probe->supervisor && !is_helper(&process);
}

static void look_at_app(Tracer *tracer, pid_t pid) {
    uint64_t before = 0;
    VECTOR_FOR_EACH (tracee, &tracer->tracees) {
        if (tracee->pid == pid) before = tracee->fault_count;
    }
    ExitFigures *figures = &tracer->probe->figures;
    *figures = (ExitFigures){.fault_count = usage_lineage(pid).fault_count - before,
                             .early_fault_count = tracer->probe->supervisor ? before : 0,
                             .private_bytes = read_private_bytes(pid, &tracer->arena)};
    tracer->has_seen_app = figures->private_bytes > 0;
}

static void handle(Tracer *tracer, pid_t pid, int wait_status) {
    if (WIFSTOPPED(wait_status)) {
        int event = wait_status >> 16;
        if (event == PTRACE_EVENT_EXIT && !tracer->has_seen_app && is_app(tracer, pid)) look_at_app(tracer, pid);
        ptrace(PTRACE_CONT, pid, NULL, (long)(event ? 0 : WSTOPSIG(wait_status)));
    } else if (pid == tracer->command) {
        tracer->command = 0;
        tracer->probe->status = processes_release() ? EXIT_LIMIT_PASSED : stopwatch_shell_status(wait_status);
    }
}

static void follow(Tracer *tracer) {
    bool expects_app = tracer->probe->supervisor && tracer->tracees.count;
    for (int steps = 0; tracer->command || (expects_app && !tracer->has_seen_app && steps < LATE_EXIT_STEP_COUNT);) {
        int wait_status;
        pid_t pid = waitpid(-1, &wait_status, __WALL | __WNOTHREAD | (tracer->command ? 0 : WNOHANG));
        if (pid > 0) handle(tracer, pid, wait_status);
        if (pid < 0 && errno != EINTR) return;
        if (pid != 0) continue;
        processes_pause(LATE_EXIT_STEP_US);
        steps++;
    }
}

static void *trace(void *context) {
    ExitProbe *probe = context;
    Tracer tracer = {.probe = probe};
    if (probe->supervisor) attach_to_zygote(&tracer);
    tracer.command = processes_start_tied(probe->process, !probe->supervisor);
    if (tracer.command < 0) {
        probe->failure = errno;
    } else {
        if (!probe->supervisor) {
            TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)tracer.command, &(siginfo_t){0}, WSTOPPED | WEXITED | WNOWAIT));
            attach(&tracer, tracer.command, 0);
            kill(tracer.command, SIGCONT);
        }
        processes_watch(tracer.command, probe->limit_us);
        follow(&tracer);
    }
    if (tracer.has_seen_app) probe->failure = 0;
    arena_free(&tracer.arena);
    return NULL;
}

/* The tracer is a thread, because the kernel lets all its tracees go when it ends. A process would not be their
 * ancestor, as Yama asks. */
void exit_probe_run(ExitProbe *probe) {
    probe->status = EXIT_ROE_FAILED;
    probe->failure = ESRCH;
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, trace, probe);
    if (failure) {
        probe->failure = failure;
    } else {
        pthread_join(thread, NULL);
    }
}
