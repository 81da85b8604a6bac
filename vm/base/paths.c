#include "base/paths.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/runtime_folder.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEBIAN_JDK "/usr/lib/jvm/java-17-openjdk-amd64"
#ifndef ROE_BUILD_JDK
#define ROE_BUILD_JDK DEBIAN_JDK
#endif

const char *paths_library_folder;

const char *paths_private_folder(Arena *arena, Error *error) {
    if (paths_library_folder) return paths_library_folder;
    char program[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);
    if (length <= 0) {
        error_set_errno(error, "cannot find the running program through /proc/self/exe");
        return NULL;
    }
    program[length] = 0;
    *strrchr(program, '/') = 0;
    if (text_ends_with(program, "/lib/roe")) return arena_format(arena, "%s", program);
    char *slash = strrchr(program, '/');
    if (slash) *slash = 0;
    return arena_format(arena, "%s/lib/roe", program);
}

static bool is_usable(const char *folder) {
    struct stat status;
    return stat(folder, &status) == 0 && status.st_uid == geteuid() && access(folder, W_OK) == 0;
}

static const char *xdg_folder(const Texts *environment, const char *variable, const char *in_home, Arena *arena) {
    const char *base = texts_find_variable(environment, variable), *home = texts_find_variable(environment, "HOME");
    if (base && *base == '/' && (is_usable(base) || access(base, F_OK) != 0))
        return arena_format(arena, "%s/roe", base);
    return home && *home == '/' && is_usable(home) ? arena_format(arena, "%s/%s/roe", home, in_home) : NULL;
}

bool paths_user_folders(const Texts *environment, Arena *arena, UserFolders *folders, Error *error) {
    RuntimeFolder runtime = runtime_folder(environment, is_usable);
    const char *base = runtime.base;
    if (*base != '/') {
        AUTO_FREE char *directory = getcwd(NULL, 0);
        if (!directory) return error_set_errno(error, "ROE_HOME is relative, and the working directory is unknown");
        base = arena_format(arena, "%s/%s", directory, base);
    }
    *folders = (UserFolders){.runtime = runtime.wants_uid ? arena_format(arena, "%s%s%u", base, runtime.rest, geteuid())
                                                          : arena_format(arena, "%s%s", base, runtime.rest)};
    if (runtime.is_in_roe_home) {
        folders->cache = arena_format(arena, "%s/cache", base);
        folders->data = arena_format(arena, "%s/apps", base);
        return true;
    }
    folders->cache = xdg_folder(environment, "XDG_CACHE_HOME", ".cache", arena);
    folders->data = xdg_folder(environment, "XDG_DATA_HOME", ".local/share", arena);
    if (!folders->cache) folders->cache = arena_format(arena, "%s/cache", folders->runtime);
    if (!folders->data) folders->data = arena_format(arena, "%s/apps", folders->runtime);
    return true;
}

const char *paths_resolve(const char *path, Arena *arena) {
    AUTO_FREE char *resolved = realpath(path, NULL);
    return resolved ? arena_format(arena, "%s", resolved) : NULL;
}

static bool make_folders(char *path, mode_t mode) {
    if (mkdir(path, mode) == 0 || errno == EEXIST) return true;
    char *slash = strrchr(path, '/');
    if (errno != ENOENT || !slash || slash == path) return false;
    *slash = 0;
    bool has_parent = make_folders(path, mode);
    *slash = '/';
    return has_parent && (mkdir(path, mode) == 0 || errno == EEXIST);
}

static bool make_own_folder(const char *path, mode_t mode, Error *error) {
    AUTO_FREE char *copy = memory_format("%s", path);
    struct stat status;
    if (!make_folders(copy, mode) || stat(path, &status) != 0) {
        return error_set_errno(error, "cannot create %s (ROE_HOME names another place)", path);
    }
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH)) {
        return error_set(error, "%s must be a folder that only you can write (ROE_HOME names another place)", path);
    }
    return true;
}

bool paths_make_user_folder(const char *path, Error *error) {
    return make_own_folder(path, S_IRWXU, error);
}

bool paths_make_open_folder(const char *path, Error *error) {
    mode_t mask = umask(S_IWGRP | S_IWOTH);
    bool is_made = make_own_folder(path, ACCESSPERMS, error);
    umask(mask);
    return is_made;
}

static const char *check_jdk(const char *home, Arena *arena, Error *error) {
    AUTO_FREE char *resolved = realpath(home, NULL);
    SCOPED_BUFFER(release);
    if (!resolved || !file_read(arena_format(arena, "%s/release", home), &release, error)) {
        error_set(error, "there is no JDK at %s", home);
        return NULL;
    }
    const char *line = strstr(buffer_text(&release), "JAVA_VERSION=\"");
    const char *version = line ? strchr(line, '"') + 1 : "unknown";
    if (!text_after(version, "17.") && !text_after(version, "17\"")) {
        error_set(error, "the JDK at %s is version %.*s", home, (int)strcspn(version, "\"\n"), version);
        return NULL;
    }
    if (access(arena_format(arena, "%s/lib/modules", home), R_OK) != 0) {
        error_set_errno(error, "cannot read %s/lib/modules", home);
        return NULL;
    }
    return arena_format(arena, "%s", resolved);
}

const char *paths_find_jdk(const Texts *environment, Arena *arena, Error *error) {
    const char *candidates[] = {texts_find_variable(environment, "JAVA_HOME"), ROE_BUILD_JDK, DEBIAN_JDK};
    Error first = {0};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        if (!candidates[i] || !*candidates[i]) continue;
        const char *home = check_jdk(candidates[i], arena, error);
        if (home) return home;
        if (!first.message[0]) first = *error;
    }
    error_set(error, "%s, and roe needs OpenJDK 17: install openjdk-17-jdk-headless, or set JAVA_HOME", first.message);
    return NULL;
}
