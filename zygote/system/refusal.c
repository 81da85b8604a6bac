#include "zygote/system/refusal.h"

#include "base/memory.h"
#include "launcher/connection.h"
#include "zygote/system/android_request.h"

#include <stdio.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum { MAXIMUM_WAITING = 128, DEADLINE_MS = 10 * 1000, LONGEST_CLOSE_US = 5000 };

struct Refusal {
    Refusals *all;
    TAILQ_ENTRY(Refusal) link;
    DescriptorWatch connection;
    Timer deadline;
    char *cause;
};

static void interrupt(int signal) {
    (void)signal;
}

/* A pending signal ends the lingering. */
void connection_discard(int connection) {
    static bool has_handler;
    if (!has_handler) has_handler = sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL) == 0;
    const struct timeval soon = {.tv_usec = LONGEST_CLOSE_US};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_interval = soon, .it_value = soon}, NULL);
    close(connection);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

void refusal_send(int connection, const char *cause) {
    Reply reply = {.status = EXIT_ROE_FAILED, .result = {.verdict = VERDICT_ERROR, .exit_code = EXIT_ROE_FAILED}};
    snprintf(reply.message, sizeof reply.message, "%s", cause);
    reply.message_bytes = (uint32_t)strlen(reply.message);
    send(connection, &reply, offsetof(Reply, message) + reply.message_bytes, MSG_NOSIGNAL | MSG_DONTWAIT);
}

static void finish(void *context) {
    Refusal *refusal = context;
    Refusals *all = refusal->all;
    int connection = refusal->connection.descriptor;
    uint8_t first = 0;
    recv(connection, &first, 1, MSG_PEEK | MSG_DONTWAIT);
    if (android_request_begins_with(first)) {
        android_reply_with_pid(connection, -1); /* it has no room for the cause, and the log could hold us up */
    } else {
        refusal_send(connection, refusal->cause);
    }
    event_loop_forget(all->loop, &refusal->connection);
    event_loop_stop_timer(all->loop, &refusal->deadline);
    connection_discard(connection);
    TAILQ_REMOVE(&all->waiting, refusal, link);
    all->count--;
    free(refusal->cause);
    free(refusal);
}

void refusals_open(Refusals *refusals, EventLoop *loop) {
    *refusals = (Refusals){.loop = loop, .waiting = TAILQ_HEAD_INITIALIZER(refusals->waiting)};
}

void refusals_add(Refusals *refusals, int connection, const char *cause) {
    /* The loop cannot watch whatever else might come in place of a connection. */
    if (getsockopt(connection, SOL_SOCKET, SO_TYPE, &(int){0}, &(socklen_t){sizeof(int)}) != 0) {
        close(connection);
        return;
    }
    if (refusals->count == MAXIMUM_WAITING) finish(TAILQ_FIRST(&refusals->waiting));
    Refusal *refusal = memory_allocate(1, sizeof *refusal);
    *refusal = (Refusal){.all = refusals,
                         .connection = {.on_readable = finish, .context = refusal},
                         .deadline = {.on_time = finish, .context = refusal},
                         .cause = memory_format("%s", cause)};
    TAILQ_INSERT_TAIL(&refusals->waiting, refusal, link);
    refusals->count++;
    event_loop_watch(refusals->loop, &refusal->connection, connection);
    event_loop_start_timer(refusals->loop, &refusal->deadline, DEADLINE_MS);
}
