/* libroe: launches Java apps through the user's zygote, as `roe run` does, with no process of its own for each.
 *
 *     RoeError error;
 *     const char *arguments[] = {"--time-limit", "2s", "app.jar", NULL};
 *     RoeClient *client = roe_open(NULL, &error);
 *     RoeJob *job = client ? roe_launch(client, &(RoeLaunch){.arguments = arguments}, &error) : NULL;
 *     puts(job ? roe_wait(job, ROE_FOREVER)->verdict : error.message);
 *     roe_release(job);
 *     roe_close(client);
 *
 * Any number of threads may use one client or job at once, until one of them closes or releases it. The library never
 * exits, prints, or touches its host's signal handling, umask or working directory. Its descriptors are close-on-exec.
 * When no zygote is running it starts one, by way of a short-lived child process, which it reaps.
 * A job with --trace or --timing starts its trace's writer in the same way. */
#ifndef ROE_H
#define ROE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct RoeClient RoeClient;
typedef struct RoeJob RoeJob;

/* Why a function returned NULL. A caller that does not care may pass NULL for it. */
typedef struct {
    char message[1024];
} RoeError;

enum {
    ROE_FOREVER = -1,     /* a timeout */
    ROE_NULL_STREAM = -1, /* a stream: /dev/null */
    ROE_UNMEASURED = 1    /* a flag: have the result sooner, with figures only if the app has a limit */
};

/* What to run. Members that are left zero have their defaults. */
typedef struct {
    const char *const *arguments;   /* the words after `roe run`, then NULL; no word is an @argfile */
    const char *const *environment; /* NAME=VALUE, then NULL, of which the app sees what it is granted; or the host's */
    const int *streams;             /* three descriptors, for standard input, output and error; or the host's */
    const char *directory;          /* the working directory; or the host's */
    unsigned flags;
} RoeLaunch;

/* How an app ended: the members of `roe run --report`. Later versions may add members at the end. */
typedef struct {
    const char *verdict; /* "ok", "exit", "exception", "signal", "cpu-limit", "time-limit", "memory-limit",
                            "output-limit", "disk-limit", "thread-limit", "cancelled" or "error" */
    int exit_code;       /* the status that `roe run` would have */
    int signal;          /* what ended the app if the verdict is "signal", and otherwise 0 */
    double cpu_ms, wall_ms;
    uint64_t peak_memory_bytes, peak_disk_bytes;
    unsigned peak_threads;
    const char *enforced; /* the mechanisms in force, between spaces */
    const char *message;  /* what roe has to say, such as the cause of an "error"; or "" */
} RoeResult;

/* Notes which zygote serves this process, and the umask, soft limits and affinity that its apps will have.
 * `installation` is the folder that holds bin/roe. With NULL, it is the first of these to have one: the folder above
 * the library or program that holds this code, the one it was built or installed in, and those of the `roe` on PATH. */
RoeClient *roe_open(const char *installation, RoeError *error);
/* The client's jobs go on. Does nothing with NULL. */
void roe_close(RoeClient *client);

/* Returns once the zygote has taken the request. By then the library holds nothing of `launch`, so the caller may
 * close the streams. The app runs at most once, and not at all if this returns NULL. A fault in the arguments is a
 * result with the verdict "error". If the host ends, its apps are killed. */
RoeJob *roe_launch(const RoeClient *client, const RoeLaunch *launch, RoeError *error);
/* Returns the result, which lasts until the job is released; or NULL if the app is still running after the timeout. */
const RoeResult *roe_wait(RoeJob *job, int timeout_ms);
/* For poll, select or epoll: it is readable from when the app has ended. Do not read it or close it. */
int roe_descriptor(const RoeJob *job);
/* Sends the app a signal, unless it has ended. This and roe_cancel may be called from a signal handler. */
void roe_signal(RoeJob *job, int number);
/* Kills the app and all that it started. Unless it had ended, its verdict will be "cancelled". */
void roe_cancel(RoeJob *job);
/* Frees the job, and kills the app if it is still running. Does nothing with NULL. */
void roe_release(RoeJob *job);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
