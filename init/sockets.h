/* The sockets that init makes: its services', and its own. */
#pragma once

#include "init/init.h"

#include <sys/un.h>

#define CONTROL_SOCKET_NAME "property_service"

/* For anyone to pass through, since a socket's own mode says who may connect. */
MUST_CHECK bool folder_make_with_parents(const char *path, Error *error);
/* Makes the socket, listening, unless it is there already. */
MUST_CHECK bool socket_open(const Init *init, Socket *socket, Error *error);
void socket_close(const Init *init, Socket *socket);
/* Returns a descriptor, or -1 with errno set. */
int socket_connect(const char *folder, const char *name, int type);
