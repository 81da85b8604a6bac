/* Times one process, from just before it is spawned until it has been waited for. It needs only libc, since the
 * project's own benchmarks time their commands with it too. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    const char *const *arguments; /* the program's path first, and NULL last */
    const char *const *environment;
    int streams[3];   /* these become its 0, 1 and 2 */
    bool leads_group; /* it gets a process group of its own */
} Process;

typedef struct {
    pid_t pid;
    int64_t start_ns;
} Stopwatch;

int64_t stopwatch_now_ns(void);
/* Returns 0, or the error number. */
int stopwatch_start(Stopwatch *stopwatch, const Process *process);
/* Waits for the end, and returns the nanoseconds. `status` is as a shell gives it: 128 + N after signal N. */
int64_t stopwatch_stop(const Stopwatch *stopwatch, int *status);
/* The same form of a status from waitpid. */
int stopwatch_shell_status(int wait_status);
