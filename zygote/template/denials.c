#include "zygote/template/denials.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/shell_word.h"
#include "libcore/system/environment.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { MAXIMUM_HINTS = 10 };

/* What roe or the JDK tries by itself, and does without. */
static const char *const unremarkable_paths[] = {
    "./.",
    "././*",
    "/proc/[0-9]*",
    "/proc/net/*",
    "/proc/sys/*",
    "/proc/self/coredump_filter",
    "/sys/kernel/*",
    "*/.mime.types",
    "*/.accessibility.properties",
    "*/.java",
    "*/.java/fonts*",
    "/etc/*-release",
    "/tmp/hsperfdata_*",
};

static struct {
    const ZygoteSetup *setup; /* NULL until the app is confined */
    Grants grants;
    Texts environment; /* the caller's whole one */
    bool relays_to_terminal;
} app;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Texts remedies; /* those that have been printed */

static void restore_errno(const int *saved) {
    errno = *saved;
}

#define KEEP_ERRNO() CLEANUP(restore_errno) __attribute__((unused)) int saved_errno = errno

static bool is_watched(void) {
    return app.setup && __atomic_load_n(&remedies.count, __ATOMIC_RELAXED) <= MAXIMUM_HINTS &&
           (app.relays_to_terminal || isatty(STDERR_FILENO));
}

static bool is_new(const char *remedy) {
    VECTOR_FOR_EACH (known, &remedies) {
        if (text_equals(*known, remedy)) return false;
    }
    return remedies.count <= MAXIMUM_HINTS;
}

/* `subject` and `argument` are the app's words, or NULL. */
static void tell(const char *action, const char *subject, const char *option, const char *argument) {
    SCOPED_BUFFER(line);
    buffer_format(&line, "the app was denied %s%s", action, subject ? " " : "");
    if (subject) shell_word_append(&line, subject);
    size_t remedy_start = line.count;
    buffer_format(&line, "; %s%s", option, argument ? " " : "");
    if (argument) shell_word_append(&line, argument);
    const char *remedy = buffer_text(&line) + remedy_start;
    pthread_mutex_lock(&lock);
    if (is_new(remedy)) {
        VECTOR_PUSH(&remedies, memory_format("%s", remedy));
        if (remedies.count <= MAXIMUM_HINTS) {
            dprintf(STDERR_FILENO, "roe: %s would allow it\n", buffer_text(&line));
        } else {
            report("the app was denied more, which is not shown");
        }
    }
    pthread_mutex_unlock(&lock);
}

static bool is_unremarkable(const char *path) {
    for (size_t i = 0; i < COUNT_OF(unremarkable_paths); i++) {
        if (fnmatch(unremarkable_paths[i], path, 0) == 0) return true;
    }
    return false;
}

/* The path as the caller could give it, in its own working directory. */
static char *name_for_caller(int folder, const char *path) {
    if (path && (*path == '/' || folder == AT_FDCWD)) {
        return memory_format("%s%s", *path == '-' || *path == '@' ? "./" : "", path);
    }
    AUTO_FREE char *alias = memory_format("/proc/self/fd/%d", folder);
    AUTO_FREE char *start = realpath(alias, NULL);
    return start ? memory_format("%s%s%s", start, path ? "/" : "", path ? path : "") : NULL;
}

void denials_explain_path(PathUse use, int folder, const char *path) {
    static const char *const actions[] = {
        [USE_READ] = "reading", [USE_WRITE] = "writing", [USE_CREATE] = "creating", [USE_REMOVE] = "removing"};
    KEEP_ERRNO();
    if (!is_watched()) return;
    AUTO_FREE char *name = name_for_caller(folder, path);
    if (!name || is_unremarkable(name)) return;
    AUTO_FREE char *copy = memory_format("%s", name);
    const char *grant = use == USE_CREATE || use == USE_REMOVE ? dirname(copy) : name;
    /* Landlock leaves access() alone, so it tells whether the file's own permissions refuse the call as well. */
    char resolved[PATH_MAX];
    if (!realpath(grant, resolved) || access(resolved, use == USE_READ ? R_OK : W_OK) != 0) return;
    bool is_granted = use == USE_READ ? grants_allow_reading(&app.grants, app.setup, resolved)
                                      : grants_allow_writing(&app.grants, resolved);
    if (is_granted) return;
    if (path_depends_on_process(name) || text_equals(name, "/dev/stdin")) {
        if (use == USE_READ && text_after(resolved, "/proc/")) tell(actions[use], name, "--allow-read", "/proc");
        return;
    }
    if (own_folder_around(app.setup, resolved) || (use != USE_READ && own_folder_within(app.setup, resolved))) {
        tell(actions[use], name, "no grant reaches roe's own folders, so only --allow-all", NULL);
    } else {
        tell(actions[use], name, use == USE_READ ? "--allow-read" : "--allow-write", grant);
    }
}

bool denials_include_sockets(void) {
    return app.setup && !app.grants.net;
}

void denials_explain_network(void) {
    KEEP_ERRNO();
    if (!app.grants.net && is_watched()) tell("the network", NULL, "--allow-net", NULL);
}

void denials_explain_program(void) {
    KEEP_ERRNO();
    if (!app.grants.exec && is_watched()) tell("starting a program", NULL, "--allow-exec", NULL);
}

static void explain_variable(const char *name) {
    if (texts_find_variable(&app.environment, name) && !getenv(name) && is_watched()) {
        tell("the variable", name, "--allow-env", name);
    }
}

void denials_start(const ZygoteSetup *setup, const Assignment *assignment) {
    app.setup = setup;
    app.grants = assignment->grants;
    app.environment = assignment->request.environment;
    app.relays_to_terminal = assignment->relays_to_terminal;
    environment_on_missing = explain_variable;
}
