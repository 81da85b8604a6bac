#include "init/sockets.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

bool folder_make_with_parents(const char *path, Error *error) {
    AUTO_FREE char *prefix = memory_format("%s/", path);
    for (char *slash = prefix; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        if (mkdir(prefix, 0755) == 0 ? chmod(prefix, 0755) != 0 : errno != EEXIST) {
            return error_set_errno(error, "cannot create %s", prefix);
        }
    }
    return true;
}

/* An address has room for about a hundred bytes, so it is given from inside the folder. There may be no /proc. */
static bool with_address(int descriptor, int folder, const char *name, __typeof__(bind) *call) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    if ((size_t)snprintf(address.sun_path, sizeof address.sun_path, "%s", name) >= sizeof address.sun_path) {
        errno = ENAMETOOLONG;
        return false;
    }
    AUTO_CLOSE int here = open(".", O_PATH | O_CLOEXEC);
    bool is_done = fchdir(folder) == 0 && call(descriptor, (const struct sockaddr *)&address, sizeof address) == 0;
    int cause = errno;
    if (fchdir(here) != 0) CHECK(chdir("/") == 0); /* it was closed to this user anyway */
    errno = cause;
    return is_done;
}

static int open_folder(const char *path) {
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

int socket_connect(const char *folder_path, const char *name, int type) {
    AUTO_CLOSE int folder = open_folder(folder_path);
    int descriptor = folder < 0 ? -1 : socket(AF_UNIX, type | SOCK_CLOEXEC, 0);
    if (descriptor < 0 || with_address(descriptor, folder, name, connect)) return descriptor;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

static bool set_up(int descriptor, int folder, const Socket *wanted) {
    int passes_credentials = wanted->passes_credentials;
    unlinkat(folder, wanted->name, 0);
    /* The name takes the socket's mode, so nobody can connect before it has its owner. */
    return fchmod(descriptor, 0) == 0 && with_address(descriptor, folder, wanted->name, bind) &&
           fchownat(folder, wanted->name, wanted->user, wanted->group, AT_SYMLINK_NOFOLLOW) == 0 &&
           setsockopt(descriptor, SOL_SOCKET, SO_PASSCRED, &passes_credentials, sizeof passes_credentials) == 0 &&
           (wanted->type == SOCK_DGRAM || listen(descriptor, SOMAXCONN) == 0) &&
           fchmodat(folder, wanted->name, wanted->mode, 0) == 0;
}

bool socket_open(const Init *init, Socket *wanted, Error *error) {
    if (wanted->descriptor >= 0) return true;
    AUTO_CLOSE int folder = open_folder(init->socket_folder);
    int descriptor = folder < 0 ? -1 : socket(AF_UNIX, wanted->type | SOCK_CLOEXEC, 0);
    if (descriptor >= 0 && set_up(descriptor, folder, wanted)) {
        wanted->descriptor = descriptor;
        return true;
    }
    error_set_errno(error, "cannot make the socket %s/%s", init->socket_folder, wanted->name);
    file_close(&descriptor);
    return false;
}

void socket_close(const Init *init, Socket *socket) {
    if (socket->descriptor < 0) return;
    AUTO_FREE char *path = memory_format("%s/%s", init->socket_folder, socket->name);
    unlink(path);
    close(socket->descriptor);
    socket->descriptor = -1;
}
