#include "bench/laboratory.h"

#include "base/file.h"
#include "bench/processes.h"
#include "launcher/connection.h"
#include "zygote/temporary.h"

#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { START_STEP_US = 2000 };

/* The sandbox withholds these, so the other ways would start with options that the confined ones lack. */
static const char *const java_variables[] = {"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"};

static bool is_passed_on(const char *variable, bool allows_all) {
    for (size_t i = 0; i < COUNT_OF(java_variables) && !allows_all; i++) {
        if (option_is(variable, java_variables[i])) return false;
    }
    return !option_is(variable, "ROE_HOME") && !option_is(variable, "ROE_SOCKET");
}

static const char *parent_of(const char *path, Arena *arena) {
    return dirname(arena_format(arena, "%s", path));
}

bool laboratory_open(Laboratory *laboratory, const ZygoteSetup *user, bool allows_all, Arena *arena, Error *error) {
    *laboratory = (Laboratory){.user = user, .arena = arena};
    for (const char *path = arena_format(arena, "%s/tmp", user->folders.cache); access(path, F_OK) != 0;
         path = parent_of(path, arena)) {
        laboratory->outermost_made_folder = path;
    }
    laboratory->folder = temporary_root_new(user->folders.cache, error);
    if (!laboratory->folder) return false;
    if (access(laboratory->folder, F_OK) != 0) return error_set(error, "there is no room in %s", user->folders.cache);
    for (char **variable = environ; *variable; variable++) {
        if (is_passed_on(*variable, allows_all)) VECTOR_PUSH_IN(arena, &laboratory->environment, *variable);
    }
    VECTOR_PUSH_IN(arena, &laboratory->environment, arena_format(arena, "ROE_HOME=%s", laboratory->folder));
    return true;
}

const char *laboratory_path(const Laboratory *laboratory, const char *name) {
    return arena_format(laboratory->arena, "%s/%s", laboratory->folder, name);
}

const char *const *laboratory_environment(const Laboratory *laboratory, const Zygote *zygote) {
    Arena *arena = laboratory->arena;
    Texts environment = texts_copy(&laboratory->environment, arena);
    if (zygote->socket) VECTOR_PUSH_IN(arena, &environment, arena_format(arena, "ROE_SOCKET=%s", zygote->socket));
    VECTOR_PUSH_IN(arena, &environment, NULL);
    return environment.items;
}

/* What it has to say, such as that a class is unsafe to preload, goes to the user. */
static pid_t start_program(const Laboratory *laboratory, const Zygote *zygote, const char *name, Texts arguments) {
    Arena *arena = laboratory->arena;
    Texts words = {0};
    VECTOR_PUSH_IN(arena, &words, arena_format(arena, "%s/../../bin/%s", laboratory->user->private_folder, name));
    VECTOR_FOR_EACH (word, &arguments) VECTOR_PUSH_IN(arena, &words, *word);
    VECTOR_PUSH_IN(arena, &words, NULL);
    AUTO_CLOSE int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    return processes_start_tied(
        &(Process){words.items, laboratory_environment(laboratory, zygote), {nowhere, nowhere, STDERR_FILENO}, true},
        false);
}

static bool await_socket(const Zygote *zygote, const Way *way, Error *error) {
    for (; !processes_interruption(); processes_pause(START_STEP_US)) {
        AUTO_CLOSE int connection = connection_open(zygote->socket);
        if (connection >= 0) return true;
        siginfo_t end = {0};
        if (waitid(P_PID, (id_t)zygote->supervisor, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid) break;
    }
    return error_set(error, "cannot start a zygote for %s", way->name);
}

bool laboratory_start_zygote(Laboratory *laboratory, const Way *way, Zygote *zygote, Error *error) {
    if (way->traits & TRAIT_JAVA) return true;
    Arena *arena = laboratory->arena;
    const UserFolders *folders = &laboratory->user->folders;
    /* No grant reaches a socket's folder, so this keeps the app out of the user's cache as well as ours. */
    zygote->socket = arena_format(arena, "%s/bench-%s-%zu", folders->cache, strrchr(laboratory->folder, '/') + 1,
                                  laboratory->zygotes.count);
    Texts options = {0};
    VECTOR_PUSH_IN(arena, &options, arena_format(arena, "--socket=%s", zygote->socket));
    if (access(folders->data, F_OK) == 0)
        VECTOR_PUSH_IN(arena, &options, arena_format(arena, "--data=%s", folders->data));
    if (way->traits & TRAIT_NO_POOL) VECTOR_PUSH_IN(arena, &options, "--pool=0");
    if (way->class_list)
        VECTOR_PUSH_IN(arena, &options, arena_format(arena, "--preloaded-classes=%s", way->class_list));
    zygote->supervisor = start_program(laboratory, zygote, "roe-zygote", options);
    if (zygote->supervisor < 0) return error_set_errno(error, "cannot start a zygote");
    VECTOR_PUSH_IN(arena, &laboratory->zygotes, *zygote);
    return await_socket(zygote, way, error);
}

bool laboratory_finish_compiling(const Laboratory *laboratory, const Zygote *zygote, Error *error) {
    if (!zygote->socket) return true;
    Stopwatch compiler = {
        .pid = start_program(laboratory, zygote, "roe", (Texts){.items = (const char *[]){"compile"}, .count = 1})};
    if (compiler.pid < 0) return error_set_errno(error, "cannot run `roe compile`");
    int status;
    processes_watch(compiler.pid, 0);
    stopwatch_stop(&compiler, &status);
    processes_release();
    return status == 0 || error_set(error, "`roe compile` exited with status %d", status);
}

/* rmdir leaves a folder that somebody else has begun to use. */
static void remove_made_folders(const Laboratory *laboratory) {
    const char *path = arena_format(laboratory->arena, "%s/tmp", laboratory->user->folders.cache);
    if (!laboratory->outermost_made_folder || rmdir(path) != 0) return;
    unlink(arena_format(laboratory->arena, "%s.lock", path));
    while (!text_equals(path, laboratory->outermost_made_folder)) {
        path = parent_of(path, laboratory->arena);
        if (rmdir(path) != 0) return;
    }
}

/* The folder goes whole, so the zygotes have nothing to put in order. */
void laboratory_close(Laboratory *laboratory) {
    processes_end_all();
    VECTOR_FOR_EACH (zygote, &laboratory->zygotes) unlink(zygote->socket);
    if (laboratory->folder && !temporary_folder_remove(laboratory->folder) && errno != ENOENT)
        report("cannot remove %s: %m", laboratory->folder);
    remove_made_folders(laboratory);
    free((char *)laboratory->folder);
}
