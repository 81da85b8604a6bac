/* One launcher's connection, from its first byte to the reply. A client that is slow, silent or malformed costs the
 * others nothing: nothing here blocks, a request that is not whole in time is refused, and those that are not yet
 * whole have a bounded share of descriptors and memory. */
#pragma once

#include "launcher/run_result.h"
#include "zygote/event_loop.h"
#include "zygote/request.h"
#include "zygote/supervisor_trace.h"

#include <sys/queue.h>

typedef struct Client Client;

typedef struct {
    /* The request is whole and well-formed. The handler replies, now or later. */
    void (*on_request)(void *context, Client *client);
    /* The launcher speaks another version of the wire. Returns whether it should try again. */
    bool (*on_other_version)(void *context);
    /* May be NULL. Is shown how a connection begins, and returns whether it has taken it over by a duplicate. */
    bool (*on_first_bytes)(void *context, int connection, Bytes received);
    void (*on_closed)(void *context);
    void *context;
    EventLoop *loop;

    /* The requests that are not yet whole, oldest first. Past the maximum, the oldest is told to try again. */
    size_t maximum_unfinished;
    TAILQ_HEAD(, Client) unfinished;
    size_t unfinished_count, unfinished_bytes;
} ClientHandlers;

struct Client {
    Request request;
    int descriptors[REQUEST_DESCRIPTOR_COUNT], descriptor_count;
    uid_t launcher;         /* who is asking: the supervisor's own uid, unless it is an installed app's */
    Arena arena;            /* freed with the client */
    SupervisorTrace *trace; /* or NULL; its log goes with the reply */

    /* Set by whoever replies later. After on_hang_up the client is gone. */
    void (*on_signal)(void *owner, int signal, bool to_group);
    void (*on_hang_up)(void *owner);
    void *owner;

    /* For a request of the supervisor's own, which has no connection: takes the reply. */
    void (*on_reply)(void *asker, const RunResult *result, const char *message);
    void *asker;

    ClientHandlers *handlers;
    TAILQ_ENTRY(Client) unfinished_link;
    bool is_unfinished;
    DescriptorWatch connection;
    Timer deadline;
    Buffer received;
};

/* Takes over a non-blocking connection. */
void client_start(ClientHandlers *handlers, int connection);
/* The same, for one from the system zygote, of which another supervisor may have read a run request: then it has
 * `descriptors`. */
void client_resume(ClientHandlers *handlers, int connection, uid_t launcher, Bytes received, const int *descriptors);
/* Tells those that have sent nothing yet to try again. */
void clients_dismiss_silent(ClientHandlers *handlers);
/* For a request of the supervisor's own. The caller fills in the request, its descriptors, and who takes the reply. */
Client *client_new_own(void);
/* Frees a client that is another supervisor's to answer. */
void client_free(Client *client);
/* Tells a launcher that wants to know that its request will not need sending again. Do so before running it. */
void client_send_receipt(const Client *client);
void client_send_pid(const Client *client, pid_t pid);
/* Sends the reply, and frees the client. `message` may be NULL. */
void client_reply(Client *client, int status, const char *message);
void client_reply_with_result(Client *client, const RunResult *result, const char *message);
