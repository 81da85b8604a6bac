#include "zygote/installed/system_store.h"

#include "base/memory.h"
#include "base/paths.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_TO_ALL = S_IRWXU | S_IRGRP | S_IXGRP | S_IROTH | S_IXOTH };

const char *system_store_folder(const Texts *environment, Arena *arena) {
    const char *home = texts_find_variable(environment, "ROE_HOME");
    return home && *home ? arena_format(arena, "%s/system-apps", home) : "/var/lib/roe/apps";
}

static void make_open_folders(char *path) {
    char *slash = strrchr(path, '/');
    if (access(path, F_OK) == 0) return;
    if (slash && slash != path) {
        *slash = 0;
        make_open_folders(path);
        *slash = '/';
    }
    mkdir(path, OPEN_TO_ALL);
}

bool system_store_make(const char *store, Error *error) {
    AUTO_FREE char *uids = memory_format("%s/" SYSTEM_STORE_UIDS, store);
    mode_t mask = umask(S_IWGRP | S_IWOTH);
    make_open_folders(uids);
    umask(mask);
    return paths_make_user_folder(store, error) && paths_make_user_folder(uids, error);
}

bool system_store_is_at(const char *store) {
    AUTO_FREE char *uids = memory_format("%s/" SYSTEM_STORE_UIDS, store);
    return access(uids, F_OK) == 0;
}
