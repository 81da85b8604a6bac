#include "launcher/trace_link.h"

#include "launcher/x86_64/system_call.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static int64_t read_clock_ns(clockid_t clock) {
    struct timespec now = {0};
    SYSTEM_CALL(clock_gettime, clock, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static PhaseMark read_mark(clockid_t clock) {
    struct rusage usage;
    usage.ru_minflt = usage.ru_majflt = 0;
    SYSTEM_CALL(getrusage, RUSAGE_THREAD, &usage);
    return (PhaseMark){read_clock_ns(clock), usage.ru_minflt + usage.ru_majflt};
}

bool trace_link_may_be_wanted(const Texts *arguments) {
    VECTOR_FOR_EACH (word, arguments) {
        const char *rest = text_after(*word, "--trace") ?: text_after(*word, "--timing");
        if (rest && (!*rest || *rest == '=')) return true;
    }
    return false;
}

static bool fail(TraceLink *link, const char *failure) {
    for (char *next = link->answer.failure; (*next++ = *failure++);) continue;
    return false;
}

static void close_link(TraceLink *link) {
    if (link->socket < 0) return;
    SYSTEM_CALL(shutdown, link->socket, SHUT_RDWR); /* a fork of libroe's host may hold it too */
    SYSTEM_CALL(close, link->socket);
    link->socket = -1;
}

/* It runs on its parent's stack, below the parent's frames. */
static NO_INLINE NO_RETURN void become_writer(long socket, const char *const *arguments) {
    SYSTEM_CALL(fcntl, socket, F_SETFD, 0);
    SYSTEM_CALL(execve, arguments[0], arguments, arguments + 2);
    for (;;) SYSTEM_CALL(exit_group, EXIT_ROE_FAILED);
}

/* vfork, since after a fork the launch would fault on each page that it writes. The writer keeps every signal blocked.
 * It goes on in a child of its own, so that nobody has it to reap. */
static NO_INLINE void start_writer(const char *private_folder, int socket) {
    ShortText program, number;
    short_text_set(&program, private_folder);
    short_text_add(&program, "/roe-trace");
    short_text_set(&number, "");
    short_text_add_number(&number, (uint64_t)socket, 10);
    const char *arguments[] = {program.text, number.text, NULL};
    uint64_t all = UINT64_MAX, before = 0;
    SYSTEM_CALL(rt_sigprocmask, SIG_SETMASK, &all, &before, sizeof all);
    long pid = SYSTEM_CALL(vfork);
    if (pid == 0) become_writer(socket, arguments);
    if (pid > 0) SYSTEM_CALL(wait4, pid, NULL, 0, NULL);
    SYSTEM_CALL(rt_sigprocmask, SIG_SETMASK, &before, NULL, sizeof all);
}

static bool await_answer(TraceLink *link) {
    for (size_t done = 0; done < sizeof link->answer;) {
        long got = SYSTEM_CALL(read, link->socket, (char *)&link->answer + done, sizeof link->answer - done);
        if (got <= 0 && got != -EINTR) return fail(link, "the trace's writer, roe-trace, does not answer");
        if (got > 0) done += (size_t)got;
    }
    return !*link->answer.failure;
}

static bool ask_writer(TraceLink *link, const char *private_folder, const RunRequest *request) {
    int ends[2] = {-1, -1};
    if (SYSTEM_CALL(socketpair, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return fail(link, "cannot make a socket for the trace's writer");
    }
    start_writer(private_folder, ends[1]);
    SYSTEM_CALL(close, ends[1]);
    link->socket = (int)SYSTEM_CALL(fcntl, ends[0], F_DUPFD_CLOEXEC, STDERR_FILENO + 1); /* a stream may be closed */
    SYSTEM_CALL(close, ends[0]);
    if (connection_send_words(link->socket, request->descriptors, &request->arguments) != 0) {
        return fail(link, "the trace's writer, roe-trace, does not take the command line");
    }
    return await_answer(link);
}

bool trace_link_open(TraceLink *link, const char *private_folder, RunRequest *request, bool is_whole_process) {
    link->socket = -1;
    if (!trace_link_may_be_wanted(&request->arguments)) return true;
    PhaseMark spent = is_whole_process ? read_mark(CLOCK_PROCESS_CPUTIME_ID) : (PhaseMark){0};
    bool is_answered = ask_writer(link, private_folder, request);
    if (!is_answered || !link->answer.is_tracing) {
        close_link(link);
        return is_answered;
    }
    for (size_t i = 0; i < sizeof link->note; i++) ((uint8_t *)&link->note)[i] = 0;
    PhaseMark now = read_mark(CLOCK_MONOTONIC);
    link->note.timeline.marks[PHASE_CLIENT] =
        (PhaseMark){now.time_ns - spent.time_ns, now.fault_count - spent.fault_count};
    request->trace = link;
    return true;
}

void trace_link_mark(TraceLink *link, Phase phase) {
    if (link->socket >= 0) link->note.timeline.marks[phase] = read_mark(CLOCK_MONOTONIC);
}

void trace_link_tell(const TraceLink *link, int log) {
    if (link->socket >= 0) connection_send_record(link->socket, log, &link->note, sizeof link->note);
}

static bool conclude(TraceLink *link, uint32_t verdict, uint32_t exit_code, int log) {
    link->note.kind = TRACE_NOTE_ENDED;
    link->note.verdict = verdict;
    link->note.exit_code = exit_code;
    trace_link_tell(link, log);
    bool is_written = await_answer(link);
    close_link(link);
    return is_written;
}

void trace_link_finish(TraceLink *link, Reply *reply) {
    if (link->socket < 0) return;
    if (!conclude(link, reply->result.verdict, reply->status, reply->trace_log)) {
        reply->result.verdict = VERDICT_ERROR;
        reply->status = reply->result.exit_code = EXIT_ROE_FAILED;
        reply->message_bytes = 0;
        while ((reply->message[reply->message_bytes] = link->answer.failure[reply->message_bytes]))
            reply->message_bytes++;
    }
    if (reply->trace_log >= 0) SYSTEM_CALL(close, reply->trace_log);
}

void trace_link_finish_unanswered(TraceLink *link, Verdict verdict, int exit_code) {
    if (link->socket >= 0) conclude(link, verdict, (uint32_t)exit_code, -1);
}

void trace_link_dismiss(TraceLink *link) {
    link->note.kind = TRACE_NOTE_NOT_RUN;
    trace_link_tell(link, -1);
    close_link(link);
}
