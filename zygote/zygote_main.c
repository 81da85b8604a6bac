/* roe-zygote: reads its options, sheds what it inherited, and becomes a supervisor or a part of the system zygote. */
#include "base/file.h"
#include "base/help.h"
#include "base/memory.h"
#include "launcher/caller.h"
#include "launcher/stored_list.h"
#include "zygote/installed/system_store.h"
#include "zygote/limits/caps.h"
#include "zygote/listener.h"
#include "zygote/options.h"
#include "zygote/supervisor.h"
#include "zygote/system/activation.h"
#include "zygote/system/link.h"
#include "zygote/system/log.h"
#include "zygote/system/manager.h"
#include "zygote/system/router.h"
#include "zygote/temporary.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DETACHED_IDLE_SECONDS = 30 * 60,
    MEMBER_IDLE_SECONDS = 5 * 60,
    DEFAULT_MAXIMUM_SUPERVISORS = 2048,
    ROUTER_SPARE_DESCRIPTORS = 256,
    STACK_LIMIT_BYTES = 8 * MIB,
};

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

static const char *make_absolute(const char *path, Arena *arena) {
    AUTO_FREE char *directory = *path == '/' ? NULL : getcwd(NULL, 0);
    return directory ? arena_format(arena, "%s/%s", directory, path) : path;
}

static bool settle_programs(const ZygoteOptions *options, Arena *arena, ZygoteSetup *setup, Error *error) {
    Texts environment = texts_over(environ);
    setup->private_folder = paths_private_folder(arena, error);
    if (!setup->private_folder) return false;
    const char *named = options->jdk ? options->jdk : paths_find_jdk(&environment, arena, error);
    if (!named) return false;
    AUTO_FREE char *resolved = realpath(named, NULL);
    if (!resolved) return error_set_errno(error, "%s", named);
    setup->jdk = arena_format(arena, "%s", resolved);
    setup->jdk_as_named = *named == '/' ? named : setup->jdk;
    setup->pool_size = DEFAULT_POOL_SIZE;
    if (!zygote_options_parse_number(options->pool, &setup->pool_size, error) || setup->pool_size > MAXIMUM_POOL_SIZE) {
        return error_set(error, "--pool takes a number from 0 to %d, not %s", MAXIMUM_POOL_SIZE, options->pool);
    }
    return zygote_options_parse_number(options->landlock_abi, &setup->landlock_abi, error);
}

static const char *folder_of(const char *path, Arena *arena) {
    const char *slash = strrchr(path, '/');
    return slash ? arena_copy_text(arena, path, (size_t)(slash - path) + 1) : ".";
}

/* What the options leave out follows the environment, as it does for `roe run`. */
static bool settle_user_folders(ZygoteOptions *options, Arena *arena, ZygoteSetup *setup, Error *error) {
    Texts environment = texts_over(environ);
    UserFolders *folders = &setup->folders;
    if (!paths_user_folders(&environment, arena, folders, error)) return false;
    if (options->cache) folders->cache = options->cache;
    if (options->data) folders->data = options->data;
    if (!options->socket && !options->is_system) {
        Caller caller;
        caller_describe(&caller, &environment, setup->private_folder);
        options->socket = arena_format(arena, "%s", caller.socket.text);
    }
    if (options->socket) folders->runtime = folder_of(options->socket, arena);
    if (!settle_folder(&folders->runtime, arena, error)) return false;
    if (options->socket) options->socket = arena_format(arena, "%s/%s", folders->runtime, basename(options->socket));
    return settle_folder(&folders->cache, arena, error) && settle_folder(&folders->data, arena, error);
}

/* Those of root's system zygote. Its cache folder has one for each uid. */
static bool settle_shared_folders(ZygoteOptions *options, Arena *arena, UserFolders *folders, Error *error) {
    Texts environment = texts_over(environ);
    const char *home = getenv("ROE_HOME");
    const char *cache = options->cache  ? options->cache
                        : home && *home ? arena_format(arena, "%s/users", home)
                                        : "/var/cache/roe";
    const char *store = options->data ? options->data : system_store_folder(&environment, arena);
    if (!paths_make_open_folder(cache, error) || !system_store_make(store, error)) return false;
    *folders = (UserFolders){.cache = resolve(cache, arena), .data = resolve(store, arena)};
    if (!options->socket) return true;
    options->socket = make_absolute(options->socket, arena);
    if (!paths_make_open_folder(folder_of(options->socket, arena), error)) return false;
    folders->runtime = resolve(folder_of(options->socket, arena), arena);
    return true;
}

static bool settle_caps(const ZygoteOptions *options, ZygoteSetup *setup, Error *error) {
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (options->caps[limit] && !limits_parse(&setup->caps, limit, options->caps[limit], error)) {
            return error_prefix(error, "a cap is written like a limit");
        }
    }
    caps_complete(&setup->caps, setup->folders.cache);
    return true;
}

/* The options then name the stored list, for the system zygote's other processes. */
static bool settle_list(ZygoteOptions *options, Arena *arena, ZygoteSetup *setup, Error *error) {
    if (!options->preloaded_classes) return true;
    if (!options->stored_list) {
        options->stored_list = stored_list_prepare(options->preloaded_classes, setup->private_folder, setup->jdk,
                                                   setup->folders.cache, arena, error);
    }
    setup->list_name = options->preloaded_classes = make_absolute(options->preloaded_classes, arena);
    setup->stored_list = options->stored_list;
    return setup->stored_list != NULL;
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

/* Apps that are asked for in Android's form start in `/`. An empty element would be that folder. */
static const char *anchor_class_path(const char *text, Arena *arena) {
    Texts given = {0}, anchored = {0};
    if (text) texts_split(&given, arena, text, ':');
    VECTOR_FOR_EACH (path, &given) {
        if (**path) VECTOR_PUSH_IN(arena, &anchored, make_absolute(*path, arena));
    }
    return anchored.count ? texts_join(&anchored, arena, ':') : NULL;
}

/* The other processes stand in `/` and have no environment, so they are told all that has been settled. */
static Texts command_for_members(ZygoteOptions options, const ZygoteSetup *setup, Arena *arena) {
    options.data = setup->folders.data;
    options.socket_folder = setup->folders.runtime;
    options.jdk = setup->jdk_as_named;
    options.class_path = anchor_class_path(options.class_path ? options.class_path : getenv("CLASSPATH"), arena);
    Texts command = {0};
    VECTOR_PUSH_IN(arena, &command,
                   resolve(arena_format(arena, "%s/../../bin/roe-zygote", setup->private_folder), arena));
    zygote_options_append_for_member(&options, arena, &command);
    return command;
}

static bool serve_as_router(ZygoteOptions *options, Arena *arena, ZygoteSetup *setup, Error *error) {
    bool is_shared = geteuid() == 0;
    int maximum = DEFAULT_MAXIMUM_SUPERVISORS, socket = -1;
    if (!options->socket && (socket = activation_take(options->socket_name, error)) < 0) return false;
    if (!(is_shared ? settle_shared_folders(options, arena, &setup->folders, error)
                    : settle_user_folders(options, arena, setup, error)) ||
        !settle_caps(options, setup, error) || !zygote_options_parse_number(options->idle_seconds, &(int){0}, error) ||
        !zygote_options_parse_number(options->maximum_supervisors, &maximum, error) ||
        !settle_list(options, arena, setup, error)) {
        return false;
    }
    RouterSetup router = {.is_shared = is_shared,
                          .store = setup->folders.data,
                          .cache_folder = setup->folders.cache,
                          .member_command = command_for_members(*options, setup, arena),
                          .maximum_supervisors =
                              (size_t)MIN(maximum, MAX(getdtablesize() - ROUTER_SPARE_DESCRIPTORS, 1)),
                          .starts_manager = options->starts_manager};
    Listener listener;
    router.socket = options->socket ? listener_open(&listener, options->socket, SOMAXCONN, error) : socket;
    if (router.socket < 0) return false;
    if (options->socket && is_shared) chmod(options->socket, DEFFILEMODE);
    if (options->nice_name) prctl(PR_SET_NAME, options->nice_name);
    CHECK(chdir("/") == 0);
    bool is_orderly = router_run(&router, error);
    if (options->socket) listener_unlink(&listener);
    return is_orderly;
}

/* Returns when the supervisor has finished, or at once if it cannot start. */
static bool supervise(ZygoteOptions *options, Arena *arena, ZygoteSetup *setup, int idle_seconds, Error *error) {
    static Supervisor *supervisor;
    if (!settle_caps(options, setup, error) ||
        !zygote_options_parse_number(options->idle_seconds, &idle_seconds, error) ||
        !settle_list(options, arena, setup, error))
        return false;
    int readiness = options->detach ? go_to_background(error) : 0;
    if (readiness < 0) return false;
    supervisor = supervisor_new(setup, options->socket, (unsigned)idle_seconds, error);
    if (!supervisor) return false;
    if (options->detach) release_starter(readiness);
    supervisor_run(supervisor);
    return true;
}

static bool serve_as_member(ZygoteOptions *options, Arena *arena, ZygoteSetup *setup, Error *error) {
    bool is_manager = text_equals(options->role, ROLE_MANAGER);
    Membership membership;
    if (!options->data || !(is_manager || options->cache))
        return error_set(error, "--role is for the system zygote to give");
    if (!member_join(options->cache, arena, &membership, error)) return false;
    if (is_manager) return manager_run(options->data, error);
    prctl(PR_SET_NAME, "roe-supervisor");
    log_make_private();
    setup->link = system_link_new(
        &membership, &(AndroidSetup){options->class_path, options->vm_options, options->abi_list ?: "x86_64"});
    setup->folders = (UserFolders){options->cache, options->socket_folder ?: options->cache, options->data};
    return settle_programs(options, arena, setup, error) && settle_folder(&setup->folders.cache, arena, error) &&
           supervise(options, arena, setup, MEMBER_IDLE_SECONDS, error);
}

static bool serve(Texts words, Error *error) {
    static Arena arena;
    static ZygoteSetup setup;
    ZygoteOptions options;
    umask(S_IRWXG | S_IRWXO);
    if (!zygote_options_parse(words, &arena, &options, error)) return false;
    shed_starter();
    if (options.role) {
        if (serve_as_member(&options, &arena, &setup, error)) return true;
        if (text_equals(options.role, ROLE_SUPERVISOR)) member_refuse_all(error);
        return false;
    }
    if (!settle_programs(&options, &arena, &setup, error)) return false;
    if (options.is_system) return serve_as_router(&options, &arena, &setup, error);
    return settle_user_folders(&options, &arena, &setup, error) &&
           supervise(&options, &arena, &setup, options.detach ? DETACHED_IDLE_SECONDS : 0, error);
}

int main(int count, char **arguments) {
    if (count == 3 && text_equals(arguments[1], REMOVE_OPTION)) return !temporary_folder_remove(arguments[2]);
    if (help_is_wanted("programs/roe-zygote", texts_over(arguments + 1)))
        return help_print("programs/roe-zygote", stdout);
    Error error;
    if (serve(texts_over(arguments + 1), &error)) return EXIT_SUCCESS;
    report("%s", error.message);
    return EXIT_ROE_FAILED;
}
