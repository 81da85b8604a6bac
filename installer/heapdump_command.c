/* `roe heapdump`. The app writes to a pipe, and this process copies from there into a file that it has made itself.
 * The app may be hostile, so it gets a bounded time and size, and only a whole dump is kept. */
#include "base/file.h"
#include "base/heap_dump_place.h"
#include "base/hprof_format.h"
#include "installer/commands.h"
#include "installer/running_apps.h"
#include "zygote/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

enum {
    ANSWER_PATIENCE_MS = 5 * 1000,
    COLLECTION_PATIENCE_MS = 60 * 1000, /* from the file's header on */
    SLOWEST_BYTES_PER_MS = 1024,
    START_POLL_US = 10 * 1000,
    PIPE_BYTES = MIB,
};

/* An object of 8 bytes takes 17, and the heap holds 32 GiB. */
#define LARGEST_DUMP_BYTES (70 * GIB)

typedef struct {
    const char *subject; /* the pid */
    int pipe, file;
    int64_t patience_ms; /* what is left of it: only waiting for the app uses it up */
    uint64_t size_bytes;
    uint8_t *buffer;
    size_t held_bytes, taken_bytes; /* of the buffer: what has been read, and what of that belongs in the file */
    Error *error;
} Copy;

static const char *partial_path;

static void remove_partial_file(int signal) {
    unlink(partial_path);
    raise(signal);
}

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Asking */

/* The request is announced with SIGQUIT, which would end an app that has only just begun to start. */
static bool await_handler(const RunningApp *app, Arena *arena, Error *error) {
    const char *path = arena_format(arena, "/proc/%u/status", app->pid);
    for (int64_t deadline_ms = now_ms() + ANSWER_PATIENCE_MS; now_ms() < deadline_ms; usleep(START_POLL_US)) {
        SCOPED_BUFFER(status);
        if (!file_read(path, &status, error)) return false;
        const char *caught = strstr(buffer_text(&status), "\nSigCgt:");
        if (caught && strtoull(strchr(caught, ':') + 1, NULL, 16) >> (SIGQUIT - 1) & 1) return true;
    }
    return error_set(error, "app %u does not answer", app->pid);
}

/* The app's supervisor connects before it replies. Anyone else could, too. */
static int accept_pipe(int listener, const RunningApp *app) {
    for (;;) {
        AUTO_CLOSE int connection = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
        struct ucred peer;
        int pipe = -1, count = 0;
        if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0) return -1;
        if (peer.uid != app->uid) continue;
        receive_with_descriptors(connection, &(struct iovec){&(char){0}, 1}, 1, &pipe, &count, 1);
        if (pipe >= 0) return pipe;
    }
}

static bool request_pipe(Invocation *invocation, const RunningApp *app, int *pipe) {
    Error *error = &invocation->error;
    if (geteuid() != 0 && geteuid() != app->uid) {
        return error_set(error, "app %u has a uid of its own, so only root may see its heap", app->pid);
    }
    if (!await_handler(app, &invocation->arena, error)) return false;
    AUTO_CLOSE int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    /* Given no name, the kernel picks an abstract one. */
    if (bind(listener, &name, sizeof name.sun_family) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, &name, &(socklen_t){sizeof name}) != 0) {
        return error_set_errno(error, "cannot make a socket");
    }
    RunningApps asked = {0};
    const char *question = arena_format(&invocation->arena, QUESTION_DUMP_HEAP "%u %s", app->pid, name.sun_path + 1);
    bool is_whole = running_apps_ask(invocation, question, &asked, error);
    *pipe = accept_pipe(listener, app);
    if (*pipe < 0)
        return is_whole && error_set(error, "app %u has ended, or its zygote cannot reach this process", app->pid);
    fcntl(*pipe, F_SETPIPE_SZ, PIPE_BYTES);
    return true;
}

/* Copying */

static bool await_bytes(Copy *copy) {
    int64_t start_ms = now_ms();
    struct pollfd wanted = {.fd = copy->pipe, .events = POLLIN};
    bool has_come = copy->patience_ms > 0 && poll(&wanted, 1, (int)copy->patience_ms) != 0;
    copy->patience_ms -= now_ms() - start_ms;
    return has_come || error_set(copy->error, "app %s does not answer", copy->subject);
}

static bool write_taken(Copy *copy) {
    bool is_written = file_write_all(copy->file, copy->buffer, copy->taken_bytes);
    copy->taken_bytes = copy->held_bytes = 0;
    return is_written || error_set_errno(copy->error, "cannot write the dump");
}

/* A dump has a small record for each name, so it is read in large pieces whatever is wanted next. */
static bool refill(Copy *copy) {
    if (!write_taken(copy)) return false;
    ssize_t got;
    while ((got = read(copy->pipe, copy->buffer, PIPE_BYTES)) < 0) {
        if (!await_bytes(copy)) return false;
    }
    copy->held_bytes = (size_t)got;
    copy->patience_ms = MIN(copy->patience_ms + got / SLOWEST_BYTES_PER_MS, COLLECTION_PATIENCE_MS);
    return got || error_set(copy->error, "app %s ended, or gave up, before its dump was whole", copy->subject);
}

/* `seen` gets the bytes too, unless it is NULL. */
static bool copy_bytes(Copy *copy, uint64_t size_bytes, uint8_t *seen) {
    copy->size_bytes += size_bytes;
    if (copy->size_bytes > LARGEST_DUMP_BYTES)
        return error_set(copy->error, "app %s sends more than a heap", copy->subject);
    while (size_bytes) {
        if (copy->taken_bytes == copy->held_bytes && !refill(copy)) return false;
        size_t step_bytes = MIN(size_bytes, copy->held_bytes - copy->taken_bytes);
        if (seen) seen = mempcpy(seen, copy->buffer + copy->taken_bytes, step_bytes);
        copy->taken_bytes += step_bytes;
        size_bytes -= step_bytes;
    }
    return true;
}

static bool copy_dump(Copy *copy) {
    uint8_t file_header[HPROF_FILE_HEADER_BYTES], header[HPROF_RECORD_HEADER_BYTES];
    if (!copy_bytes(copy, sizeof file_header, file_header)) return false;
    if (memcmp(file_header, HPROF_MAGIC, sizeof HPROF_MAGIC) != 0) {
        return error_set(copy->error, "what app %s sends is no heap dump", copy->subject);
    }
    copy->patience_ms = COLLECTION_PATIENCE_MS;
    for (;;) {
        if (!copy_bytes(copy, sizeof header, header)) return false;
        if (header[0] == HPROF_END) return write_taken(copy);
        uint32_t body_bytes;
        memcpy(&body_bytes, header + sizeof header - sizeof body_bytes, sizeof body_bytes);
        if (!copy_bytes(copy, be32toh(body_bytes), NULL)) return false;
    }
}

static void remove_file_if_interrupted(const char *path) {
    static const int signals[] = {SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    partial_path = path;
    struct sigaction action = {.sa_handler = remove_partial_file, .sa_flags = SA_RESETHAND}, old;
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) sigaction(signals[i], &action, NULL);
    }
}

int heapdump_command(Invocation *invocation) {
    if (invocation->arguments.count != 2) return invocation_show_usage(invocation, "heapdump");
    const char *subject = invocation->arguments.items[0], *path = invocation->arguments.items[1];
    RunningApps apps = {0};
    bool is_whole = running_apps_list(invocation, &apps, &invocation->error);
    const RunningApp *app = running_apps_find(&apps, subject);
    if (!app && !is_whole) return FAILED;
    if (!app) {
        report("no running app that you may see has the pid %s", subject);
        return EXIT_FAILURE;
    }
    AUTO_CLOSE int file = heap_dump_file_create(AT_FDCWD, path);
    if (file < 0) {
        error_set_errno(&invocation->error, "cannot create %s", path);
        return FAILED;
    }
    remove_file_if_interrupted(path);
    Copy copy = {.subject = subject,
                 .pipe = -1,
                 .file = file,
                 .patience_ms = ANSWER_PATIENCE_MS,
                 .buffer = ARENA_ARRAY(&invocation->arena, uint8_t, PIPE_BYTES),
                 .error = &invocation->error};
    bool is_copied = request_pipe(invocation, app, &copy.pipe) && copy_dump(&copy);
    file_close(&copy.pipe);
    if (!is_copied) unlink(path);
    return is_copied ? EXIT_SUCCESS : FAILED;
}
