#include "launcher/batch_paths.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAXIMUM_LINKS = 40, FILE_MODE = 0666 };

static const int open_flags[] = {
    [BATCH_DIRECTORY] = O_CLOEXEC | O_PATH | O_DIRECTORY,
    [BATCH_INPUT] = O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_RDONLY,
    [BATCH_OUTPUT] = O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_WRONLY | O_CREAT,
};

static bool is_text(const void *entry, const void *key) {
    return text_equals(entry, key);
}

static bool is_granted(const BatchPaths *paths, const char *path) {
    return hash_table_find(&paths->granted, hash_bytes(path, strlen(path)), is_text, path);
}

void batch_paths_add_grants(BatchPaths *paths, const Texts *writable) {
    VECTOR_FOR_EACH (grant, writable) {
        char path[PATH_MAX];
        if (!realpath(*grant, path) || is_granted(paths, path)) continue;
        size_t length = strlen(path);
        hash_table_add(&paths->granted, &paths->arena, hash_bytes(path, length),
                       arena_copy_text(&paths->arena, path, length));
    }
}

static bool lies_in_grant(const BatchPaths *paths, const char *folder) {
    AUTO_FREE char *path = memory_format("%s", folder);
    for (char *slash; (slash = strrchr(path, '/')); *slash = 0) {
        if (is_granted(paths, path)) return true;
    }
    return false;
}

static bool could_be_granted(const BatchPaths *paths, const char *folder) {
    AUTO_FREE char *own_folder = realpath(paths->own_folder, NULL);
    const char *rest = own_folder ? text_after(own_folder, folder) : NULL;
    if ((rest && *rest == '/') || text_equals(folder, "/")) return false;
    struct stat status;
    return stat(folder, &status) != 0 || status.st_uid == geteuid() || access(folder, W_OK) == 0;
}

static int open_without_links(const char *path, BatchUse use) {
    struct open_how how = {.flags = (uint64_t)open_flags[use],
                           .mode = use == BATCH_OUTPUT ? FILE_MODE : 0,
                           .resolve = RESOLVE_NO_SYMLINKS};
    return (int)syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
}

/* A path, cut at its first link. */
typedef struct {
    char folder[PATH_MAX], target[PATH_MAX];
    const char *link, *rest;
} FirstLink;

static bool find_first_link(const char *path, Arena *arena, FirstLink *found) {
    for (const char *end = path; *end;) {
        const char *name = end + strspn(end, "/");
        end = found->rest = strchrnul(name, '/');
        found->link = arena_copy_text(arena, path, (size_t)(end - path));
        ssize_t length = readlink(found->link, found->target, sizeof found->target - 1);
        if (length < 0) continue;
        found->target[length] = 0;
        return realpath(arena_format(arena, "%.*s.", (int)(name - path), path), found->folder);
    }
    return false;
}

/* Replaces links one by one, and has the kernel refuse any other, so an app gains nothing by racing with this. */
int batch_paths_open(const BatchPaths *paths, const char *path, BatchUse use, Error *error) {
    SCOPED_ARENA(arena);
    const char *current = path;
    for (int link_count = 0; link_count < MAXIMUM_LINKS; link_count++) {
        int descriptor = open_without_links(current, use);
        if (descriptor >= 0 && use != BATCH_DIRECTORY) fcntl(descriptor, F_SETFL, 0);
        if (descriptor >= 0) return descriptor;
        if (errno != ELOOP) break;
        FirstLink first;
        if (!find_first_link(current, &arena, &first)) continue;
        if (use == BATCH_OUTPUT ? could_be_granted(paths, first.folder) : lies_in_grant(paths, first.folder)) {
            error_set(error, "%s is a link in a folder that an app could write, so it is not followed", first.link);
            return -1;
        }
        bool is_absolute = first.target[0] == '/';
        current =
            arena_format(&arena, "%s/%s%s", is_absolute ? "" : first.folder, first.target + is_absolute, first.rest);
        errno = ELOOP;
    }
    error_set_errno(error, "%s", path);
    return -1;
}

void batch_paths_free(BatchPaths *paths) {
    arena_free(&paths->arena);
}
