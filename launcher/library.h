/* libroe: runs apps through the user's zygote, which it starts when there is none. */
#pragma once

#include "base/error.h"
#include "launcher/connection.h"

typedef struct {
    const char *private_folder; /* of the installation to use */
    Texts arguments;            /* as after `roe run`, with no @argfile */
    Texts environment;
    int descriptors[REQUEST_DESCRIPTOR_COUNT];
    bool forward_signals; /* see connection_receive */
} RoeLaunch;

/* Runs the app to its end, at most once. */
MUST_CHECK bool roe_run(const RoeLaunch *launch, Reply *reply, Error *error);
/* Returns a connection to the caller's zygote, or -1. */
MUST_CHECK int roe_connect(const Caller *caller, const Texts *environment, const char *private_folder, Error *error);
