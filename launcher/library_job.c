/* libroe's jobs. A job is one connection to the supervisor, on which signals go out and one reply comes back. */
#include "launcher/library.h"
#include "launcher/trace_link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

struct RoeJob {
    int connection; /* open until the job is released, so that no thread signals a reused number */
    pid_t launcher;
    pthread_mutex_t lock; /* held while the reply is read */
    RoeResult result;     /* its verdict is NULL until then */
    Reply reply;
    TraceLink trace;
};

/* Chooses the app's streams. The caller closes `null`, if it is opened. */
static bool choose_streams(const RoeClient *client, const int *given, int *chosen, int *null, Error *error) {
    for (int stream = 0; stream <= STDERR_FILENO; stream++) {
        chosen[stream] = given ? given[stream] : client->has_stream[stream] ? stream : ROE_NULL_STREAM;
        /* The connection could otherwise get that number, and be handed to the app. */
        if (chosen[stream] != ROE_NULL_STREAM && fcntl(chosen[stream], F_GETFD) < 0) {
            return error_set(error, "descriptor %d, for the app's stream %d, is not open", chosen[stream], stream);
        }
    }
    for (int stream = 0; stream <= STDERR_FILENO; stream++) {
        if (chosen[stream] != ROE_NULL_STREAM) continue;
        if (*null < 0) *null = open("/dev/null", O_RDWR | O_CLOEXEC);
        if (*null < 0) return error_set_errno(error, "/dev/null");
        chosen[stream] = *null;
    }
    return true;
}

static Texts texts_or_none(const char *const *list) {
    return list ? texts_over((char *const *)list) : (Texts){0};
}

static int submit(const RoeClient *client, const RoeLaunch *launch, TraceLink *trace, Error *error) {
    RunRequest request = {
        .arguments = texts_or_none(launch->arguments),
        .environment = texts_or_none(launch->environment ? launch->environment : (const char *const *)environ),
        .wants_result = !(launch->flags & ROE_UNMEASURED),
    };
    const char *path = launch->directory ? launch->directory : ".";
    int null = -1, connection = -1;
    if (!choose_streams(client, launch->streams, request.descriptors, &null, error)) return -1;
    int directory = request.descriptors[DESCRIPTOR_DIRECTORY] = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0) {
        error_set_errno(error, "cannot enter %s", path);
    } else if (!trace_link_open(trace, client->private_folder, &request, false)) {
        error_set(error, "%s", trace->answer.failure);
    } else if ((connection = library_submit(client, &request, error)) < 0) {
        trace_link_finish_unanswered(trace, VERDICT_ERROR, EXIT_ROE_FAILED);
    }
    if (directory >= 0) close(directory);
    if (null >= 0) close(null);
    return connection;
}

RoeJob *roe_launch(const RoeClient *client, const RoeLaunch *launch, RoeError *error) {
    Error cause = {.message = "out of memory"};
    RoeJob *job = calloc(1, sizeof *job);
    if (job) job->connection = submit(client, launch, &job->trace, &cause);
    if (!job || job->connection < 0) {
        free(job);
        return library_fail(&cause, error);
    }
    job->launcher = getpid();
    pthread_mutex_init(&job->lock, NULL);
    return job;
}

static int64_t now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* The host's signal handlers neither shorten the wait nor lengthen it. */
static bool await_readable(int connection, int timeout_ms) {
    int64_t deadline_us = now_us() + timeout_ms * (int64_t)1000;
    for (;;) {
        int count = poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, timeout_ms);
        if (count >= 0) return count > 0;
        int64_t remaining_us = deadline_us - now_us();
        if (timeout_ms > 0) timeout_ms = (int)(MAX(remaining_us + 999, 0) / 1000);
        if (timeout_ms == 0 && errno != EINTR) return false;
    }
}

static void receive_result(RoeJob *job) {
    Reply *reply = &job->reply;
    connection_receive_accepted(job->connection, reply);
    trace_link_finish(&job->trace, reply);
    RunResult *result = &reply->result;
    result->enforced[sizeof result->enforced - 1] = 0;
    job->result = (RoeResult){
        .verdict = verdict_name(result->verdict),
        .exit_code = (int)result->exit_code,
        .signal = (int)result->signal,
        .cpu_ms = (double)result->cpu_us / 1000,
        .wall_ms = (double)result->wall_us / 1000,
        .peak_memory_bytes = result->peak_memory_bytes,
        .peak_disk_bytes = result->peak_disk_bytes,
        .peak_threads = result->peak_threads,
        .enforced = result->enforced,
        .message = reply->message,
    };
    shutdown(job->connection, SHUT_RD); /* readable from now on, also before the supervisor has closed its end */
}

const RoeResult *roe_wait(RoeJob *job, int timeout_ms) {
    if (!await_readable(job->connection, timeout_ms)) return NULL;
    pthread_mutex_lock(&job->lock);
    if (!job->result.verdict) receive_result(job);
    pthread_mutex_unlock(&job->lock);
    return &job->result;
}

const Reply *library_reply(const RoeJob *job) {
    return &job->reply;
}

int roe_descriptor(const RoeJob *job) {
    return job->connection;
}

void roe_signal(RoeJob *job, int number) {
    if (number > 0 && number < NSIG) connection_send_signal(job->connection, number);
}

void roe_cancel(RoeJob *job) {
    connection_send_signal(job->connection, SIGKILL | WIRE_SIGNAL_TO_GROUP);
}

void roe_release(RoeJob *job) {
    if (!job) return;
    /* A fork of the host holds the connection too. It must neither keep the app alive nor end it. */
    if (job->launcher == getpid()) {
        if (job->trace.socket >= 0) { /* the trace needs the reply */
            roe_cancel(job);
            roe_wait(job, ROE_FOREVER);
        }
        shutdown(job->connection, SHUT_RDWR);
    }
    if (job->trace.socket >= 0) close(job->trace.socket);
    close(job->connection);
    pthread_mutex_destroy(&job->lock);
    free(job);
}
