/* The first steps of a process that the router has started. It begins with the router's rights. */
#pragma once

#include "zygote/system/identity.h"

typedef struct {
    Identity identity;
    const char *app; /* the installed app that it is for, or NULL */
    bool is_shared;  /* the router is root's */
} Membership;

/* Learns whom to serve, gives that user `cache_folder` unless it is NULL, and becomes that user. */
MUST_CHECK bool member_join(const char *cache_folder, Arena *arena, Membership *membership, Error *error);
/* For a supervisor that cannot start: gives the cause to all who have been sent to it. */
void member_refuse_all(const Error *cause);
