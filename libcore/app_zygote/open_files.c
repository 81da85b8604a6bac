#include "libcore/app_zygote/open_files.h"

#include "base/file.h"
#include "libcore/launch.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_code(const char *path, const Texts *code) {
    VECTOR_FOR_EACH (place, code) {
        const char *rest = text_after(path, *place);
        if (rest && (!*rest || *rest == '/')) return true;
    }
    return false;
}

static bool is_lone_socket(int descriptor) {
    int family = 0;
    struct pollfd state = {.fd = descriptor};
    return getsockopt(descriptor, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){sizeof family}) == 0 &&
           family == AF_UNIX && poll(&state, 1, 0) == 1 && state.revents & POLLHUP;
}

static OpenKind classify(int descriptor, const char *path, const Texts *code) {
    struct stat status;
    if (text_equals(path, "/dev/random") || text_equals(path, "/dev/urandom")) return OPEN_RANDOM_DEVICE;
    if (is_lone_socket(descriptor)) return OPEN_PLACEHOLDER;
    bool is_read_file = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                        (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
    return is_read_file && is_code(path, code) ? OPEN_CODE : OPEN_REFUSED;
}

void open_files_survey(OpenFiles *files, const Texts *code) {
    DIR *entries = opendir("/proc/self/fd");
    CHECK(entries);
    for (struct dirent *entry; (entry = readdir(entries));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        char path[PATH_MAX];
        ssize_t length = readlinkat(dirfd(entries), entry->d_name, path, sizeof path);
        if (descriptor < PRELOADING_FIRST_DESCRIPTOR || descriptor == dirfd(entries) || length < 0) continue;
        OpenFile file = {.descriptor = descriptor, .path = arena_copy_text(&files->arena, path, (size_t)length)};
        file.kind = classify(descriptor, file.path, code);
        VECTOR_PUSH_IN(&files->arena, &files->all, file);
    }
    closedir(entries);
}

OpenFile *open_files_find(const OpenFiles *files, int descriptor) {
    VECTOR_FOR_EACH (file, &files->all) {
        if (file->descriptor == descriptor) return file;
    }
    return NULL;
}

bool open_files_check_mappings(Error *error) {
    SCOPED_BUFFER(maps);
    if (!file_read("/proc/self/maps", &maps, error)) return false;
    const char *mapping = strstr(buffer_text(&maps), " rw-s "), *path = mapping ? strchr(mapping, '/') : NULL;
    return !path || error_set(error, "%.*s is still mapped for writing", (int)strcspn(path, "\n"), path);
}

void open_files_close_placeholder(const OpenFiles *files) {
    VECTOR_FOR_EACH (file, &files->all) {
        if (file->kind == OPEN_PLACEHOLDER) close(file->descriptor);
    }
}

bool open_files_reopen(const OpenFiles *files, Error *error) {
    VECTOR_FOR_EACH (file, &files->all) {
        if (file->kind != OPEN_CODE) continue;
        /* By its descriptor, since a package may have replaced the file that the path names. */
        SCOPED_ARENA(arena);
        AUTO_CLOSE int copy = open(arena_format(&arena, "/proc/self/fd/%d", file->descriptor), O_RDONLY | O_CLOEXEC);
        if (copy < 0 || lseek(copy, lseek(file->descriptor, 0, SEEK_CUR), SEEK_SET) < 0 ||
            dup2(copy, file->descriptor) < 0) {
            return error_set_errno(error, "cannot open %s again", file->path);
        }
    }
    return true;
}
