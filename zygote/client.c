#include "zygote/client.h"

#include "base/descriptor_passing.h"
#include "base/memory.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_STEP_BYTES = 16 * KIB, MAXIMUM_UNFINISHED_BYTES = 256 * MIB };

static void close_descriptors(Client *client) {
    while (client->descriptor_count) close(client->descriptors[--client->descriptor_count]);
}

static void stop_awaiting_request(Client *client) {
    ClientHandlers *handlers = client->handlers;
    if (!handlers || !client->is_unfinished) return;
    client->is_unfinished = false;
    TAILQ_REMOVE(&handlers->unfinished, client, unfinished_link);
    handlers->unfinished_count--;
    handlers->unfinished_bytes -= client->received.count;
    event_loop_stop_timer(handlers->loop, &client->deadline);
}

void client_free(Client *client) {
    const ClientHandlers *handlers = client->handlers;
    if (handlers) event_loop_close(handlers->loop, &client->connection);
    stop_awaiting_request(client);
    close_descriptors(client);
    supervisor_trace_close(client->trace);
    buffer_free(&client->received);
    arena_free(&client->arena);
    free(client);
    if (handlers) handlers->on_closed(handlers->context);
}

void client_reply_with_result(Client *client, const RunResult *result, const char *message) {
    size_t message_bytes = message ? strnlen(message, WIRE_MAXIMUM_MESSAGE_BYTES) : 0;
    uint32_t header[] = {htole32(result->exit_code), htole32((uint32_t)message_bytes)};
    struct iovec parts[] = {
        {header, sizeof header}, {(void *)result, sizeof *result}, {(void *)message, message_bytes}};
    close_descriptors(client); /* first, so that the caller's pipes end when its launcher does */
    if (client->on_reply) {
        client->on_reply(client->asker, result, message);
    } else {
        int connection = client->connection.descriptor;
        supervisor_trace_finish(client->trace);
        /* A descriptor may be refused, while too many are in transit. */
        if (!client->trace || !send_with_descriptors(connection, parts, COUNT_OF(parts), &client->trace->log, 1, 0)) {
            sendmsg(connection, &(struct msghdr){.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)}, MSG_NOSIGNAL);
        }
    }
    client_free(client);
}

void client_reply(Client *client, int status, const char *message) {
    client_reply_with_result(client, &(RunResult){.exit_code = (uint32_t)status}, message);
}

void client_send_receipt(const Client *client) {
    uint32_t receipt = htole32(WIRE_STATUS_ACCEPTED);
    if (client->request.wants_receipt) send(client->connection.descriptor, &receipt, sizeof receipt, MSG_NOSIGNAL);
}

void client_send_pid(const Client *client, pid_t pid) {
    uint32_t start[] = {htole32(WIRE_STATUS_STARTED), htole32((uint32_t)pid)};
    if (client->request.wants_pid) send(client->connection.descriptor, start, sizeof start, MSG_NOSIGNAL);
}

static bool is_taken_over(const Client *client) {
    const ClientHandlers *handlers = client->handlers;
    return handlers->on_first_bytes && client->received.count &&
           handlers->on_first_bytes(handlers->context, client->connection.descriptor, buffer_bytes(&client->received));
}

static void read_signal(void *context) {
    Client *client = context;
    uint8_t signal;
    ssize_t got = read(client->connection.descriptor, &signal, 1);
    if (got == 1) {
        client->on_signal(client->owner, signal & ~WIRE_SIGNAL_TO_GROUP, signal & WIRE_SIGNAL_TO_GROUP);
    } else if (got == 0 || errno != EAGAIN) {
        client->on_hang_up(client->owner);
        client_free(client);
    }
}

static void dispatch(Client *client) {
    Bytes bytes = {client->received.items + WIRE_HEADER_BYTES, client->received.count - WIRE_HEADER_BYTES};
    if (!request_decode(bytes, &client->arena, &client->request)) {
        client_reply(client, EXIT_ROE_FAILED, "the zygote received a malformed request");
    } else if (client->request.kind == REQUEST_RUN && client->descriptor_count != REQUEST_DESCRIPTOR_COUNT) {
        client_reply(client, EXIT_ROE_FAILED, "the zygote did not receive the caller's descriptors");
    } else {
        stop_awaiting_request(client);
        client->connection.on_readable = read_signal;
        client->handlers->on_request(client->handlers->context, client);
    }
}

/* Reads no further than the request's end, and a bounded amount in one turn. */
static void read_request(Client *client) {
    Buffer *received = &client->received;
    for (int step = 0;; step++) {
        if (is_taken_over(client)) {
            client_free(client);
            return;
        }
        size_t wanted_bytes = WIRE_HEADER_BYTES;
        if (received->count >= WIRE_HEADER_BYTES) {
            Reader header = reader_over(buffer_bytes(received));
            if (reader_u32(&header) != WIRE_VERSION) {
                bool retry = client->handlers->on_other_version(client->handlers->context);
                client_reply(client, retry ? WIRE_STATUS_RETRY : EXIT_ROE_FAILED,
                             "the zygote is another version of roe");
                return;
            }
            wanted_bytes += reader_u32(&header);
            if (wanted_bytes - WIRE_HEADER_BYTES > WIRE_MAXIMUM_REQUEST_BYTES) {
                client_reply(client, EXIT_ROE_FAILED, "the request is too large");
                return;
            }
            if (received->count == wanted_bytes) break;
        }
        if (step == 2) return;
        size_t step_bytes = MIN(wanted_bytes - received->count, READ_STEP_BYTES);
        VECTOR_RESERVE(received, step_bytes);
        ssize_t got = receive_with_descriptors(
            client->connection.descriptor, &(struct iovec){received->items + received->count, step_bytes}, 1,
            client->descriptors, &client->descriptor_count, REQUEST_DESCRIPTOR_COUNT);
        if (got == 0 || (got < 0 && errno != EAGAIN)) client_free(client);
        if (got <= 0) return;
        received->count += (size_t)got;
        client->handlers->unfinished_bytes += (size_t)got;
    }
    dispatch(client);
}

static void on_request_bytes(void *context) {
    Client *client = context;
    ClientHandlers *handlers = client->handlers;
    read_request(client);
    while (handlers->unfinished_count > handlers->maximum_unfinished ||
           handlers->unfinished_bytes > MAXIMUM_UNFINISHED_BYTES) {
        client_reply(TAILQ_FIRST(&handlers->unfinished), WIRE_STATUS_RETRY, "too many requests are unfinished");
    }
}

/* A request on a spare connection of libroe may have come just now, or while the supervisor was held up. */
static void refuse_late_request(void *context) {
    Client *client = context;
    client_reply(client, client->received.count ? EXIT_ROE_FAILED : WIRE_STATUS_RETRY,
                 "the request did not reach the zygote in time");
}

void clients_dismiss_silent(ClientHandlers *handlers) {
    for (Client *client = TAILQ_FIRST(&handlers->unfinished), *next; client; client = next) {
        next = TAILQ_NEXT(client, unfinished_link);
        if (!client->received.count) client_reply(client, WIRE_STATUS_RETRY, "the zygote is full");
    }
}

Client *client_new_own(void) {
    Client *client = memory_allocate(1, sizeof *client);
    client->launcher = geteuid();
    return client;
}

void client_start(ClientHandlers *handlers, int connection) {
    client_resume(handlers, connection, geteuid(), (Bytes){0}, NULL);
}

void client_resume(ClientHandlers *handlers, int connection, uid_t launcher, Bytes received, const int *descriptors) {
    Client *client = memory_allocate(1, sizeof *client);
    client->launcher = launcher;
    buffer_append(&client->received, received.bytes, received.size);
    handlers->unfinished_bytes += received.size;
    if (descriptors) memcpy(client->descriptors, descriptors, sizeof client->descriptors);
    client->descriptor_count = descriptors ? REQUEST_DESCRIPTOR_COUNT : 0;
    client->handlers = handlers;
    client->connection = (DescriptorWatch){.on_readable = on_request_bytes, .context = client};
    client->deadline = (Timer){.on_time = refuse_late_request, .context = client};
    event_loop_watch(handlers->loop, &client->connection, connection);
    event_loop_start_timer(handlers->loop, &client->deadline, WIRE_REQUEST_DEADLINE_SECONDS * (int64_t)1000);
    client->is_unfinished = true;
    TAILQ_INSERT_TAIL(&handlers->unfinished, client, unfinished_link);
    handlers->unfinished_count++;
    on_request_bytes(client);
}
