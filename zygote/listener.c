#include "zygote/listener.h"

#include "base/file.h"
#include "base/memory.h"
#include "launcher/connection.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

/* A short name in the working directory fits in a socket address, and the rename shows a socket that listens. */
static bool listen_at(int descriptor, const char *path, int backlog) {
    AUTO_FREE char *copy = memory_format("%s", path);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "starting-%d", getpid());
    if (chdir(dirname(copy)) != 0) return false;
    unlink(address.sun_path);
    unlink(path); /* a dead socket, whose room a full disk may need */
    return bind(descriptor, (struct sockaddr *)&address, sizeof address) == 0 && listen(descriptor, backlog) == 0 &&
           rename(address.sun_path, path) == 0 && chdir("/") == 0;
}

int listener_open(Listener *listener, const char *path, int backlog, Error *error) {
    listener->path = path;
    AUTO_CLOSE int rival = connection_open(path);
    if (rival >= 0 || (lstat(path, &listener->identity) == 0 && !S_ISSOCK(listener->identity.st_mode))) {
        error_set(error, rival >= 0 ? "a zygote is already running at %s" : "%s exists and is not a socket", path);
        return -1;
    }
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (descriptor >= 0 && listen_at(descriptor, path, backlog) && stat(path, &listener->identity) == 0)
        return descriptor;
    error_set_errno(error, "cannot listen at %s", path);
    file_close(&descriptor);
    return -1;
}

int listener_accept(int descriptor) {
    int connection = accept4(descriptor, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (connection < 0) return -1;
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid()) return connection;
    close(connection);
    errno = EPERM;
    return -1;
}

static bool has_its_name(const Listener *listener) {
    return file_is_at(listener->path, &listener->identity);
}

void listener_step_aside(Listener *listener, Arena *arena) {
    const char *aside = arena_format(arena, "%s-retiring-%d", listener->path, getpid());
    if (has_its_name(listener) && rename(listener->path, aside) == 0) {
        listener->path = aside;
    } else {
        listener_unlink(listener);
    }
}

void listener_unlink(const Listener *listener) {
    if (has_its_name(listener)) unlink(listener->path);
}
