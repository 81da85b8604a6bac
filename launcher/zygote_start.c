#include "launcher/zygote_start.h"

#include "base/file.h"
#include "base/java_options.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/program.h"
#include "launcher/connection.h"
#include "launcher/stored_list.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

/* A zygote watches the name that it is given, so a JAVA_HOME that is a link can be moved to a newer JDK. */
static const char *name_jdk(Invocation *invocation) {
    const char *jdk = paths_find_jdk(&invocation->environment, &invocation->arena, &invocation->error);
    const char *named = texts_find_variable(&invocation->environment, "JAVA_HOME");
    AUTO_FREE char *resolved = named && *named == '/' ? realpath(named, NULL) : NULL;
    return jdk && resolved && text_equals(jdk, resolved) ? named : jdk;
}

/* The program exits once the socket listens, or says on its standard error why it cannot. */
static bool start(Invocation *invocation, const UserFolders *folders, const char *socket, const Texts *options) {
    Arena *arena = &invocation->arena;
    const char *jdk = name_jdk(invocation);
    const char *usual[] = {
        arena_format(arena, "%s/../../bin/roe-zygote", invocation->private_folder),
        "--detach",
        arena_format(arena, "--socket=%s%s", folders->runtime, strrchr(socket, '/')),
        arena_format(arena, "--cache=%s", folders->cache),
        arena_format(arena, "--data=%s", folders->data),
        "--jdk",
        jdk,
    };
    if (!jdk) return false;
    Texts arguments = {0};
    for (size_t i = 0; i < COUNT_OF(usual); i++) VECTOR_PUSH_IN(arena, &arguments, usual[i]);
    VECTOR_FOR_EACH (option, options) VECTOR_PUSH_IN(arena, &arguments, *option);
    VECTOR_PUSH_IN(arena, &arguments, NULL);
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return error_set_errno(&invocation->error, "cannot start the zygote");
    AUTO_CLOSE int complaints = ends[0];
    pid_t pid = program_start(&(Program){arguments.items, NULL, (const int[]){-1, -1, ends[1]}, 3}, &invocation->error);
    close(ends[1]);
    if (pid < 0) return false;
    char text[sizeof invocation->error.message] = "";
    ssize_t length = read(complaints, text, sizeof text - 1);
    waitpid(pid, NULL, 0);
    AUTO_CLOSE int connection = connection_open(socket);
    if (connection >= 0 || length <= 0) return true;
    const char *cause = report_text(text);
    return error_set(&invocation->error, "%.*s", (int)strcspn(cause, "\n"), cause);
}

/* Once it has answered, it has left its socket to a successor. */
static bool retire(int connection, Error *error) {
    Reply reply;
    return (connection_send_command(connection, REQUEST_RETIRE) == 0 &&
            connection_receive(connection, false, &reply) == 0 && reply.status == 0) ||
           error_set(error, "the running zygote does not give way: try `roe zygote stop`");
}

/* Of many callers that find no zygote, one starts it while the others wait for the lock. That is a file, because an app
 * that may list the folder could lock the folder. With options, a running zygote is replaced. */
static bool ensure(Invocation *invocation, const char *socket, const Texts *options) {
    Arena *arena = &invocation->arena;
    Error *error = &invocation->error;
    UserFolders folders;
    if (!paths_user_folders(&invocation->environment, arena, &folders, error) ||
        !paths_make_user_folder(folders.runtime, error)) {
        return false;
    }
    AUTO_CLOSE int lock = open(arena_format(arena, "%s/lock", folders.runtime), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0 || flock(lock, LOCK_EX) != 0) return error_set_errno(error, "cannot lock %s", folders.runtime);
    AUTO_CLOSE int connection = connection_open(socket);
    if (!options->count && !zygote_is_absent(connection)) return true;
    return (connection < 0 || retire(connection, error)) && start(invocation, &folders, socket, options);
}

/* The image is built here, where the user sees it, and while any running zygote still serves. */
static bool add_list(Invocation *invocation, const char *path, Texts *options) {
    Arena *arena = &invocation->arena;
    Error *error = &invocation->error;
    UserFolders folders;
    const char *jdk = paths_find_jdk(&invocation->environment, arena, error);
    if (!jdk || !paths_user_folders(&invocation->environment, arena, &folders, error)) return false;
    const char *stored = stored_list_prepare(path, invocation->private_folder, jdk, folders.cache, arena, error);
    if (!stored) return false;
    AUTO_FREE char *resolved = realpath(path, NULL); /* for the status: the zygote starts in another directory */
    VECTOR_PUSH_IN(arena, options, arena_format(arena, "--preloaded-classes=%s", resolved ?: path));
    VECTOR_PUSH_IN(arena, options, arena_format(arena, "--stored-list=%s", stored));
    return true;
}

bool zygote_start_with_options(Invocation *invocation, const Caller *caller, Texts given) {
    Error *error = &invocation->error;
    if (caller->is_socket_given)
        return error_set(error,
                         "ROE_SOCKET names a zygote that is not roe's to start: run roe-zygote with these options");
    /* Its successor, which `roe run` would start, would lack the options. */
    Texts options = {0};
    VECTOR_PUSH_IN(&invocation->arena, &options, "--idle-seconds=0");
    VECTOR_FOR_EACH (word, &given) VECTOR_PUSH_IN(&invocation->arena, &options, *word);
    const char *list = NULL;
    for (ArgumentCursor cursor = {.words = given}; cursor.next < given.count;) {
        const char *word = given.items[cursor.next++];
        if (option_is(word, "--preloaded-classes") && !(list = argument_cursor_value(&cursor, word, error)))
            return false;
    }
    return (!list || add_list(invocation, list, &options)) && ensure(invocation, caller->socket.text, &options);
}

int zygote_start_command(Invocation *invocation) {
    const Texts *arguments = &invocation->arguments;
    if (arguments->count != 2 || arguments->items[0][0] != '/') {
        error_set(&invocation->error, "the zygote's socket has no absolute path");
        return FAILED;
    }
    /* Only a relative ROE_HOME or JAVA_HOME needs the directory, and that one is then found wanting. */
    bool has_moved = chdir(arguments->items[1]) == 0;
    (void)has_moved;
    return ensure(invocation, arguments->items[0], &(Texts){0}) ? EXIT_SUCCESS : FAILED;
}
