/* A launcher's link to roe-trace, the process that opens and writes what --trace and --timing ask for. That work is
 * elsewhere so that a traced launch takes the same path as any other, and so that a trace is written even if its
 * launcher is killed. Runs without libc.
 *
 *   to it: the command line, as connection_send_words writes it
 *   from it, once the file is open: TraceAnswer
 *   to it: any number of TraceNotes, of which one may carry the trace log
 *   from it, once it has written everything: TraceAnswer */
#pragma once

#include "base/error.h"
#include "base/trace_format.h"
#include "launcher/connection.h"

typedef enum { TRACE_NOTE_RUNNING, TRACE_NOTE_ENDED, TRACE_NOTE_NOT_RUN } TraceNoteKind;

typedef struct {
    Timeline timeline;
    uint32_t kind, verdict, exit_code;
    uint32_t is_cold; /* the launcher is the app's process, so the log's timeline is all that there is */
} TraceNote;

typedef struct {
    bool is_tracing;
    char failure[sizeof(((Error *)0)->message)]; /* or "" */
} TraceAnswer;

typedef struct TraceLink {
    int socket; /* -1 if the launch is not traced */
    TraceNote note;
    TraceAnswer answer;
} TraceLink;

/* Only the writer's parser can tell roe's options from the app's arguments. */
bool trace_link_may_be_wanted(const Texts *arguments);
/* Starts the writer if the request's arguments ask for one, and then sets the request's `trace`. The launch's clock
 * starts afterwards, less the time that this process has run so far if `is_whole_process`. On failure the answer says
 * why. */
MUST_CHECK bool trace_link_open(TraceLink *link, const char *private_folder, RunRequest *request,
                                bool is_whole_process);
/* The rest do nothing if the launch is not traced. */
void trace_link_mark(TraceLink *link, Phase phase);
/* Tells the writer what the note says so far. `log` may be -1. */
void trace_link_tell(const TraceLink *link, int log);
/* Takes the reply's log, and waits until the trace is written. If it cannot be, the reply becomes that error. */
void trace_link_finish(TraceLink *link, Reply *reply);
/* The same, for a launch that has no reply. */
void trace_link_finish_unanswered(TraceLink *link, Verdict verdict, int exit_code);
/* The app has not run, and the writer is to write nothing. */
void trace_link_dismiss(TraceLink *link);
