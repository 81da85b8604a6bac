/* What a supervisor is told when it starts. It never changes. Paths are absolute, with links resolved. */
#pragma once

#include "base/paths.h"
#include "launcher/limits.h"

enum { DEFAULT_POOL_SIZE = 4, MAXIMUM_POOL_SIZE = 64 };

typedef struct {
    const char *jdk;
    const char *jdk_as_named; /* with its links, which may come to lead elsewhere; only the supervisor has it */
    const char *private_folder;
    const char *stored_list; /* of classes to preload, in a cache; NULL for the built-in list alone */
    const char *list_name;   /* the file that it came from; only the supervisor has it */
    UserFolders folders;     /* they exist; the cache folder's `tmp` holds the apps' temporary folders */
    int landlock_abi;        /* the highest to use; 0 for the kernel's own */
    int pool_size;           /* how many children of each template wait; only the supervisor has it */
    Limits caps;             /* for apps that are given no limit; only the supervisor has them */
    struct SystemLink *link; /* NULL unless the system zygote started this supervisor; only that has it */
} ZygoteSetup;
