#include "launcher/result_file.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { LINK_DEPTH_LIMIT = 40, FILE_FLAGS = O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC };

static bool is_writable_by_app(const char *folder, const Texts *grants) {
    AUTO_FREE char *resolved = realpath(folder, NULL);
    VECTOR_FOR_EACH (grant, grants) {
        AUTO_FREE char *root = realpath(*grant, NULL);
        const char *rest = resolved && root ? text_after(resolved, root) : NULL;
        if (rest && (!*rest || *rest == '/')) return true;
    }
    return false;
}

/* An earlier app with the same grants may have left a link, or a FIFO that would hold the launcher up. */
static bool check_path(const char *what, const char *path, const Texts *grants, int *links_left, Arena *arena,
                       Error *error) {
    for (size_t start = strspn(path, "/"); path[start];) {
        size_t end = start + strcspn(path + start, "/");
        const char *folder = start ? arena_copy_text(arena, path, start) : "./";
        const char *step = arena_copy_text(arena, path, end);
        start = end + strspn(path + end, "/");
        struct stat status;
        if (lstat(step, &status) != 0 || S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)) continue;
        if (is_writable_by_app(folder, grants)) {
            return error_set(error, "cannot write the %s through %s: it is a %s in a folder that the app may write",
                             what, step, S_ISLNK(status.st_mode) ? "link" : "special file");
        }
        char target[PATH_MAX] = "";
        if (readlink(step, target, sizeof target - 1) <= 0 || --*links_left < 0) continue;
        const char *next = arena_format(arena, "%s%s", *target == '/' ? "" : folder, target);
        if (!check_path(what, next, grants, links_left, arena, error)) return false;
    }
    return true;
}

static bool names_a_descriptor(const char *path) {
    return text_after(path, "/dev/std") || text_after(path, "/dev/fd/") || text_after(path, "/proc/self/fd/");
}

static bool open_file(ResultFile *file, const char *what, const char *path, const Texts *grants, int flags,
                      Arena *arena, Error *error) {
    *file = (ResultFile){.what = what, .path = path, .descriptor = -1};
    if (!check_path(what, path, grants, &(int){LINK_DEPTH_LIMIT}, arena, error)) return false;
    bool is_stream = names_a_descriptor(path);
    file->descriptor = open(path, FILE_FLAGS | (is_stream ? O_APPEND : flags), DEFFILEMODE);
    if (file->descriptor < 0 || fstat(file->descriptor, &file->status) != 0) {
        return error_set_errno(error, "cannot write the %s to %s", what, path);
    }
    AUTO_FREE char *resolved = !is_stream && S_ISREG(file->status.st_mode) ? realpath(path, NULL) : NULL;
    if (resolved) file->resolved_path = arena_format(arena, "%s", resolved);
    return true;
}

bool result_file_open(ResultFile *file, const char *what, const char *path, const Texts *grants, Arena *arena,
                      Error *error) {
    return open_file(file, what, path, grants, O_TRUNC, arena, error);
}

bool result_file_reserve(ResultFile *file, const char *what, const char *path, const Texts *grants, Arena *arena,
                         Error *error) {
    return open_file(file, what, path, grants, 0, arena, error);
}

/* Makes each folder on the way a real one again, which its owner can enter. */
static void restore_folders(const char *path) {
    AUTO_FREE char *folder = memory_format("%s", path);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        struct stat status;
        if (lstat(folder, &status) != 0 || !S_ISDIR(status.st_mode)) {
            unlink(folder);
            mkdir(folder, ACCESSPERMS);
        } else if (access(folder, X_OK) != 0) {
            chmod(folder, status.st_mode | S_IRWXU);
        }
    }
}

/* A folder is moved aside, as what it holds is not ours to delete. */
static bool clear_place(const char *path) {
    AUTO_FREE char *parent = memory_format("%.*s/", (int)(strrchr(path, '/') - path), path);
    struct stat status;
    if (access(parent, W_OK) != 0 && stat(parent, &status) == 0) chmod(parent, status.st_mode | S_IRWXU);
    if (unlink(path) == 0 || errno == ENOENT) return true;
    AUTO_FREE char *aside = memory_format("%sXXXXXX", parent);
    return errno == EISDIR && mkdtemp(aside) && rename(path, aside) == 0;
}

bool result_file_reclaim(ResultFile *file) {
    if (!file->resolved_path) return true;
    restore_folders(file->resolved_path);
    struct stat now;
    if (lstat(file->resolved_path, &now) == 0 && file_is_same(&now, &file->status)) {
        if (now.st_mode != file->status.st_mode) fchmod(file->descriptor, file->status.st_mode);
        return !now.st_size || ftruncate(file->descriptor, 0) == 0;
    }
    close(file->descriptor);
    file->descriptor =
        clear_place(file->resolved_path) ? open(file->resolved_path, FILE_FLAGS | O_EXCL, DEFFILEMODE) : -1;
    return file->descriptor >= 0;
}

bool result_file_close(ResultFile *file, bool is_written, Error *error) {
    if (!is_written) error_set_errno(error, "cannot write the %s to %s", file->what, file->path);
    file_close(&file->descriptor);
    return is_written;
}
