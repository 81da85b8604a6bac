/* How one run ended, as the supervisor saw it. The reply carries this struct as it is, so it has no padding and no
 * pointer. Needs no libc. */
#pragma once

#include <stdint.h>

typedef enum {
    VERDICT_ERROR, /* roe itself failed, or was called wrongly; so a zeroed result claims nothing */
    VERDICT_OK,
    VERDICT_EXIT,
    VERDICT_EXCEPTION,
    VERDICT_SIGNAL,
    VERDICT_CPU_LIMIT,
    VERDICT_TIME_LIMIT,
    VERDICT_MEMORY_LIMIT,
    VERDICT_OUTPUT_LIMIT,
    VERDICT_DISK_LIMIT,
    VERDICT_THREAD_LIMIT,
    VERDICT_CANCELLED,
    VERDICT_COUNT,
} Verdict;

static inline const char *verdict_name(Verdict verdict) {
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_ERROR] = "error",
        [VERDICT_OK] = "ok",
        [VERDICT_EXIT] = "exit",
        [VERDICT_EXCEPTION] = "exception",
        [VERDICT_SIGNAL] = "signal",
        [VERDICT_CPU_LIMIT] = "cpu-limit",
        [VERDICT_TIME_LIMIT] = "time-limit",
        [VERDICT_MEMORY_LIMIT] = "memory-limit",
        [VERDICT_OUTPUT_LIMIT] = "output-limit",
        [VERDICT_DISK_LIMIT] = "disk-limit",
        [VERDICT_THREAD_LIMIT] = "thread-limit",
        [VERDICT_CANCELLED] = "cancelled",
    };
    return names[verdict < VERDICT_COUNT ? verdict : VERDICT_ERROR];
}

enum { EXIT_LIMIT_PASSED = 124, RESULT_ENFORCED_BYTES = 208 };

/* The figures and `enforced` are filled only for a measured run: one that asked for its result, or has a limit or a
 * report. */
typedef struct {
    uint32_t verdict;   /* a Verdict */
    uint32_t exit_code; /* the status of `roe run` */
    uint32_t signal;    /* what ended the app if the verdict is VERDICT_SIGNAL, and otherwise 0 */
    uint32_t peak_threads;
    uint64_t cpu_us, wall_us;
    uint64_t peak_memory_bytes, peak_disk_bytes;
    char enforced[RESULT_ENFORCED_BYTES]; /* the names of the mechanisms in force, between spaces; terminated */
} RunResult;
