/* The supervisor's socket, which admits only its own user. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <sys/stat.h>

typedef struct {
    const char *path;
    struct stat identity;
} Listener;

/* Takes the place of a socket that nothing answers. Returns the non-blocking descriptor, or -1. */
MUST_CHECK int listener_open(Listener *listener, const char *path, int backlog, Error *error);
/* Returns a non-blocking connection, or -1 with errno set. */
MUST_CHECK int listener_accept(int descriptor);
/* Leaves the socket's name to a successor, and takes another, by which `roe ps` and `roe kill` still find it. */
void listener_step_aside(Listener *listener, Arena *arena);
/* Removes the socket's name, unless it is now another's. Do this before closing the descriptor: until then no
 * launcher starts a successor. */
void listener_unlink(const Listener *listener);
