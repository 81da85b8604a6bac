/* `roe-command ZYGOTE_START_COMMAND SOCKET DIRECTORY`, which libroe runs with its host's environment, starts a zygote
 * at that socket unless one has come meanwhile. It says something only if it fails. */
#pragma once

#include "launcher/caller.h"
#include "launcher/command.h"

#include <errno.h>

#define ZYGOTE_START_COMMAND "--start-zygote"

/* Whether this result of connection_open calls for a new zygote. */
static inline bool zygote_is_absent(int connection) {
    return connection == -ENOENT || connection == -ECONNREFUSED || connection == -ENOTDIR;
}

int zygote_start_command(Invocation *invocation);
/* For `roe zygote start OPTION...`: starts the caller's zygote with these options of roe-zygote. One that is running
 * retires, and lets its apps finish. */
MUST_CHECK bool zygote_start_with_options(Invocation *invocation, const Caller *caller, Texts given);
