/* Counts an app's standard output and error on their way to the caller. The app writes to pipes: to a single one if
 * the caller's two streams are one file, which keeps their order. A reader that is slow holds up that app alone. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "launcher/wire.h"
#include "zygote/event_loop.h"

typedef struct Relay Relay;

typedef enum { SINK_FILE, SINK_SOCKET, SINK_OWN_STREAM, SINK_SHARED_STREAM, SINK_BROKEN } SinkKind;

typedef struct {
    Relay *relay;
    DescriptorWatch source, room;
    int inlet, sink;
    SinkKind kind;
    Buffer waiting;    /* read, and not yet written */
    size_t left_bytes; /* in the pipe, once the app is gone */
} RelayStream;

/* Its owner sets the first five fields, and zeroes the rest. */
struct Relay {
    EventLoop *loop;
    uint64_t room_bytes;                /* what may still be passed on */
    void (*on_overflow)(void *context); /* called once; it must not close the relay */
    void (*on_drained)(void *context);
    void *context;

    RelayStream streams[2];
    int stream_count;
    int input; /* the app's, if has_input */
    bool has_input, has_overflowed, is_draining;
    int failure; /* the errno with which output was lost, unless its reader had only left */
};

/* Replaces the output and error among `descriptors` with ones for the app, which the relay owns; and the input
 * too, if it is a terminal. */
MUST_CHECK bool relay_open(Relay *relay, int descriptors[REQUEST_DESCRIPTOR_COUNT], Error *error);
/* The app is gone. Returns true if all its output has been passed on, and otherwise calls on_drained when it has. */
bool relay_drain(Relay *relay);
/* Drops what has not been passed on. Does nothing to a relay that was never opened. */
void relay_close(Relay *relay);
