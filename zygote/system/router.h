/* The system zygote's first process, and the only one that goes on being root. It learns from the kernel who is
 * calling, and hands the connection to a supervisor that runs as that identity. It reads no request and opens no
 * caller's file. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

typedef struct {
    int socket;               /* it listens, and does not block */
    bool is_shared;           /* by all users, as root's is. Otherwise it serves its own */
    const char *store;        /* of installed apps */
    const char *cache_folder; /* if shared, it has a folder for each uid */
    Texts member_command;     /* see Members.command */
    size_t maximum_supervisors;
    bool starts_manager;
} RouterSetup;

/* Returns when it has been told to stop, and fails if the app manager ends. */
MUST_CHECK bool router_run(const RouterSetup *setup, Error *error);
