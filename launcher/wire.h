/* What a launcher and a supervisor say to each other, over one Unix stream connection for each request.
 *
 *   request: u32 WIRE_VERSION | u32 size of the rest | u32 RequestKind, with any of WIRE_WANTS_* | body
 *
 *   body, of REQUEST_RUN alone: u32 umask | u64 soft limits[WIRE_LIMIT_COUNT] | affinity | arguments | environment
 *
 *   body, of REQUEST_QUESTION: a text and its terminator; question.h has the answer
 *
 *   arguments, environment: u32 count | each text and its terminator
 *
 *   receipt, if it is wanted, before anything is run: u32 WIRE_STATUS_ACCEPTED
 *
 *   start, if the pid is wanted, whenever a child takes the request: u32 WIRE_STATUS_STARTED | u32 pid
 *
 *   signals, after the request: a byte for each, with WIRE_SIGNAL_TO_GROUP if the app's programs are to have it too
 *
 *   reply: u32 exit status | u32 size of the message | RunResult | message
 *
 * Numbers are little-endian. A run request's first byte carries the descriptors of RequestDescriptor. Closing the
 * connection ends the app. A request has not been run, and may be sent again, if the status is WIRE_STATUS_RETRY, if a
 * receipt was wanted and the connection ended without one, or if the supervisor closed the connection with the
 * request unread, which the kernel reports as a reset. */
#pragma once

enum {
    WIRE_VERSION = 0x01656f72, /* "roe", 1 */
    WIRE_HEADER_BYTES = 8,
    WIRE_MAXIMUM_REQUEST_BYTES = 16 << 20, /* execve allows at most 6 MiB */
    WIRE_MAXIMUM_TEXTS = 1 << 20,          /* in one list; execve counts 9 bytes at least for each */
    WIRE_MAXIMUM_MESSAGE_BYTES = 4000,
    WIRE_REQUEST_DEADLINE_SECONDS = 10, /* from connecting */
    WIRE_STATUS_RETRY = 256,
    WIRE_STATUS_ACCEPTED = 257,
    WIRE_STATUS_STARTED = 258,
    WIRE_SIGNAL_TO_GROUP = 128,
    WIRE_WANTS_RESULT = 1 << 16, /* measure the run */
    WIRE_WANTS_RECEIPT = 1 << 17,
    WIRE_WANTS_PID = 1 << 18,
    WIRE_ONLY_COMPILES =
        1 << 19, /* `roe compile`, with a CompileFilter from the next bit on. It may have no arguments */
    WIRE_FILTER_SHIFT = 20,
    WIRE_FILTER_BITS = 3 << WIRE_FILTER_SHIFT,
    WIRE_WANTS_TRACE = 1 << 22, /* the reply's first byte then carries the trace log, unless the request is refused */
    WIRE_LIMIT_COUNT = 16,
    WIRE_AFFINITY_BYTES = 128,
};

typedef enum { REQUEST_RUN, REQUEST_STATUS, REQUEST_STOP, REQUEST_QUESTION, REQUEST_RETIRE } RequestKind;

typedef enum {
    DESCRIPTOR_INPUT,
    DESCRIPTOR_OUTPUT,
    DESCRIPTOR_ERROR,
    DESCRIPTOR_DIRECTORY,
    REQUEST_DESCRIPTOR_COUNT,
} RequestDescriptor;

#define SOCKET_NAME_PREFIX "zygote-"
/* Starts the line of a status reply that names the folder of installed apps. */
#define WIRE_STATUS_STORE_LABEL "apps: "
/* `roe compile` adds this word, since -cp PATH alone is no command line. */
#define WIRE_ANY_MAIN_CLASS "roe.AnyMainClass"
