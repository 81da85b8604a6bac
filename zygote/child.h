/* The supervisor's view of one child of a template, from the order to fork it until nothing of it is left.
 * A child leads a session and a process group, both numbered by its pid, and a confined app can leave neither. */
#pragma once

#include "zygote/channel.h"
#include "zygote/event_loop.h"
#include "zygote/sandbox/folders.h"
#include "zygote/sandbox/grants.h"
#include "zygote/sandbox/tether.h"

typedef enum {
    CHILD_FORKING,
    CHILD_WAITING,
    CHILD_RUNNING,
    CHILD_ENDING,   /* killed, and its end not yet seen */
    CHILD_CLEANING, /* gone; its temporary folder is being removed */
} ChildState;

typedef struct Child Child;

/* What all children share. */
typedef struct {
    EventLoop *loop;
    const char *temporary_root;
    size_t live_count;
} Children;

/* Each is called at most once, and after on_lost or on_end the owner must forget the child. */
typedef struct {
    void (*on_ready)(void *owner, Child *child);
    /* It ended before it had read its assignment. `cause` is NULL if it gave none. */
    void (*on_lost)(void *owner, Child *child, const char *cause);
    /* The app is over, and has left nothing that its caller could notice. */
    void (*on_end)(void *owner, int status);
} ChildEvents;

struct Child {
    ChildState state;
    const ChildEvents *events; /* NULL once the owner has let go */
    void *owner;
    Grants grants; /* while it runs confined; the temporary folder is among the writable */
    Tether tether; /* these two are the referee's */
    Watchers watchers;
    Arena arena;

    Children *all;
    DescriptorWatch channel;
    ProcessWatch process, remover;
    const char *temporary_path; /* NULL if it is not confined */
    int temporary_folder;
    int status; /* -1 until known */
};

/* Orders a child from the template at the other end of `template_channel`. */
MUST_CHECK Child *child_order(Children *all, int template_channel, bool is_confined, const ChildEvents *events,
                              void *owner, Error *error);
/* Gives a waiting child its app and a new owner. On failure the child has been abandoned. */
MUST_CHECK bool child_assign(Child *child, const Message *assignment, const Grants *grants, const ChildEvents *events,
                             void *owner);
void child_signal(const Child *child, int signal, bool to_group);
/* Kills it, with all that it started. The owner hears no more. */
void child_abandon(Child *child);
/* The running app that leads this session, or NULL. */
Child *child_find_by_session(const Children *all, pid_t session);
