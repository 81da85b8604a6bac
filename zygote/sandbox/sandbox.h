/* The sandbox, step by step. docs/sandbox.md says what it promises. Each function runs in a process of one thread,
 * before any app code, and a caller that gets false must not go on: nothing falls back to less. */
#pragma once

#include "zygote/sandbox/grants.h"
#include "zygote/sandbox/landlock.h"

typedef struct {
    const ZygoteSetup *setup;
    const char *temporary_folder;
    Ruleset paths;
} Sandbox;

/* 1. In the template, once: gives up privileges and installs the filters, for every child to inherit. `listener`
 * receives the descriptor for the supervisor's referee, which no child may keep. */
MUST_CHECK bool sandbox_confine_template(const ZygoteSetup *setup, int *listener, Error *error);
/* The template may hold the paths of the next step open, for a burst of forks. */
void sandbox_open_common_paths(const ZygoteSetup *setup);
void sandbox_close_common_paths(void);
/* 2. In a waiting child: makes the path rules that every app has, and closes those paths. */
MUST_CHECK bool sandbox_prepare(Sandbox *sandbox, const ZygoteSetup *setup, Error *error);
MUST_CHECK bool sandbox_add_temporary_folder(Sandbox *sandbox, const char *folder, Error *error);
/* 3. In the child, once it has its caller's standard streams: adds the grants, and enforces the rules. */
MUST_CHECK bool sandbox_enter(const Sandbox *sandbox, const Grants *grants, Error *error);

/* All at once, for a cache job. Afterwards it can use its descriptors, and dies with the supervisor. It can open no
 * path, unless there are `readable` files: then it can read those, and what every app can. */
MUST_CHECK bool sandbox_confine_job(const ZygoteSetup *setup, const Texts *readable, Error *error);
