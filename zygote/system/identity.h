/* Whom a process runs as. */
#pragma once

#include "base/error.h"
#include "base/vector.h"

#include <sys/types.h>

enum { IDENTITY_MAXIMUM_GROUPS = 4096 };

typedef struct {
    uid_t uid;
    gid_t gid;
    VECTOR(gid_t) groups; /* the supplementary ones, sorted */
} Identity;

Identity identity_of_self(Arena *arena);
Identity identity_copy(const Identity *identity, Arena *arena);
void identity_sort_groups(Identity *identity);
bool identity_equals(const Identity *identity, const Identity *other);
/* Whether they have the same rights: it makes no difference if the gid is among the groups. */
bool identity_is_equivalent(const Identity *identity, const Identity *other);
/* Root becomes that identity, for good. Its user cannot then trace the process, or reach its descriptors. */
MUST_CHECK bool identity_assume(const Identity *identity, Error *error);
