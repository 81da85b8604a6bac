/* Starts a helper program that inherits nothing but what it is given. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

typedef struct {
    const char *const *arguments;   /* the program's path first, and NULL last */
    const char *const *environment; /* NULL last; or NULL for none */
    const int *descriptors;         /* these become its 0, 1, 2 and so on; -1 stands for /dev/null */
    int descriptor_count;           /* at least 3 */
} Program;

/* The program leads a new session, with default signal handling. Returns its pid, or -1. */
MUST_CHECK pid_t program_start(const Program *program, Error *error);
/* The same in this process's session and group, so that it shares their priority and their end. */
MUST_CHECK pid_t program_start_in_session(const Program *program, Error *error);
