#include "zygote/sandbox/landlock.h"

#include <errno.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ACCESS_OF_ABI_2 (ACCESS_TRUNCATE - 1)
#define ACCESS_TO_FILES (LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | ACCESS_CHANGE_FILE)

enum { SCOPE_ABSTRACT_UNIX_SOCKET = 1, SCOPE_SIGNAL = 2 };

bool landlock_find_abi(int highest, int *abi, Error *error) {
    *abi = (int)syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (highest) *abi = MIN(*abi, highest);
    return *abi >= LANDLOCK_ABI_MINIMUM ||
           error_set(error,
                     "the sandbox needs Landlock ABI %d (Linux 5.19, with Landlock enabled), and %s; "
                     "--allow-all runs an app without it",
                     LANDLOCK_ABI_MINIMUM, *abi < 0 ? "this system has none" : "this system has ABI 1");
}

bool ruleset_open(Ruleset *ruleset, int abi, Error *error) {
    /* An older kernel accepts the fields that it does not know if they are 0. */
    struct {
        uint64_t handled_access_fs, handled_access_net, scoped;
    } attributes = {.handled_access_fs = ACCESS_OF_ABI_2 | (abi >= LANDLOCK_ABI_TRUNCATE ? ACCESS_TRUNCATE : 0),
                    .scoped = abi >= LANDLOCK_ABI_SCOPES ? SCOPE_ABSTRACT_UNIX_SOCKET | SCOPE_SIGNAL : 0};
    ruleset->handled = attributes.handled_access_fs;
    ruleset->descriptor = (int)syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0);
    return ruleset->descriptor >= 0 || error_set_errno(error, "cannot make the sandbox's rules");
}

uint64_t landlock_fit_access(int target, uint64_t access) {
    struct stat status;
    bool is_settled = !(access & ~ACCESS_TO_FILES);
    return is_settled || (fstat(target, &status) == 0 && S_ISDIR(status.st_mode)) ? access : access & ACCESS_TO_FILES;
}

bool ruleset_allow(const Ruleset *ruleset, int target, uint64_t access) {
    struct landlock_path_beneath_attr rule = {.allowed_access = access & ruleset->handled, .parent_fd = target};
    return syscall(SYS_landlock_add_rule, ruleset->descriptor, LANDLOCK_RULE_PATH_BENEATH, &rule, 0) == 0;
}

bool ruleset_enforce(const Ruleset *ruleset, Error *error) {
    if (syscall(SYS_landlock_restrict_self, ruleset->descriptor, 0) != 0) {
        return error_set_errno(error, "cannot enforce the sandbox's rules");
    }
    close(ruleset->descriptor);
    return true;
}
