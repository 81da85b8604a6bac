/* What roe's own commands may use of libroe, beyond include/roe.h. The library's files run inside other people's
 * programs, so they use nothing that could exit or print: no arena, no vector that grows, no CHECK. */
#pragma once

#include "base/error.h"
#include "launcher/connection.h"
#include "launcher/include/roe.h"
#include "launcher/spare_connection.h"

/* What launches change in a client, atomically. */
typedef struct {
    bool has_launched;
    SpareConnection *spare;
} ClientState;

/* Apart from its state, it does not change once it is open. */
struct RoeClient {
    ClientState *state, state_storage;
    Caller caller;
    char private_folder[PATH_MAX];
    bool has_stream[3]; /* whether the host had each standard descriptor open; if not, the number may be reused */
    /* What the socket's name was worked out from, for starting a zygote there. */
    char directory[PATH_MAX];
    const char *environment[]; /* NULL last, and then the texts */
};

/* Gives the host the error, if it wants it, and returns NULL. */
void *library_fail(const Error *error, RoeError *for_host);
/* Returns a connection to the client's zygote, which it starts if need be; or -1. */
MUST_CHECK int library_connect(const RoeClient *client, Error *error);
/* Returns a connection on which the reply will come, and the request never needs sending again; or else -1, and the
 * app has not run. Fills in the request's caller. */
MUST_CHECK int library_submit(const RoeClient *client, RunRequest *request, Error *error);
/* The reply as it came, once roe_wait has returned a result. */
const Reply *library_reply(const RoeJob *job);
