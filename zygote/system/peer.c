#include "zygote/system/peer.h"

#include "base/file.h"
#include "base/texts.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/pidfd.h>
#include <sys/socket.h>
#include <unistd.h>

#ifndef SO_PEERPIDFD
#define SO_PEERPIDFD 77 /* Linux 6.5 */
#endif

static const struct { const char *file, *word; } kinds[PEER_NAMESPACE_COUNT] = {{"user", "user"}, {"mnt", "mount"}};

static bool read_namespaces(pid_t pid, Namespaces *namespaces) {
    *namespaces = (Namespaces){0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char path[48];
        snprintf(path, sizeof path, "/proc/%d/ns/%s", pid, kinds[i].file);
        if (readlink(path, namespaces->names[i], sizeof namespaces->names[i] - 1) < 0) return false;
    }
    return true;
}

/* A container's root lacks CAP_SYS_PTRACE, and may look at a process only as that process's own user. */
static bool read_peer_namespaces(const struct ucred *peer, Namespaces *namespaces) {
    if (read_namespaces(peer->pid, namespaces)) return true;
    if (errno != EACCES) return false;
    gid_t gid = (gid_t)setfsgid(peer->gid);
    uid_t uid = (uid_t)setfsuid(peer->uid);
    bool is_read = read_namespaces(peer->pid, namespaces);
    setfsuid(uid);
    setfsgid(gid);
    return is_read;
}

bool peer_find_own_namespaces(Namespaces *own, Error *error) {
    char self[16] = "";
    if (readlink("/proc/self", self, sizeof self - 1) < 0 || strtol(self, NULL, 10) != getpid())
        return error_set(error, "the system zygote needs the /proc of its own pid namespace");
    return read_namespaces(getpid(), own) || error_set_errno(error, "cannot read /proc/self/ns");
}

static int open_process(int connection, pid_t pid) {
    int process = -1;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERPIDFD, &process, &(socklen_t){sizeof process}) == 0) return process;
    return errno == ENOPROTOOPT ? pidfd_open(pid, 0) : -1;
}

static bool check_namespaces(int connection, const struct ucred *peer, const Namespaces *own, Error *error) {
    if (!peer->pid) return error_set(error, "the system zygote refuses a caller outside its pid namespace");
    AUTO_CLOSE int process = open_process(connection, peer->pid);
    Namespaces found;
    if (process < 0 || !read_peer_namespaces(peer, &found))
        return error_set_errno(error, "the system zygote refuses a caller whose namespaces it cannot read");
    /* While the process has not ended, its pid is no other's. */
    if (poll(&(struct pollfd){.fd = process, .events = POLLIN}, 1, 0) != 0)
        return error_set(error, "the process that connected to the system zygote has ended");
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!text_equals(found.names[i], own->names[i]))
            return error_set(error, "the system zygote refuses a caller in another %s namespace", kinds[i].word);
    }
    return true;
}

bool peer_identify(int connection, const Namespaces *own, Arena *arena, Identity *identity, Error *error) {
    struct ucred peer;
    gid_t groups[IDENTITY_MAXIMUM_GROUPS];
    socklen_t groups_bytes = sizeof groups;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0 ||
        getsockopt(connection, SOL_SOCKET, SO_PEERGROUPS, groups, &groups_bytes) != 0) {
        return errno == ERANGE ? error_set(error, "the caller is in more than %d groups", IDENTITY_MAXIMUM_GROUPS)
                               : error_set_errno(error, "the system zygote cannot tell who is calling");
    }
    *identity = identity_copy(&(Identity){peer.uid, peer.gid, {groups, groups_bytes / sizeof *groups, 0}}, arena);
    identity_sort_groups(identity);
    return check_namespaces(connection, &peer, own, error);
}
