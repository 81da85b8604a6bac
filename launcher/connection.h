/* The launcher's end of the wire. Runs without libc, so a failure is an errno, negated. */
#pragma once

#include "base/compile_filter.h"
#include "launcher/caller.h"
#include "launcher/run_result.h"

typedef struct {
    const Caller *caller;
    Texts arguments, environment;
    int descriptors[REQUEST_DESCRIPTOR_COUNT];
    bool wants_result, wants_receipt, wants_pid;
    struct TraceLink *trace; /* NULL if the launch is not traced */
    bool only_compiles;
    CompileFilter filter;
} RunRequest;

typedef struct {
    uint32_t status, message_bytes;
    RunResult result;
    char message[WIRE_MAXIMUM_MESSAGE_BYTES + 1];
    int trace_log; /* or -1 */
} Reply;

/* Returns a connection to a supervisor of the same user, or to root's system zygote.
 * The path may be longer than a socket address. */
MUST_CHECK int connection_open(const char *socket);
/* Gives -EAGAIN where that would wait for a zygote that is full. */
MUST_CHECK int connection_open_if_room(const char *socket);
/* What a host with a closed standard stream wrote to that number would reach the app as signals. Passes a failure on.
 */
MUST_CHECK int connection_move_above_streams(int connection);
MUST_CHECK int connection_send_run(int connection, const RunRequest *request);
MUST_CHECK int connection_send_command(int connection, RequestKind kind);
MUST_CHECK int connection_send_question(int connection, const char *question);
void connection_send_signal(int connection, int signal);
/* These two are for the trace's writer. The first sends a run request's descriptors with: u32 size | each word and its
 * terminator. The second sends a descriptor unless it is -1. */
MUST_CHECK int connection_send_words(int connection, const int *descriptors, const Texts *words);
void connection_send_record(int connection, int descriptor, const void *record, size_t size_bytes);

/* Waits for the reply. -ECONNRESET means that the request was not run, and may be sent again.
 * A supervisor that vanished is a reply too, with roe's own status. */
MUST_CHECK int connection_receive(int connection, bool has_sent_signal, Reply *reply);
/* Waits for the reply to a request that has had its receipt, and forwards no signal. */
void connection_receive_accepted(int connection, Reply *reply);
