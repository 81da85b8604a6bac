/* What an app takes from the process that launches it. Runs without libc.
 * Some of it travels in the request. The rest a zygote cannot give a child, so it chooses the zygote: the name of
 * the socket is a hash of it. */
#pragma once

#include "base/texts.h"
#include "launcher/short_text.h"
#include "launcher/wire.h"

typedef struct {
    uint32_t umask;
    uint64_t soft_limits[WIRE_LIMIT_COUNT];
    uint8_t affinity[WIRE_AFFINITY_BYTES];
    bool is_socket_given; /* ROE_SOCKET named it, so no zygote is to be started there */
    ShortText socket;
} Caller;

/* Fills all but the umask. `private_folder` tells one installation of roe from another. */
void caller_describe(Caller *caller, const Texts *environment, const char *private_folder);
/* For a process with one thread: reading the umask sets it to 077 for a moment. */
void caller_read_umask(Caller *caller);
