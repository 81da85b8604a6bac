/* What a launcher and a supervisor say to each other, over one Unix stream connection for each request.
 *
 *   request   u32 WIRE_VERSION | u32 size of the rest | u32 RequestKind | for REQUEST_RUN, perhaps with
 * WIRE_WANTS_RESULT: u32 umask | u64 soft limits[WIRE_LIMIT_COUNT] | affinity mask | texts arguments | texts
 * environment texts     u32 count | each text and its terminator signals   after the request, one byte for each signal
 * to pass to the app, with WIRE_SIGNAL_TO_GROUP if the programs that it started are to have it too reply     u32 exit
 * status | u32 size of the message | RunResult | message
 *
 * Numbers are little-endian. A run request's first byte carries the descriptors of RequestDescriptor. Closing the
 * connection ends the app. A request has not been run, and may be sent again, if the status is WIRE_STATUS_RETRY or
 * the supervisor closed the connection with the request unread, which the kernel reports as a reset. */
#pragma once

enum {
    WIRE_VERSION = 0x01656f72, /* "roe", 1 */
    WIRE_HEADER_BYTES = 8,
    WIRE_MAXIMUM_REQUEST_BYTES = 16 << 20, /* execve allows at most 6 MiB */
    WIRE_MAXIMUM_MESSAGE_BYTES = 4000,
    WIRE_STATUS_RETRY = 256,
    WIRE_SIGNAL_TO_GROUP = 128,
    WIRE_WANTS_RESULT = 1 << 16, /* measure the run, and so reply only when the process is gone */
    WIRE_LIMIT_COUNT = 16,
    WIRE_AFFINITY_BYTES = 128,
};

typedef enum { REQUEST_RUN, REQUEST_STATUS, REQUEST_STOP } RequestKind;

typedef enum {
    DESCRIPTOR_INPUT,
    DESCRIPTOR_OUTPUT,
    DESCRIPTOR_ERROR,
    DESCRIPTOR_DIRECTORY,
    REQUEST_DESCRIPTOR_COUNT,
} RequestDescriptor;

#define SOCKET_NAME_PREFIX "zygote-"
