#include "zygote/temporary.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/program.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDER = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };

static bool is_self_or_parent(const char *name) {
    return text_equals(name, ".") || text_equals(name, "..");
}

static void discard_abandoned_roots(const char *parent) {
    DIR *roots = opendir(parent);
    for (struct dirent *entry; roots && (entry = readdir(roots));) {
        if (is_self_or_parent(entry->d_name)) continue;
        AUTO_FREE char *path = memory_format("%s/%s", parent, entry->d_name);
        AUTO_CLOSE int root = open(path, OPEN_FOLDER);
        if (flock(root, LOCK_EX | LOCK_NB) == 0) temporary_folder_discard(path);
    }
    if (roots) closedir(roots);
}

char *temporary_root_new(const char *cache_folder, Error *error) {
    AUTO_FREE char *parent = memory_format("%s/tmp", cache_folder);
    errno = 0;
    if (!paths_make_user_folder(parent, error) && !temporary_lacks_room(errno)) return NULL;
    /* Held so that no other supervisor sees the new folder before it is locked. */
    AUTO_FREE char *lock_path = memory_format("%s.lock", parent);
    AUTO_CLOSE int lock = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    flock(lock, LOCK_EX);
    discard_abandoned_roots(parent);
    char *path = memory_format("%s/XXXXXX", parent);
    if (mkdtemp(path) ? flock(open(path, OPEN_FOLDER), LOCK_EX) == 0 : temporary_lacks_room(errno)) return path;
    error_set_errno(error, "cannot make a folder in %s", parent);
    free(path);
    return NULL;
}

/* Listing a folder takes ten times as long as this. A file system may keep only whole seconds. */
bool temporary_folder_is_unchanged(int folder, struct timespec then) {
    struct stat status;
    if (fstat(folder, &status) != 0 || !status.st_ctim.tv_nsec) return false;
    return status.st_ctim.tv_sec != then.tv_sec ? status.st_ctim.tv_sec < then.tv_sec
                                                : status.st_ctim.tv_nsec < then.tv_nsec;
}

bool temporary_folder_is_empty(int folder, struct timespec given) {
    if (temporary_folder_is_unchanged(folder, given)) return true;
    struct dirent64 entries[2];
    ssize_t size_bytes = getdents64(folder, entries, sizeof entries);
    for (ssize_t at = 0; at < size_bytes;) {
        const char *entry = (const char *)entries + at;
        if (!is_self_or_parent(entry + offsetof(struct dirent64, d_name))) return false;
        at += *(const unsigned short *)(entry + offsetof(struct dirent64, d_reclen));
    }
    return size_bytes > 0;
}

pid_t temporary_folder_discard(const char *path) {
    if (rmdir(path) == 0 || errno == ENOENT) return 0;
    const char *arguments[] = {"/proc/self/exe", REMOVE_OPTION, path, NULL};
    Error error;
    pid_t pid = program_start(&(Program){arguments, NULL, (const int[]){-1, -1, -1}, 3}, &error);
    if (pid < 0) temporary_folder_remove(path);
    return MAX(pid, 0);
}

char *temporary_folder_name(const char *parent) {
    return memory_format("%s/%08x%08x", parent, arc4random(), arc4random());
}

Nest *nest_new(const char *temporary_root) {
    char *path = temporary_folder_name(temporary_root);
    if (mkdir(path, S_IRWXU) != 0) {
        free(path);
        return NULL;
    }
    Nest *nest = memory_allocate(1, sizeof *nest);
    *nest = (Nest){path, 1};
    return nest;
}

void nest_release(Nest *nest) {
    if (--nest->holder_count) return;
    temporary_folder_discard(nest->path);
    free(nest->path);
    free(nest);
}

static DIR *open_to_empty(int parent, const char *name) {
    fchmodat(parent, name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
    int folder = openat(parent, name, OPEN_FOLDER);
    return folder < 0 ? NULL : fdopendir(folder);
}

static bool remove_entry(DIR *folder, const char *name) {
    return unlinkat(dirfd(folder), name, 0) == 0 || unlinkat(dirfd(folder), name, AT_REMOVEDIR) == 0;
}

/* Removes what it can of one of the top's subfolders, and moves the rest up into the top. */
static bool flatten(DIR *top, const char *name, unsigned long *moved_count) {
    DIR *folder = open_to_empty(dirfd(top), name);
    bool has_progressed = false;
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (is_self_or_parent(entry->d_name)) continue;
        if (!remove_entry(folder, entry->d_name)) {
            char new_name[32];
            fchmodat(dirfd(folder), entry->d_name, S_IRWXU, AT_SYMLINK_NOFOLLOW);
            do snprintf(new_name, sizeof new_name, "%lu", ++*moved_count);
            while (faccessat(dirfd(top), new_name, F_OK, AT_SYMLINK_NOFOLLOW) == 0);
            if (renameat(dirfd(folder), entry->d_name, dirfd(top), new_name) != 0) continue;
        }
        has_progressed = true;
    }
    if (folder) closedir(folder);
    return remove_entry(top, name) || has_progressed;
}

/* Flattening the tree takes neither a descriptor nor a stack frame for each level, and no path grows long. */
bool temporary_folder_remove(const char *path) {
    DIR *top = open_to_empty(AT_FDCWD, path);
    if (!top) return false;
    unsigned long moved_count = 0;
    for (bool has_progressed = true; has_progressed; rewinddir(top)) {
        has_progressed = false;
        for (struct dirent *entry; (entry = readdir(top));) {
            if (is_self_or_parent(entry->d_name)) continue;
            has_progressed |= remove_entry(top, entry->d_name) || flatten(top, entry->d_name, &moved_count);
        }
    }
    closedir(top);
    return rmdir(path) == 0;
}
