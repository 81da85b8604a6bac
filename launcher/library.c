/* libroe's client: finds the zygote, starts it when there is none, and sees a request accepted. */
#include "launcher/library.h"

#include "base/program.h"
#include "launcher/installation.h"
#include "launcher/zygote_start.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A zygote that is outdated, dying or just leaving refuses a request once; more than a few is a fault. */
enum { MAXIMUM_ATTEMPTS = 8 };

void *library_fail(const Error *error, RoeError *for_host) {
    if (for_host) snprintf(for_host->message, sizeof for_host->message, "%s", error->message);
    return NULL;
}

/* umask() reads it only by setting it, which the host's other threads could notice. */
static bool read_umask(uint32_t *mask, Error *error) {
    char status[256] = "";
    int file = open("/proc/thread-self/status", O_RDONLY | O_CLOEXEC);
    const char *line = read(file, status, sizeof status - 1) > 0 ? strstr(status, "\nUmask:") : NULL;
    if (file >= 0) close(file);
    if (line) *mask = (uint32_t)strtoul(line + strlen("\nUmask:"), NULL, 8);
    return line || error_set(error, "cannot read /proc/thread-self/status");
}

static RoeClient *client_new(const Texts *environment) {
    size_t list_bytes = (environment->count + 1) * sizeof(char *), text_bytes = 0;
    VECTOR_FOR_EACH (variable, environment) text_bytes += strlen(*variable) + 1;
    RoeClient *client = calloc(1, sizeof *client + list_bytes + text_bytes);
    if (!client) return NULL;
    client->state = &client->state_storage;
    char *next = (char *)client->environment + list_bytes;
    for (size_t i = 0; i < environment->count; i++) {
        client->environment[i] = next;
        next = stpcpy(next, environment->items[i]) + 1;
    }
    return client;
}

/* The host may move to another directory afterwards. */
static void anchor_socket(RoeClient *client) {
    ShortText *socket = &client->caller.socket, relative = *socket;
    if (!getcwd(client->directory, sizeof client->directory)) client->directory[0] = 0;
    if (socket->text[0] == '/' || !client->directory[0]) return;
    short_text_set(socket, client->directory);
    short_text_add(socket, "/");
    short_text_add(socket, relative.text);
}

RoeClient *roe_open(const char *installation, RoeError *error) {
    Error cause;
    Texts environment = environ ? texts_over(environ) : (Texts){0};
    RoeClient *client = client_new(&environment);
    if (!client) return library_fail(&(Error){.message = "out of memory"}, error);
    for (int stream = 0; stream <= STDERR_FILENO; stream++) client->has_stream[stream] = fcntl(stream, F_GETFD) >= 0;
    if (!installation_find(installation, client->private_folder, &cause) ||
        !read_umask(&client->caller.umask, &cause)) {
        free(client);
        return library_fail(&cause, error);
    }
    caller_describe(&client->caller, &environment, client->private_folder);
    anchor_socket(client);
    return client;
}

void roe_close(RoeClient *client) {
    int spare = client ? spare_connection_take(&client->state->spare) : -1;
    if (spare >= 0) close(spare);
    free(client);
}

/* Another process does the work, since it takes a lock that a fork of the host could hold on to. Its status may be
 * lost to a host that reaps its own children, so the sign of failure is that it said something. */
static bool start_zygote(const RoeClient *client, Error *error) {
    ShortText program;
    short_text_set(&program, client->private_folder);
    short_text_add(&program, "/roe-command");
    const char *arguments[] = {program.text, ZYGOTE_START_COMMAND, client->caller.socket.text, client->directory, NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return error_set_errno(error, "cannot start the zygote");
    pid_t pid = program_start(&(Program){arguments, client->environment, (const int[]){-1, -1, ends[1]}, 3}, error);
    if (pid > 0) TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    char complaint[sizeof error->message] = "";
    bool has_complained = read(ends[0], complaint, sizeof complaint - 1) > 0;
    close(ends[0]);
    close(ends[1]);
    const char *cause = report_text(complaint);
    return has_complained ? error_set(error, "%.*s", (int)strcspn(cause, "\n"), cause) : pid > 0;
}

int library_connect(const RoeClient *client, Error *error) {
    const Caller *caller = &client->caller;
    const char *socket = caller->socket.text;
    int connection = caller->socket.is_cut ? -ENAMETOOLONG : connection_open(socket);
    for (int attempt = 0; attempt < MAXIMUM_ATTEMPTS; attempt++) {
        bool is_absent = zygote_is_absent(connection) && !caller->is_socket_given;
        if (!is_absent && connection != -EINTR) break;
        if (is_absent && !start_zygote(client, error)) return -1;
        do connection = connection_open(socket);
        while (connection == -EINTR);
    }
    connection = connection_move_above_streams(connection);
    if (connection >= 0) return connection;
    errno = -connection;
    if (errno == EPERM) {
        error_set(error, "the zygote at %s is another user's", socket);
    } else {
        error_set_errno(error, "cannot reach the zygote at %s", socket);
    }
    return -1;
}

/* A supervisor sends the receipt before it acts, so without one the app has not run. A refusal stays to be read. */
static int await_receipt(int connection) {
    uint32_t status;
    /* Waiting in recv, it would be woken for nothing when the supervisor reads the request. */
    poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, -1);
    ssize_t got = TEMP_FAILURE_RETRY(recv(connection, &status, sizeof status, MSG_PEEK));
    if (got != sizeof status || status == WIRE_STATUS_RETRY) return -ECONNRESET;
    if (status == WIRE_STATUS_ACCEPTED) recv(connection, &status, sizeof status, 0);
    return 0;
}

/* Not for a host that launches only once. The system zygote checks a caller as it connects, so it gets none either. */
static void open_spare(const RoeClient *client) {
    if (__atomic_exchange_n(&client->state->has_launched, true, __ATOMIC_RELAXED) && !client->caller.is_socket_given)
        spare_connection_open(&client->state->spare, client->caller.socket.text);
}

/* Returns 0, or an errno negated. */
static int send_and_await_receipt(const RoeClient *client, int connection, const RunRequest *request) {
    int failure = connection_send_run(connection, request);
    if (failure) return failure;
    open_spare(client);
    return await_receipt(connection);
}

/* A host that names a stream which it has closed must not give the app the spare, which may have that number now. */
static int take_spare(const RoeClient *client, const RunRequest *request) {
    int spare = spare_connection_take(&client->state->spare);
    for (int stream = 0; stream <= STDERR_FILENO && spare >= 0; stream++) {
        if (request->descriptors[stream] != spare) continue;
        close(spare);
        return -EBADF;
    }
    return spare;
}

int library_submit(const RoeClient *client, RunRequest *request, Error *error) {
    request->caller = &client->caller;
    request->wants_receipt = true;
    int failure = -ECONNRESET;
    for (int attempt = 0; attempt < MAXIMUM_ATTEMPTS && failure == -ECONNRESET; attempt++) {
        /* After a refusal, a spare would lead to the same zygote. */
        int connection = attempt ? -1 : take_spare(client, request);
        if (connection == -EBADF) {
            error_set(error, "a descriptor for one of the app's streams is not open");
            return -1;
        }
        if (connection < 0) connection = library_connect(client, error);
        if (connection < 0) return -1;
        failure = send_and_await_receipt(client, connection, request);
        if (!failure) return connection;
        close(connection);
    }
    errno = -failure;
    if (errno == E2BIG) {
        error_set(error, "the arguments and environment exceed %zu MiB or %d words", WIRE_MAXIMUM_REQUEST_BYTES / MIB,
                  WIRE_MAXIMUM_TEXTS);
    } else {
        error_set_errno(error, "the zygote at %s does not take the request", client->caller.socket.text);
    }
    return -1;
}
