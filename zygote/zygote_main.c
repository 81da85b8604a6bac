/* roe-zygote: reads its options, sheds what it inherited, and becomes the supervisor. */
#include "base/file.h"
#include "base/java_options.h"
#include "base/memory.h"
#include "launcher/caller.h"
#include "zygote/limits/caps.h"
#include "zygote/supervisor.h"
#include "zygote/temporary.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DETACHED_IDLE_SECONDS = 30 * 60, STACK_LIMIT_BYTES = 8 * MIB };

static const char usage[] = "usage: roe-zygote [OPTION...]\n"
                            "\n"
                            "Runs a zygote in the foreground. `roe run` starts one by itself when it needs to.\n"
                            "\n"
                            "  --socket PATH       listen there, and not where `roe run` looks\n"
                            "  --cache FOLDER      --data FOLDER      --jdk FOLDER\n"
                            "  --detach            go to the background once the socket listens\n"
                            "  --idle-seconds N    exit after this long with no app; 0 is never\n"
                            "  --memory-cap SIZE   --disk-cap SIZE    --thread-cap N    for apps given no such limit\n"
                            "  --landlock-abi N    use no Landlock feature newer than this\n";

typedef struct {
    const char *socket, *cache, *data, *jdk, *idle_seconds, *landlock_abi;
    const char *caps[LIMIT_COUNT];
    bool detach;
} Options;

static bool parse_options(Texts words, Options *options, Error *error) {
    const struct {
        const char *name, **value;
    } known[] = {{"--socket", &options->socket},
                 {"--cache", &options->cache},
                 {"--data", &options->data},
                 {"--jdk", &options->jdk},
                 {"--idle-seconds", &options->idle_seconds},
                 {"--landlock-abi", &options->landlock_abi},
                 {"--memory-cap", &options->caps[LIMIT_MEMORY]},
                 {"--disk-cap", &options->caps[LIMIT_DISK]},
                 {"--thread-cap", &options->caps[LIMIT_THREADS]}};
    for (ArgumentCursor cursor = {.words = words}; cursor.next < words.count;) {
        const char *option = words.items[cursor.next++];
        size_t i = 0;
        while (i < COUNT_OF(known) && !option_is(option, known[i].name)) i++;
        if (i < COUNT_OF(known)) {
            *known[i].value = argument_cursor_value(&cursor, option, error);
            if (!*known[i].value) return false;
        } else if (text_equals(option, "--detach")) {
            options->detach = true;
        } else {
            return error_set(error, "unknown option %s", option);
        }
    }
    return true;
}

/* Leaves `number` alone if there is no text. */
static bool parse_number(const char *text, int *number, Error *error) {
    uint64_t value = 0;
    if (text && (!option_parse_size(text, &value) || value > INT32_MAX))
        return error_set(error, "%s is not a number", text);
    if (text) *number = (int)value;
    return true;
}

/* Resolves the links in as much of the path as exists. */
static const char *resolve(const char *path, Arena *arena) {
    AUTO_FREE char *resolved = realpath(path, NULL);
    if (resolved) return arena_format(arena, "%s", resolved);
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path) return path;
    return arena_format(arena, "%s%s", resolve(arena_copy_text(arena, path, (size_t)(slash - path)), arena), slash);
}

/* A zygote works without a folder that a full disk has no room for, unless that is the socket's. */
static bool settle_folder(const char **path, Arena *arena, Error *error) {
    errno = 0;
    if (!paths_make_user_folder(*path, error) && (**path != '/' || (errno != ENOSPC && errno != EDQUOT))) return false;
    *path = resolve(*path, arena);
    return true;
}

static bool settle_jdk(ZygoteSetup *setup, Arena *arena, Error *error) {
    AUTO_FREE char *resolved = realpath(setup->jdk, NULL);
    if (!resolved) return error_set_errno(error, "%s", setup->jdk);
    const char *named = setup->jdk;
    setup->jdk = arena_format(arena, "%s", resolved);
    setup->jdk_as_named = *named == '/' ? named : setup->jdk;
    return true;
}

/* What the options leave out follows the environment, as it does for `roe run`. */
static bool settle_setup(Options *options, Arena *arena, ZygoteSetup *setup, Error *error) {
    Texts environment = texts_over(environ);
    UserFolders *folders = &setup->folders;
    setup->private_folder = paths_private_folder(arena, error);
    if (!setup->private_folder || !paths_user_folders(&environment, arena, folders, error)) return false;
    setup->jdk = options->jdk ? options->jdk : paths_find_jdk(&environment, arena, error);
    if (!setup->jdk || !settle_jdk(setup, arena, error)) return false;
    if (options->cache) folders->cache = options->cache;
    if (options->data) folders->data = options->data;

    Caller caller;
    caller_describe(&caller, &environment, setup->private_folder);
    const char *socket = options->socket ? options->socket : caller.socket.text, *slash = strrchr(socket, '/');
    folders->runtime = slash ? arena_copy_text(arena, socket, (size_t)(slash - socket) + 1) : ".";
    if (!settle_folder(&folders->runtime, arena, error)) return false;
    options->socket = arena_format(arena, "%s/%s", folders->runtime, slash ? slash + 1 : socket);
    return settle_folder(&folders->cache, arena, error) && settle_folder(&folders->data, arena, error) &&
           parse_number(options->landlock_abi, &setup->landlock_abi, error);
}

static bool settle_caps(const Options *options, ZygoteSetup *setup, Error *error) {
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (options->caps[limit] && !limits_parse(&setup->caps, limit, options->caps[limit], error)) {
            return error_prefix(error, "a cap is written like a limit");
        }
    }
    caps_complete(&setup->caps, setup->folders.cache);
    return true;
}

/* Each app gets its own caller's soft limits and affinity, so the starter's must bind nobody. */
static void shed_starter(void) {
    for (int resource = 0; resource < WIRE_LIMIT_COUNT; resource++) {
        struct rlimit limit;
        if (getrlimit(resource, &limit) != 0) continue;
        rlim_t wanted = resource == RLIMIT_STACK ? STACK_LIMIT_BYTES : resource == RLIMIT_CORE ? 0 : RLIM_INFINITY;
        limit.rlim_cur = MIN(wanted, limit.rlim_max);
        setrlimit(resource, &limit);
    }
    cpu_set_t all;
    memset(&all, UINT8_MAX, sizeof all);
    sched_setaffinity(0, sizeof all, &all);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

/* Returns in a new process, with the descriptor for release_starter. The old one exits, with success only after that.
 */
static int go_to_background(Error *error) {
    int ends[2];
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0) {
        error_set_errno(error, "cannot start the zygote");
        return -1;
    }
    close(ends[pid > 0]);
    if (pid > 0) _exit(read(ends[0], &(char){0}, 1) == 1 ? EXIT_SUCCESS : EXIT_ROE_FAILED);
    setsid();
    return ends[1];
}

static void release_starter(int readiness) {
    AUTO_CLOSE int nowhere = open("/dev/null", O_RDWR);
    for (int stream = 0; stream <= STDERR_FILENO; stream++) dup2(nowhere, stream);
    dprintf(readiness, "ready"); /* if the starter has been killed, others may still come */
    close(readiness);
}

static bool serve(Texts words, Error *error) {
    static Arena arena;
    static ZygoteSetup setup;
    static Supervisor *supervisor;
    Options options = {0};
    umask(S_IRWXG | S_IRWXO);
    if (!parse_options(words, &options, error) || !settle_setup(&options, &arena, &setup, error)) return false;
    if (!settle_caps(&options, &setup, error)) return false;
    int idle_seconds = options.detach ? DETACHED_IDLE_SECONDS : 0;
    if (!parse_number(options.idle_seconds, &idle_seconds, error)) return false;
    shed_starter();
    int readiness = options.detach ? go_to_background(error) : 0;
    if (readiness < 0) return false;
    supervisor = supervisor_new(&setup, options.socket, (unsigned)idle_seconds, error);
    if (!supervisor) return false;
    if (options.detach) release_starter(readiness);
    supervisor_run(supervisor);
    return true;
}

int main(int count, char **arguments) {
    if (count == 3 && text_equals(arguments[1], REMOVE_OPTION)) return !temporary_folder_remove(arguments[2]);
    if (count == 2 && text_equals(arguments[1], "--help")) return fputs(usage, stdout) < 0;
    Error error;
    if (serve(texts_over(arguments + 1), &error)) return EXIT_SUCCESS;
    report("%s", error.message);
    return EXIT_ROE_FAILED;
}
