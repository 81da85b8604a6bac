/* The processes that the router has started: a supervisor for each identity or installed app in use, and the app
 * manager. Each is roe-zygote again, and dies with the router. Nothing here waits for one of them. */
#pragma once

#include "base/hash_table.h"
#include "base/texts.h"
#include "zygote/event_loop.h"
#include "zygote/system/handover.h"

#include <sys/queue.h>

typedef struct Members Members;

typedef struct Member {
    Identity identity;
    const char *app; /* the installed app that it is for, or NULL */
    bool is_manager;

    Members *all;
    TAILQ_ENTRY(Member) link;
    bool is_serving; /* new connections go to it */
    DescriptorWatch channel;
    ProcessWatch process;
    Arena arena;
} Member;

struct Members {
    EventLoop *loop;
    Texts command; /* that starts one: the program, and the options that all get */
    size_t maximum_count;
    /* The handler closes the message's descriptors. */
    void (*on_message)(void *context, Member *sender, const Handover *handover);
    void (*on_manager_end)(void *context, int status);
    void *context;

    TAILQ_HEAD(, Member) all; /* the least recently used first */
    size_t count;
    HashTable serving;
};

/* Which supervisor is wanted. `cache_folder` is for one that has to be started. */
typedef struct {
    Identity identity;
    const char *app, *cache_folder;
} Destination;

MUST_CHECK bool members_start_manager(Members *members, Error *error);
/* Sends the message to that supervisor, starting it if need be. */
MUST_CHECK bool members_deliver(Members *members, const Destination *destination, const Handover *handover,
                                Error *error);
/* Returns false if it has gone, or has too much unread. */
bool member_send(const Member *member, const Handover *handover);
/* Tells the manager, which gives its apps time to end; or once that has gone, the supervisors. */
void members_stop(const Members *members);
void members_signal(const Members *members, int signal);
