/* Tells a person at the terminal which option would allow what the app has just been denied. It runs in the app's own
 * process, from in_app/libc_calls.c, so it enforces nothing, and costs nothing until a call fails. It says nothing
 * unless standard error is a terminal, or if the option would not help. Any thread may call these; they keep errno. */
#pragma once

#include "zygote/assignment.h"

typedef enum {
    USE_READ,
    USE_WRITE,  /* an existing file's contents or attributes */
    USE_CREATE, /* this and the next need the folder */
    USE_REMOVE,
} PathUse;

/* In a confined child, before its app runs. The setup, and what the assignment points to, must outlive the app. */
void denials_start(const ZygoteSetup *setup, const Assignment *assignment);

/* Whether the app is confined, and has no --allow-net. */
bool denials_include_sockets(void);

/* `path` is relative to the descriptor `folder`, as for openat; if it is NULL, `folder` is the file itself. */
COLD void denials_explain_path(PathUse use, int folder, const char *path);
COLD void denials_explain_network(void);
COLD void denials_explain_program(void);
