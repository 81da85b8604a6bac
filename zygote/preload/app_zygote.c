#include "zygote/preload/app_zygote.h"

#include "base/file.h"
#include "base/memory.h"
#include "zygote/installed/command_line.h"
#include "zygote/preload/inspection.h"
#include "zygote/preload/last_words.h"
#include "zygote/template_contract.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/syscall.h>

#define DEFAULT_TIME_LIMIT "60s"
/* What a child may add to its zygote's memory before it parks, which its launch is not charged for. */
#define PREPARATION_BYTES (64 * MIB)

enum {
    /* A fork that takes longer is looked into by the meter, and then given up. */
    USUAL_FORK_MS = 200,
    LONGEST_FORK_MS = 20 * 1000,
};

struct AppZygote {
    Children *children;
    const AppZygoteEvents *events;
    void *owner;
    ZygoteRole role;
    Nest *nest;
    LastWords words;
    Error failure; /* empty unless trying again would not help */

    Run *run;       /* NULL once it is over */
    Child *process; /* NULL until it is ready */
    bool is_killed;
    ParkedCall fork;
    bool expects_child, is_fork_late;
    uint64_t footprint_bytes;
    VECTOR(Child *) waiting;
    size_t wanted_count;
    WorkingSet *working_set;
    bool is_fork_unwanted; /* the child that is expected has the working set of before */
    Timer fork_deadline, end;
};

static const char *time_limit_of(const InstalledApp *app) {
    return app->preload.time_limit ? app->preload.time_limit : DEFAULT_TIME_LIMIT;
}

static void abandon_waiting(AppZygote *zygote) {
    VECTOR_FOR_EACH (child, &zygote->waiting) child_abandon(*child);
    VECTOR_FREE(&zygote->waiting);
}

static void dismiss_children(AppZygote *zygote) {
    abandon_waiting(zygote);
    event_loop_stop_timer(zygote->children->loop, &zygote->fork_deadline);
    zygote->is_killed = true;
}

void app_zygote_kill(AppZygote *zygote) {
    bool was_killed = zygote->is_killed;
    dismiss_children(zygote);
    if (!was_killed) run_cancel(zygote->run);
}

/* Returns the verdict for the call that showed it. */
static int condemn(AppZygote *zygote, const char *fault) {
    error_set(&zygote->failure, "%s", fault);
    app_zygote_kill(zygote);
    return EPERM;
}

/* Forking */

/* The child inherits it, where it will later have its channel. */
static void give_working_set(AppZygote *zygote) {
    int file = zygote->working_set->file;
    AUTO_CLOSE int empty = file < 0 ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
    bool is_given = parked_call_give(&zygote->fork, file < 0 ? empty : file, TEMPLATE_CHANNEL);
    (void)is_given; /* a zygote that has left its call will not fork */
}

static void fork_if_wanted(AppZygote *zygote) {
    if (zygote->is_killed || !zygote->fork.is_parked || zygote->expects_child) return;
    if (zygote->waiting.count >= zygote->wanted_count) {
        event_loop_stop_timer(zygote->children->loop, &zygote->fork_deadline);
        return;
    }
    zygote->expects_child = true;
    zygote->is_fork_late = false;
    zygote->is_fork_unwanted = false;
    give_working_set(zygote);
    parked_call_resume(&zygote->fork);
    event_loop_start_timer(zygote->children->loop, &zygote->fork_deadline, USUAL_FORK_MS);
}

static void on_fork_deadline(void *context) {
    AppZygote *zygote = context;
    if (zygote->is_fork_late) {
        condemn(zygote, "its zygote has stopped forking");
        return;
    }
    zygote->is_fork_late = true;
    child_note_fork(zygote->process);
    event_loop_start_timer(zygote->children->loop, &zygote->fork_deadline, LONGEST_FORK_MS);
}

void app_zygote_want(AppZygote *zygote, size_t count) {
    zygote->wanted_count = count;
    fork_if_wanted(zygote);
}

static Child *remove_waiting(AppZygote *zygote, size_t index) {
    Child *child = zygote->waiting.items[index];
    zygote->waiting.items[index] = zygote->waiting.items[--zygote->waiting.count];
    return child;
}

/* A launch is not charged for what its child had before, so one that is measured must fault in what it writes. */
static void stop_priming_writes(AppZygote *zygote) {
    if (zygote->working_set->file >= 0) {
        abandon_waiting(zygote);
        zygote->is_fork_unwanted = true;
    }
    working_set_release(zygote->working_set);
    zygote->working_set = working_set_new(true);
    fork_if_wanted(zygote);
}

Child *app_zygote_take_child(AppZygote *zygote, bool is_measured) {
    if (is_measured && !zygote->working_set->omits_writes) stop_priming_writes(zygote);
    Child *child = zygote->waiting.count ? remove_waiting(zygote, 0) : NULL;
    if (child) child->working_set = working_set_hold(zygote->working_set);
    return child;
}

static void on_child_lost(void *context, Child *child, const char *cause) {
    (void)cause;
    AppZygote *zygote = context;
    size_t index = 0;
    while (zygote->waiting.items[index] != child) index++;
    remove_waiting(zygote, index);
    zygote->events->on_change(zygote->owner);
}

static int park_zygote(AppZygote *zygote, Child *process, ParkedCall call) {
    Error error;
    if (!zygote->process) {
        if (!run_end_preloading(zygote->run)) return condemn(zygote, "a program that it started is still running");
        if (!tether_tie(&process->tether, process->process.pid)) return EAGAIN;
        process->grants.exec = process->grants.net = false;
        zygote->process = process;
    }
    if (!inspection_passes(process->process.pid, &zygote->footprint_bytes, &error))
        return condemn(zygote, error.message);
    zygote->fork = call;
    fork_if_wanted(zygote);
    return ANSWERED;
}

static int park_child(AppZygote *zygote, pid_t pid, ParkedCall call) {
    static const ChildEvents events = {.on_lost = on_child_lost};
    Error error;
    uint64_t footprint_bytes;
    if (!inspection_passes(pid, &footprint_bytes, &error)) return condemn(zygote, error.message);
    if (footprint_bytes > zygote->footprint_bytes + PREPARATION_BYTES)
        return condemn(zygote, "a child of its zygote took memory before its launch");
    Child *child = child_adopt(zygote->children, pid, call, zygote->nest, &events, zygote);
    if (!child) {
        app_zygote_kill(zygote);
        return EPERM;
    }
    zygote->expects_child = false;
    if (zygote->is_fork_unwanted) {
        child_abandon(child);
    } else {
        VECTOR_PUSH(&zygote->waiting, child);
    }
    zygote->events->on_change(zygote->owner);
    fork_if_wanted(zygote);
    return ANSWERED;
}

static int judge(void *context, Child *process, int listener, const struct seccomp_notif *call) {
    AppZygote *zygote = context;
    bool is_from_zygote = (pid_t)call->pid == process->process.pid;
    if (is_from_zygote && call->data.nr == SYS_clone && call->data.args[0] == SIBLING_CLONE_FLAGS)
        return park_zygote(zygote, process, referred_call_park(listener, call));
    if (!is_from_zygote && call->data.nr == SYS_setsid && zygote->expects_child)
        return park_child(zygote, (pid_t)call->pid, referred_call_park(listener, call));
    return UNDECIDED;
}

/* Its start and its end */

void app_zygote_free(AppZygote *zygote) {
    event_loop_stop_timer(zygote->children->loop, &zygote->end);
    last_words_close(&zygote->words);
    working_set_release(zygote->working_set);
    nest_release(zygote->nest);
    free(zygote);
}

static void announce_end(void *context) {
    AppZygote *zygote = context;
    zygote->events->on_end(zygote->owner, *zygote->failure.message ? zygote->failure.message : NULL);
    app_zygote_free(zygote);
}

static void explain_failure(AppZygote *zygote, const RunResult *result, const char *message) {
    Error *failure = &zygote->failure;
    const char *words = last_words_take(&zygote->words);
    if (result->verdict == VERDICT_TIME_LIMIT) {
        error_set(failure, "preloading took more than %s; --preload-limit sets another time",
                  time_limit_of(zygote->role.app));
    } else if (message) {
        error_set(failure, "%s", message);
    } else if (result->exit_code == EXIT_ROE_FAILED && *words) {
        error_set(failure, "%s", words);
    } else {
        error_set(failure, "it ended with status %u before its zygote was ready%s%s", result->exit_code,
                  *words ? ": " : "", words);
    }
}

static void on_reply(void *context, const RunResult *result, const char *message) {
    AppZygote *zygote = context;
    bool was_ended = zygote->is_killed || result->verdict == VERDICT_CANCELLED;
    if (!zygote->process && !was_ended) explain_failure(zygote, result, message);
    dismiss_children(zygote);
    zygote->run = NULL;
    zygote->process = NULL;
    event_loop_start_timer(zygote->children->loop, &zygote->end, 0);
}

static void give_descriptors(AppZygote *zygote, Client *client) {
    client->descriptors[DESCRIPTOR_INPUT] = open("/dev/null", O_RDONLY | O_CLOEXEC);
    client->descriptors[DESCRIPTOR_OUTPUT] = open("/dev/null", O_WRONLY | O_CLOEXEC);
    client->descriptors[DESCRIPTOR_ERROR] = last_words_open(&zygote->words, zygote->children->loop);
    client->descriptors[DESCRIPTOR_DIRECTORY] = open(zygote->role.app->data_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    client->descriptor_count = REQUEST_DESCRIPTOR_COUNT;
}

AppZygote *app_zygote_start(Runs *runs, Children *children, const InstalledApp *app, Texts environment,
                            const AppZygoteEvents *events, void *owner) {
    Nest *nest = nest_new(children->temporary_root);
    if (!nest) return NULL;
    Limits limits = {0};
    Error damaged;
    if (!limits_parse(&limits, LIMIT_TIME, time_limit_of(app), &damaged))
        CHECK(limits_parse(&limits, LIMIT_TIME, DEFAULT_TIME_LIMIT, &damaged));
    AppZygote *zygote = memory_allocate(1, sizeof *zygote);
    *zygote = (AppZygote){.children = children,
                          .events = events,
                          .owner = owner,
                          .role = {app, nest->path, limits.amounts[LIMIT_TIME], judge, zygote},
                          .nest = nest,
                          .working_set = working_set_new(false),
                          .fork_deadline = {.on_time = on_fork_deadline, .context = zygote},
                          .end = {.on_time = announce_end, .context = zygote}};
    Client *client = client_new_own();
    client->on_reply = on_reply;
    client->asker = zygote;
    /* The words stay the record's own, by which its grants are known. */
    Texts words = installed_command_line(app, (Texts){0}, (Texts){0}, &client->arena);
    client->request = request_new(words, environment, &client->arena);
    client->request.arguments = words;
    give_descriptors(zygote, client);
    zygote->run = run_new(runs, client, &zygote->role);
    run_begin(zygote->run);
    return zygote;
}

AppZygoteState app_zygote_state(const AppZygote *zygote) {
    return (AppZygoteState){.is_running = zygote->run != NULL,
                            .is_ready = zygote->process != NULL,
                            .pid = zygote->process ? zygote->process->process.pid : 0,
                            .waiting_count = zygote->waiting.count,
                            .image_key = zygote->run ? run_image_key(zygote->run) : (StoreName){""}};
}
