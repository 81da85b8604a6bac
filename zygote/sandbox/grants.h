/* What one confined app may do beyond what every app may. The supervisor works it out from the request. */
#pragma once

#include "launcher/run_options.h"
#include "zygote/setup.h"

typedef struct {
    Texts readable, writable; /* absolute, with links resolved; in roe's own folders, only an installed app's */
    bool net, exec;
} Grants;

/* Takes the options' grants and their class path. Paths are relative to the working directory. */
MUST_CHECK bool grants_resolve(const RunOptions *options, const ZygoteSetup *setup, Arena *arena, Grants *grants,
                               Error *error);
Grants grants_copy(const Grants *grants, Arena *arena);
/* Whether the app sees this NAME=VALUE of its caller's environment. */
bool grants_allow_variable(const RunOptions *options, const char *variable);

/* Whether it leads through /proc/self, and so to another file in each process. */
bool path_depends_on_process(const char *path);

/* The paths below are absolute, with links resolved. */

bool grants_allow_reading(const Grants *grants, const ZygoteSetup *setup, const char *path);
bool grants_allow_writing(const Grants *grants, const char *path);
/* Whether the app can read all that is below the folder, and change none of it. */
bool grants_allow_only_reading(const Grants *grants, const ZygoteSetup *setup, const char *folder);
/* A manifest is the app's own word, so by itself it adds only the system's jars. */
bool grants_allow_manifest_entry(const Grants *grants, const ZygoteSetup *setup, const char *path);
/* Tells the caller how to grant a manifest's entry. */
const char *grants_describe_refusal(const char *path, Arena *arena);

/* The one of roe's own folders that is or holds `path`, or NULL. */
const char *own_folder_around(const ZygoteSetup *setup, const char *path);
/* One of roe's own folders that is `path` or lies below it, or NULL. */
const char *own_folder_within(const ZygoteSetup *setup, const char *path);
