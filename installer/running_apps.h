/* Asking the caller's zygotes about their apps: launcher/question.h has the questions. It starts no zygote. */
#pragma once

#include "launcher/command.h"
#include "launcher/question.h"

typedef struct {
    uint32_t pid, uid, launcher;
    bool is_installed, is_zygote;
    uint64_t wall_ms;
    const char *name;
} RunningApp;

typedef VECTOR(RunningApp) RunningApps;

/* Sorted by pid. */
MUST_CHECK bool running_apps_ask(Invocation *invocation, const char *question, RunningApps *apps, Error *error);
MUST_CHECK bool running_apps_list(Invocation *invocation, RunningApps *apps, Error *error);
/* Returns once they are gone. `question` is one of the QUESTION_KILL_ ones. */
MUST_CHECK bool running_apps_kill(Invocation *invocation, const char *question, const char *subject,
                                  RunningApps *killed, Error *error);
/* By a pid as the user typed it. */
const RunningApp *running_apps_find(const RunningApps *apps, const char *pid);
