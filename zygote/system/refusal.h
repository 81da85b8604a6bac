/* Turns a connection away with a reason, without reading its request. The reply waits for the first byte, which tells
 * which of the two forms it must have, and so that the caller's own send does not fail first. */
#pragma once

#include "zygote/event_loop.h"

#include <sys/queue.h>

typedef struct Refusal Refusal;

typedef struct {
    EventLoop *loop;
    TAILQ_HEAD(, Refusal) waiting; /* oldest first; bounded in number and in time */
    size_t count;
} Refusals;

void refusals_open(Refusals *refusals, EventLoop *loop);
/* Takes over the connection. */
void refusals_add(Refusals *refusals, int connection, const char *cause);
/* Only the reply, in roe's own form. */
void refusal_send(int connection, const char *cause);

/* Closes a caller's connection. What it has sent may hold a socket that is set to linger, which is not waited for. */
void connection_discard(int connection);
