/* roe-init: supervises the services of an rc file, as a container's PID 1 or in a user's foreground. */
#include "base/help.h"
#include "base/memory.h"
#include "base/paths.h"
#include "init/actions.h"
#include "init/control.h"
#include "init/parser.h"
#include "init/properties.h"
#include "init/services.h"
#include "init/sockets.h"
#include "init/spawn.h"
#include "init/values.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <syslog.h>
#include <unistd.h>

#define HELP_PAGE "programs/roe-init"

/* How long `on shutdown` may hold up the stopping of services. */
enum { SHUTDOWN_ACTIONS_MS = 3000 };

static bool find_folders(Init *init, Error *error) {
    Arena *arena = &init->arena;
    Texts environment = texts_over(environ);
    const char *home = getenv("ROE_HOME");
    bool has_home = home && *home;
    if (geteuid() == 0 && !has_home) {
        init->socket_folder = "/dev/socket";
        init->saved_properties_path = "/var/lib/roe/properties";
        return true;
    }
    UserFolders folders;
    if (!paths_user_folders(&environment, arena, &folders, error)) return false;
    const char *beside_data = dirname(arena_format(arena, "%s", folders.data));
    init->socket_folder = arena_format(arena, "%s/socket", has_home ? beside_data : folders.runtime);
    init->saved_properties_path = arena_format(arena, "%s/properties", beside_data);
    return has_home || paths_make_user_folder(folders.runtime, error);
}

/* So that one rc file serves wherever roe is installed. */
static void describe_installation(Init *init) {
    AUTO_FREE char *program = realpath("/proc/self/exe", NULL);
    if (program) property_store(init, "ro.roe.bin", dirname(program));
    property_store(init, "ro.roe.sockets", init->socket_folder);
}

static int open_signals(void) {
    static const int numbers[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGPWR};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) sigaddset(&set, numbers[i]);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler == SIG_IGN) sigdelset(&set, SIGHUP); /* nohup */
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, children would leave no status */
    signal(SIGPIPE, SIG_IGN); /* a log that nobody reads must not end init */
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_NONBLOCK | SFD_CLOEXEC);
}

/* Returns whether one asks init to stop. */
static bool read_signals(Init *init, int signals) {
    bool should_stop = false;
    for (struct signalfd_siginfo received; read(signals, &received, sizeof received) == sizeof received;) {
        should_stop |= received.ssi_signo != SIGCHLD;
    }
    services_reap(init);
    return should_stop;
}

static int milliseconds_until(int64_t due_ms) {
    return due_ms == NEVER ? -1 : (int)MIN(MAX(due_ms - now_ms(), 0), INT32_MAX);
}

static void supervise(Init *init, Control *control, int signals) {
    int64_t actions_deadline_ms = NEVER;
    struct pollfd polls[CONTROL_POLL_COUNT + 1] = {0};
    for (;;) {
        bool should_stop = polls[CONTROL_POLL_COUNT].revents && read_signals(init, signals);
        if ((should_stop || init->exit_status) && !init->is_shutting_down) {
            init->is_shutting_down = true;
            actions_clear(init);
            actions_queue_event(init, "shutdown");
            actions_deadline_ms = now_ms() + SHUTDOWN_ACTIONS_MS;
        }
        if (now_ms() >= actions_deadline_ms) {
            actions_clear(init);
            actions_deadline_ms = NEVER;
            init->has_property_triggers = false;
        }
        init->has_changed = false;
        int64_t services_due_ms = services_step(init);
        control_serve(init, control, polls);
        int64_t actions_due_ms = actions_step(init);
        if (init->is_shutting_down && actions_are_done(init) && !services_shut_down_next(init)) return;
        bool has_more = init->has_changed || (init->exit_status && !init->is_shutting_down);
        int64_t due_ms = has_more ? 0 : MIN(services_due_ms, MIN(actions_due_ms, actions_deadline_ms));
        int64_t control_due_ms = control_fill_polls(control, polls);
        polls[CONTROL_POLL_COUNT] = (struct pollfd){signals, POLLIN, 0};
        poll(polls, COUNT_OF(polls), milliseconds_until(MIN(due_ms, control_due_ms)));
    }
}

static bool can_start_all(const Init *init) {
    bool can_start = true;
    VECTOR_FOR_EACH (service, &init->services) {
        Error error;
        if (spawn_is_possible(*service, &error)) continue;
        statement_report(&(*service)->statement, "%s", error.message);
        can_start = false;
    }
    return can_start;
}

static int boot(Init *init) {
    if (!can_start_all(init)) return EXIT_FAILURE;
    /* A socket must not take the number of a closed standard stream. */
    for (int spare = 0; spare <= STDERR_FILENO && spare >= 0;) spare = open("/dev/null", O_RDWR);
    Control control;
    Error error;
    int signals = open_signals();
    if (!control_open(init, &control, &error)) {
        init_log(init, LOG_ERR, "%s", error.message);
        return EXIT_FAILURE;
    }
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    actions_queue_boot(init);
    supervise(init, &control, signals);
    VECTOR_FOR_EACH (service, &init->services) {
        VECTOR_FOR_EACH (socket, &(*service)->sockets) socket_close(init, socket);
    }
    socket_close(init, &control.socket);
    return init->exit_status;
}

static bool take_property(Init *init, const char *assignment, Error *error) {
    const char *equals = assignment ? strchr(assignment, '=') : NULL;
    if (!equals) return error_set(error, "--property takes NAME=VALUE");
    const char *name = arena_copy_text(&init->arena, assignment, (size_t)(equals - assignment));
    if (!value_name(name, "property", error)) return false;
    property_store(init, name, equals + 1);
    return true;
}

static bool read_arguments(Init *init, char **arguments, const char **path, bool *only_checks, Error *error) {
    for (; *arguments; arguments++) {
        const char *word = *arguments;
        if (text_equals(word, "--check")) {
            *only_checks = true;
        } else if (text_equals(word, "--property") || text_after(word, "--property=")) {
            if (!take_property(init, text_after(word, "--property=") ?: *++arguments, error)) return false;
        } else if (*word == '-' || *path) {
            return error_set(error, "'%s' was not expected; see roe-init --help", word);
        } else {
            *path = word;
        }
    }
    return *path || error_set(error, "no rc file is named; see roe-init --help");
}

/* The value that setprop gives may be any word. */
static bool wants_help(Texts words) {
    if (words.count == 3 && text_equals(words.items[0], "setprop")) words.count--;
    return help_is_wanted(HELP_PAGE, words);
}

int main(int argument_count, char **arguments) {
    static Init init = {.log_level = LOG_INFO};
    Texts words = texts_over(arguments + MIN(argument_count, 1));
    if (wants_help(words)) return help_print(HELP_PAGE, stdout);
    Error error;
    const char *path = NULL;
    bool only_checks = false;
    if (find_folders(&init, &error)) {
        if (words.count && control_is_command(words.items[0])) return control_request(&init, &words);
        describe_installation(&init);
        if (properties_load_saved(&init, &error) && read_arguments(&init, arguments + 1, &path, &only_checks, &error)) {
            if (!parser_read(&init, path)) return EXIT_FAILURE;
            return only_checks ? EXIT_SUCCESS : boot(&init);
        }
    }
    init_log(&init, LOG_ERR, "%s", error.message);
    return EXIT_ROE_FAILED;
}
