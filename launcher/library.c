#include "launcher/library.h"

#include "base/file.h"
#include "base/paths.h"
#include "base/program.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

/* A zygote that is outdated, or idle and just leaving, refuses a request once; more than a few is a fault. */
enum { MAXIMUM_ATTEMPTS = 5 };

static bool is_absent(int failure) {
    return failure == -ENOENT || failure == -ECONNREFUSED || failure == -ENOTDIR;
}

/* The program exits once the socket listens, or says on its standard error why it cannot. */
static bool start_zygote(const char *const *arguments, const char *socket, Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) return error_set_errno(error, "cannot start the zygote");
    AUTO_CLOSE int complaints = ends[0];
    pid_t pid = program_start(&(Program){arguments, NULL, (const int[]){-1, -1, ends[1]}, 3}, error);
    close(ends[1]);
    if (pid < 0) return false;
    char text[sizeof error->message] = "";
    ssize_t length = TEMP_FAILURE_RETRY(read(complaints, text, sizeof text - 1));
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    AUTO_CLOSE int connection = connection_open(socket);
    if (connection >= 0 || length <= 0) return true;
    const char *cause = report_text(text);
    return error_set(error, "%.*s", (int)strcspn(cause, "\n"), cause);
}

/* Of many callers that find no zygote, one starts it while the others wait for the lock. That is a file, because an app
 * that may list the folder could lock the folder. */
static bool ensure_zygote(const char *socket, const Texts *environment, const char *private_folder, Error *error) {
    SCOPED_ARENA(arena);
    UserFolders folders;
    if (!paths_user_folders(environment, &arena, &folders, error) || !paths_make_user_folder(folders.runtime, error)) {
        return false;
    }
    AUTO_CLOSE int lock = open(arena_format(&arena, "%s/lock", folders.runtime), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0 || TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) != 0) {
        return error_set_errno(error, "cannot lock %s", folders.runtime);
    }
    AUTO_CLOSE int connection = connection_open(socket);
    if (!is_absent(connection)) return true;
    const char *jdk = paths_find_jdk(environment, &arena, error);
    const char *arguments[] = {
        arena_format(&arena, "%s/../../bin/roe-zygote", private_folder),
        "--detach",
        arena_format(&arena, "--socket=%s%s", folders.runtime, strrchr(socket, '/')),
        arena_format(&arena, "--cache=%s", folders.cache),
        arena_format(&arena, "--data=%s", folders.data),
        "--jdk",
        jdk,
        NULL,
    };
    return jdk && start_zygote(arguments, socket, error);
}

int roe_connect(const Caller *caller, const Texts *environment, const char *private_folder, Error *error) {
    const char *socket = caller->socket.text;
    int connection = caller->socket.is_cut ? -ENAMETOOLONG : connection_open(socket);
    if (is_absent(connection) && !caller->is_socket_given) {
        if (!ensure_zygote(socket, environment, private_folder, error)) return -1;
        connection = connection_open(socket);
    }
    if (connection >= 0) return connection;
    errno = -connection;
    if (errno == EPERM) {
        error_set(error, "the zygote at %s is another user's", socket);
    } else {
        error_set_errno(error, "cannot reach the zygote at %s", socket);
    }
    return -1;
}

bool roe_run(const RoeLaunch *launch, Reply *reply, Error *error) {
    Caller caller;
    caller_describe(&caller, &launch->environment, launch->private_folder);
    caller_read_umask(&caller);
    RunRequest request = {.caller = &caller, .arguments = launch->arguments, .environment = launch->environment};
    memcpy(request.descriptors, launch->descriptors, sizeof request.descriptors);
    int failure = -ECONNRESET;
    for (int attempt = 0; attempt < MAXIMUM_ATTEMPTS && failure == -ECONNRESET; attempt++) {
        AUTO_CLOSE int connection = roe_connect(&caller, &launch->environment, launch->private_folder, error);
        if (connection < 0) return false;
        failure = connection_send_run(connection, &request);
        if (!failure) failure = connection_receive(connection, launch->forward_signals, reply);
    }
    if (failure == -E2BIG) {
        return error_set(error, "the arguments and environment exceed %zu MiB", WIRE_MAXIMUM_REQUEST_BYTES / MIB);
    }
    errno = -failure;
    return !failure || error_set_errno(error, "the zygote at %s does not take the request", caller.socket.text);
}
