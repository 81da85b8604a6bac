#include "zygote/installed/system_store.h"

#include "base/memory.h"
#include "base/paths.h"

#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_TO_ALL = S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH };

const char *system_store_folder(const Texts *environment, Arena *arena) {
    const char *home = texts_find_variable(environment, "ROE_HOME");
    return home && *home ? arena_format(arena, "%s/apps", home) : "/var/lib/roe/apps";
}

bool system_store_make(const char *store, Error *error) {
    AUTO_FREE char *uids = memory_format("%s/" SYSTEM_STORE_UIDS, store);
    return paths_make_open_folder(store, error) && paths_make_open_folder(uids, error) &&
           (chmod(store, OPEN_TO_ALL) == 0 || error_set_errno(error, "%s", store));
}

bool system_store_is_at(const char *store) {
    AUTO_FREE char *uids = memory_format("%s/" SYSTEM_STORE_UIDS, store);
    return access(uids, F_OK) == 0;
}
