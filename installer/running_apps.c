#include "installer/running_apps.h"

#include "base/file.h"
#include "launcher/library.h"
#include "launcher/zygote_sockets.h"
#include "zygote/channel.h"

#include <errno.h>
#include <poll.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <unistd.h>

/* SIGKILL waits for a system call that is stuck on a device. */
enum { DEATH_DEADLINE_MS = 5000, MAXIMUM_ATTEMPTS = 8 };

static void decode(Bytes answer, Arena *arena, RunningApps *apps) {
    for (Reader reader = reader_over(answer); reader_remaining(&reader);) {
        RunningApp app = {.pid = reader_u32(&reader)};
        app.uid = reader_u32(&reader);
        app.launcher = reader_u32(&reader);
        app.is_installed = reader_u8(&reader);
        app.is_zygote = reader_u8(&reader);
        app.wall_ms = reader_u64(&reader);
        size_t length = strnlen((const char *)reader.bytes + reader.position, reader_remaining(&reader));
        const uint8_t *name = reader_take(&reader, length + 1);
        if (!name) return;
        app.name = arena_copy_text(arena, (const char *)name, length);
        VECTOR_PUSH_IN(arena, apps, app);
    }
}

/* Returns the answer's file, if one came, and leaves the reply to be read. */
static int receive_answer(int connection) {
    uint32_t status = 0;
    int file = -1, count = 0;
    if (TEMP_FAILURE_RETRY(recv(connection, &status, sizeof status, MSG_PEEK)) > 0 && status == WIRE_STATUS_ACCEPTED)
        receive_with_descriptors(connection, &(struct iovec){&status, sizeof status}, 1, &file, &count, 1);
    return file;
}

static bool ask_at(Invocation *invocation, const char *socket, const char *question, RunningApps *apps, Error *error) {
    for (int attempt = 0; attempt < MAXIMUM_ATTEMPTS; attempt++) {
        bool is_given = invocation->client->caller.is_socket_given;
        AUTO_CLOSE int connection = is_given ? library_connect(invocation->client, error) : connection_open(socket);
        if (connection < 0) return !is_given; /* a dead zygote has no apps */
        if (connection_send_question(connection, question) != 0) continue;
        AUTO_CLOSE int file = receive_answer(connection);
        Reply reply;
        if (connection_receive(connection, false, &reply) != 0) continue;
        Bytes answer;
        if (reply.status != 0) return error_set(error, "%s: %s", socket, reply.message);
        if (!file_map_descriptor(file, "the zygote's answer", &answer, error)) return false;
        decode(answer, &invocation->arena, apps);
        file_unmap(&answer);
        return true;
    }
    return error_set(error, "the zygote at %s does not answer", socket);
}

static int compare_pids(const void *left, const void *right) {
    return (int)((const RunningApp *)left)->pid - (int)((const RunningApp *)right)->pid;
}

bool running_apps_ask(Invocation *invocation, const char *question, RunningApps *apps, Error *error) {
    Texts sockets = zygote_sockets(&invocation->client->caller, &invocation->arena);
    bool is_whole = true;
    VECTOR_FOR_EACH (socket, &sockets) is_whole &= ask_at(invocation, *socket, question, apps, error);
    if (apps->count) qsort(apps->items, apps->count, sizeof *apps->items, compare_pids);
    return is_whole;
}

bool running_apps_list(Invocation *invocation, RunningApps *apps, Error *error) {
    return running_apps_ask(invocation, QUESTION_LIST, apps, error);
}

bool running_apps_kill(Invocation *invocation, const char *question, const char *subject, RunningApps *killed,
                       Error *error) {
    bool is_whole =
        running_apps_ask(invocation, arena_format(&invocation->arena, "%s%s", question, subject), killed, error);
    VECTOR_FOR_EACH (app, killed) {
        AUTO_CLOSE int process = pidfd_open((pid_t)app->pid, 0);
        if (process >= 0) poll(&(struct pollfd){.fd = process, .events = POLLIN}, 1, DEATH_DEADLINE_MS);
    }
    return is_whole;
}

const RunningApp *running_apps_find(const RunningApps *apps, const char *pid) {
    if (pid[strspn(pid, "0123456789")]) return NULL;
    VECTOR_FOR_EACH (app, apps) {
        if (app->pid == strtoull(pid, NULL, 10)) return app;
    }
    return NULL;
}
