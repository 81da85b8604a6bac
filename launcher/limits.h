/* The six limits, as users write them. */
#pragma once

#include "base/arena.h"
#include "base/error.h"
#include "launcher/run_result.h"

typedef enum { LIMIT_CPU, LIMIT_TIME, LIMIT_MEMORY, LIMIT_OUTPUT, LIMIT_DISK, LIMIT_THREADS, LIMIT_COUNT } Limit;

/* A zeroed one limits nothing. Amounts are microseconds, bytes or threads, and far below INT64_MAX. */
typedef struct {
    bool is_set[LIMIT_COUNT];
    uint64_t amounts[LIMIT_COUNT];
} Limits;

/* Such as "--cpu-limit". */
const char *limit_option(Limit limit);
Verdict limit_verdict(Limit limit);
/* An amount as it would be typed. */
const char *limit_format(Limit limit, uint64_t amount, Arena *arena);

MUST_CHECK bool limits_parse(Limits *limits, Limit limit, const char *text, Error *error);

static inline void limits_set(Limits *limits, Limit limit, uint64_t amount) {
    limits->is_set[limit] = true;
    limits->amounts[limit] = amount;
}

static inline bool limits_allow(const Limits *limits, Limit limit, uint64_t amount) {
    return !limits->is_set[limit] || amount <= limits->amounts[limit];
}

static inline bool limits_has_any(const Limits *limits) {
    bool has_any = false;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) has_any |= limits->is_set[limit];
    return has_any;
}
