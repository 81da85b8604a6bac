/* What the kernel says of the process at the other end of a connection. */
#pragma once

#include "zygote/system/identity.h"

enum { PEER_NAMESPACE_COUNT = 2 };

/* In another mount namespace a path means something else, and in another user namespace a uid does. */
typedef struct {
    ino_t inodes[PEER_NAMESPACE_COUNT];
} Namespaces;

MUST_CHECK bool peer_find_own_namespaces(Namespaces *own, Error *error);
/* Gives the identity that it had when it connected. Fails unless it is still there, and in the namespaces `own`. */
MUST_CHECK bool peer_identify(int connection, const Namespaces *own, Arena *arena, Identity *identity, Error *error);
