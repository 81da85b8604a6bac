/* The apps' private temporary folders: CACHE/tmp/SUPERVISOR/NUMBER. An app has filled its folder as it pleased, so
 * removal follows no link, and is left to a process of its own unless the folder is empty. */
#pragma once

#include "base/error.h"

#include <errno.h>
#include <sys/types.h>
#include <time.h>

/* Whether a folder could not be made because the disk is full, or because its parent could not. */
static inline bool temporary_lacks_room(int failure) {
    return failure == ENOSPC || failure == EDQUOT || failure == ENOENT;
}

/* Makes this supervisor's folder, locks it for the life of the process, and removes those that no one has locked.
 * Returns its path, over malloc. On a full disk the folder may not exist: apps run without theirs meanwhile. */
MUST_CHECK char *temporary_root_new(const char *cache_folder, Error *error);
/* Whether no entry has come or gone since then, by CLOCK_REALTIME_COARSE. It may err towards false. */
bool temporary_folder_is_unchanged(int folder, struct timespec then);
/* `folder` is open for reading, at its start. It was empty at `given`, by CLOCK_REALTIME_COARSE. */
bool temporary_folder_is_empty(int folder, struct timespec given);
/* Returns 0 if the folder is gone, or else the pid of a child that is removing it. */
pid_t temporary_folder_discard(const char *path);
/* Removes a tree of any depth, whatever its permissions. Nothing else may be changing it. */
bool temporary_folder_remove(const char *path);

/* The folder that holds the temporary folders of one app zygote's children, since their rules can only narrow its own.
 * It is removed when the last of them, and the zygote, have let go. */
typedef struct {
    char *path;
    size_t holder_count;
} Nest;

/* NULL if it cannot be made. Otherwise the caller is its first holder. */
Nest *nest_new(const char *temporary_root);
void nest_release(Nest *nest);
/* Over malloc. Any app can stat any path, so its siblings must not be able to guess this one. */
char *temporary_folder_name(const char *parent);

/* The option with which a program that supervises apps does nothing but temporary_folder_remove. */
#define REMOVE_OPTION "--remove"
