/* The supervisor's view of one child of a template, from the order to fork it until nothing of it is left.
 * A child leads a session and a process group, both numbered by its pid, and a confined app can leave neither. */
#pragma once

#include "zygote/channel.h"
#include "zygote/event_loop.h"
#include "zygote/priming/working_set.h"
#include "zygote/sandbox/folders.h"
#include "zygote/sandbox/grants.h"
#include "zygote/sandbox/tether.h"
#include "zygote/temporary.h"

typedef enum {
    CHILD_FORKING,
    CHILD_WAITING,
    CHILD_RUNNING,
    CHILD_ENDING,   /* killed, and its end not yet seen */
    CHILD_GONE,     /* its owner is counting what it left */
    CHILD_CLEANING, /* gone; its temporary folder is being removed */
} ChildState;

typedef struct Child Child;

/* What all children share. */
typedef struct {
    EventLoop *loop;
    const char *temporary_root;
    size_t live_count;
} Children;

/* After on_lost or on_end the owner must forget the child. */
typedef struct {
    void (*on_ready)(void *owner, Child *child);
    /* It ended before it had read its assignment. `cause` is NULL if it gave none. */
    void (*on_lost)(void *owner, Child *child, const char *cause);
    /* The app says so. At MESSAGE_EXIT it is about to be killed. The owner must keep the child. */
    void (*on_word)(void *owner, MessageKind kind, int value);
    /* The app has sent this much more of its profile. The owner must keep the child. */
    void (*on_profile)(void *owner, Bytes part);
    /* The app is about to start a program. The owner must keep the child. */
    void (*on_fork)(void *owner);
    /* Its process has ended, and is reaped when this returns. The owner calls child_clean_up, now or later. */
    void (*on_gone)(void *owner);
    /* The app is over, and has left nothing that its caller could notice. One that is bare, or not measured, may get
     * here without on_gone. `signal` is the one that ended it, or 0. */
    void (*on_end)(void *owner, int status, int signal);
    /* May be NULL. Is shown each call from its session before the referee, and returns a verdict or UNDECIDED. */
    int (*judge)(void *owner, int listener, const struct seccomp_notif *call);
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
    char *temporary_path;    /* NULL if it is not confined */
    Nest *nest;              /* only for a child of an app's own zygote */
    ParkedCall parked;       /* where such a child waits */
    WorkingSet *working_set; /* held, if its run is to add to one */
    /* A primed child's Landlock rules, held until just after its start, or -1. Whoever closes them last has to wake a
     * thread of the kernel. */
    int ruleset;
    Timer ruleset_timer;
    int temporary_folder;
    int64_t ready_us;         /* when it began to wait */
    struct timespec assigned; /* when it got its app, by the clock that stamps files */
    bool owes_answer;         /* to an order to prepare */
    bool is_primed, is_measured;
    bool is_bare; /* at a measured app's MESSAGE_EXIT: it has no write grant, program, file or descriptor of its own */
    bool has_been_told; /* something besides its assignment, so a message left unread does not mean that it never ran */
    int word_count, profile_part_count;
    int status, signal; /* the status is -1 until known */
};

/* Orders a child from the template at the other end of `template_channel`. */
MUST_CHECK Child *child_order(Children *all, int template_channel, bool is_confined, bool is_hurried,
                              const ChildEvents *events, void *owner, Error *error);
/* Takes in a child of an app's own zygote, which is parked in its call of setsid, as a waiting child. The channel goes
 * straight to that process, so the zygote never has it. Returns NULL unless it is the supervisor's child, and new. */
MUST_CHECK Child *child_adopt(Children *all, pid_t pid, ParkedCall call, Nest *nest, const ChildEvents *events,
                              void *owner);
/* Gives a waiting child an order to prepare for an app, and a new owner. On failure the child has been abandoned. */
MUST_CHECK bool child_prime(Child *child, const Message *order, const ChildEvents *events, void *owner);
/* Gives a waiting child its app and a new owner. On failure the child has been abandoned. */
MUST_CHECK bool child_assign(Child *child, const Message *assignment, const Grants *grants, const ChildEvents *events,
                             void *owner);
/* Sends a running app a message, without waiting. Returns whether it was sent. */
bool child_tell(Child *child, const Message *message);
void child_signal(const Child *child, int signal, bool to_group);
/* Kills it, with all that it started. The owner hears of its end. */
void child_kill(Child *child);
void child_note_fork(const Child *child);
void child_clean_up(Child *child);
/* Kills it, with all that it started. The owner hears no more. */
void child_abandon(Child *child);
/* The running app that leads this session, or NULL. */
Child *child_find_by_session(const Children *all, pid_t session);
