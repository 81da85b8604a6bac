/* The rule for the folder of a user's sockets. It calls no library, since the launcher runs without libc. */
#pragma once

#include "base/texts.h"

/* The folder's path is these, joined. `wants_uid` adds the user's id in decimal. */
typedef struct {
    const char *base, *rest;
    bool wants_uid, is_in_roe_home;
} RuntimeFolder;

/* `is_usable` says whether a folder is the user's own, and writable: su and containers leave variables that name
 * others. */
static inline RuntimeFolder runtime_folder(const Texts *environment, bool (*is_usable)(const char *folder)) {
    const char *home = texts_find_variable(environment, "ROE_HOME");
    if (home && *home) return (RuntimeFolder){home, "/run", .is_in_roe_home = true};
    const char *runtime = texts_find_variable(environment, "XDG_RUNTIME_DIR");
    if (runtime && *runtime == '/' && is_usable(runtime)) return (RuntimeFolder){runtime, .rest = "/roe"};
    /* Not /tmp: write access to a folder that holds one of roe's is refused, and /tmp is a common grant. */
    const char *user_home = texts_find_variable(environment, "HOME");
    if (user_home && *user_home == '/' && is_usable(user_home))
        return (RuntimeFolder){user_home, .rest = "/.local/state/roe"};
    return (RuntimeFolder){"/var/tmp", "/roe-", .wants_uid = true};
}
