/* Landlock's system calls. Debian 12's headers know only ABI 2, so the newer rights are declared here. */
#pragma once

#include "base/error.h"

#include <linux/landlock.h>

#define ACCESS_TRUNCATE (1ULL << 14)
#define ACCESS_READ (LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR)
#define ACCESS_RUN (ACCESS_READ | LANDLOCK_ACCESS_FS_EXECUTE)
#define ACCESS_CHANGE_FILE (LANDLOCK_ACCESS_FS_WRITE_FILE | ACCESS_TRUNCATE)
/* Never devices or sockets. */
#define ACCESS_WRITE                                                                                     \
    (ACCESS_READ | ACCESS_CHANGE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE | \
     LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_FIFO |          \
     LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_REFER)

enum { LANDLOCK_ABI_MINIMUM = 2, LANDLOCK_ABI_TRUNCATE = 3, LANDLOCK_ABI_SCOPES = 6 };

/* A set of rules that allows nothing until they are added. */
typedef struct {
    int descriptor;
    uint64_t handled; /* the rights that this ABI knows */
} Ruleset;

/* The kernel's ABI, or `highest` if that is lower and not 0. Fails below the minimum. */
MUST_CHECK bool landlock_find_abi(int highest, int *abi, Error *error);
/* The part of `access` that a rule may give to that kind of file, as ruleset_allow wants it. */
uint64_t landlock_fit_access(int target, uint64_t access);
MUST_CHECK bool ruleset_open(Ruleset *ruleset, int abi, Error *error);
/* Allows `access` to an open file, or to all below an open folder. Leaves errno set on failure. */
MUST_CHECK bool ruleset_allow(const Ruleset *ruleset, int target, uint64_t access);
/* Confines this thread and all that it starts, for good, and closes the ruleset. */
MUST_CHECK bool ruleset_enforce(const Ruleset *ruleset, Error *error);
