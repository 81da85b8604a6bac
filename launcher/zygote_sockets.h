/* A user may have several zygotes: see caller.h. */
#pragma once

#include "launcher/caller.h"

/* The one that ROE_SOCKET names, or else all in the user's folder, of which some may be dead. */
Texts zygote_sockets(const Caller *caller, Arena *arena);
