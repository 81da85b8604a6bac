/* Messages between the supervisor and its templates and children, over sequenced-packet socket pairs. */
#pragma once

#include "base/buffer.h"
#include "base/descriptor_passing.h"
#include "base/error.h"

typedef enum {
    MESSAGE_READY,  /* from a template, with its seccomp listener if it is confined; from a child, with its pid */
    MESSAGE_FAILED, /* from either, with the cause as the payload, before it exits */
    MESSAGE_FORK,   /* to a template, with the child's end of a new channel, and its temporary folder as the payload */
    MESSAGE_PRIME,  /* to a waiting child, with a working set and then the files that the value names: see regulars.h */
    MESSAGE_PRIMED, /* from such a child once it is done, with its Landlock ruleset if it is confined */
    MESSAGE_ROUSE,  /* to such a child, when its assignment is likely to follow at once */
    MESSAGE_ASSIGN, /* to a child: see assignment.h */
    MESSAGE_EXIT,   /* from a child whose app has ended, with the status; it then waits to be killed */
    /* From a measured app, each at most once: see AppEvent. */
    MESSAGE_STARTED,
    MESSAGE_THREW,
    MESSAGE_EXHAUSTED_HEAP,
    MESSAGE_PASSED_THREAD_LIMIT,
    /* See heap_dumps.h. */
    MESSAGE_DUMP_PIPE,       /* to an app, with the pipe */
    MESSAGE_WANTS_DUMP_FILE, /* from an app */
    MESSAGE_DUMP_FILE,       /* to an app, with the file or an errno */
    MESSAGE_PROFILE,         /* from an app that is recorded, with a part of its profile: see image_jobs.h */
    MESSAGE_FOLDER_LOADS,    /* from an app, with a size as the value: see folder_visits.h */
} MessageKind;

enum { PRIME_HAS_ODEX = 1, PRIME_HAS_APP_IMAGE = 2 };
/* The value of MESSAGE_ROUSE may be this: the caller wakes for its receipt meanwhile, often on the child's processor,
 * and would otherwise wait there for a tick of the kernel's clock. */
enum { ROUSE_HAS_RECEIPT = 1 };
/* The value of MESSAGE_FORK may be this: the child will hardly wait, so a rehearsal would only be more work. */
enum { FORK_IS_HURRIED = 1 };
/* The value of MESSAGE_ASSIGN has these. */
enum { ASSIGN_IS_MEASURED = 1, ASSIGN_IS_TRACED = 2 };

enum { MESSAGE_MAXIMUM_DESCRIPTORS = MAXIMUM_PASSED_DESCRIPTORS };

typedef struct {
    MessageKind kind;
    int value;
    Bytes payload;
    int descriptors[MESSAGE_MAXIMUM_DESCRIPTORS];
    int descriptor_count;
} Message;

/* Room for a payload that travels in the packet itself. A larger one goes by way of a memfd. */
typedef struct {
    uint8_t bytes[32 * KIB];
} MessageSpace;

MUST_CHECK bool channel_new(int ends[2], Error *error);
/* Never blocks. Leaves errno set on failure. */
MUST_CHECK bool channel_send(int channel, const Message *message);
void channel_send_failure(int channel, const Error *error);
/* From a peer that runs no app. Returns false at the channel's end. A large payload stays mapped for good. */
MUST_CHECK bool channel_receive(int channel, MessageSpace *space, Message *message);
/* From a running app, which may have forged it: takes no descriptors, and so no large payload. On failure errno is
 * ECONNRESET if the peer has gone without reading what it was sent. */
MUST_CHECK bool channel_receive_bare(int channel, MessageSpace *space, Message *message);
/* Waits until the peer has closed its end, whatever it sends. */
void channel_await_end(int channel);
