/* Both ends of init's own socket, through which `roe-init start`, `list`, `getprop` and the rest reach it.
 * A request is one packet of words, each with its terminator. The reply is one packet with a status byte, followed by
 * packets of text. Only init's own user, and root, may connect. */
#pragma once

#include "init/init.h"

#include <poll.h>

enum { CONTROL_CLIENT_LIMIT = 16, CONTROL_POLL_COUNT = CONTROL_CLIENT_LIMIT + 1 };

typedef struct {
    int descriptor;         /* -1 if the place is free */
    const Service *awaited; /* its reply waits until this service has stopped, or restarted */
    bool awaits_start;
    uint64_t order;
} ControlClient;

typedef struct {
    Socket socket;
    ControlClient clients[CONTROL_CLIENT_LIMIT];
    uint64_t client_count;
    int64_t accepts_from_ms; /* after `accept` has lacked a descriptor, lest the loop spin */
} Control;

/* Fails if another init is using the folder of sockets. */
MUST_CHECK bool control_open(const Init *init, Control *control, Error *error);
/* Returns when it should be called again, or NEVER unless something happens. */
int64_t control_fill_polls(const Control *control, struct pollfd polls[CONTROL_POLL_COUNT]);
void control_serve(Init *init, Control *control, const struct pollfd polls[CONTROL_POLL_COUNT]);

bool control_is_command(const char *word);
/* Sends a command to the running init, and prints its reply. Returns the exit status. */
int control_request(const Init *init, const Texts *words);
