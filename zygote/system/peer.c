#include "zygote/system/peer.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <sys/fsuid.h>
#include <sys/ioctl.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef SO_PEERPIDFD
#define SO_PEERPIDFD 77 /* Linux 6.5 */
#endif

#ifndef PIDFD_GET_MNT_NAMESPACE
#define PIDFD_GET_MNT_NAMESPACE _IO(0xff, 3) /* Linux 6.11 */
#define PIDFD_GET_USER_NAMESPACE _IO(0xff, 9)
#endif

static const struct {
    unsigned long request;
    const char *file, *word;
} kinds[PEER_NAMESPACE_COUNT] = {{PIDFD_GET_USER_NAMESPACE, "user", "user"}, {PIDFD_GET_MNT_NAMESPACE, "mnt", "mount"}};

static bool has_ended(int process) {
    return poll(&(struct pollfd){.fd = process, .events = POLLIN}, 1, 0) != 0;
}

/* An older kernel tells only through /proc, which is slower, and goes by a pid that an ended process may have lost. */
static int open_namespace(int process, pid_t pid, size_t kind) {
    int namespace = ioctl(process, kinds[kind].request, 0);
    if (namespace >= 0 || (errno != ENOTTY && errno != EINVAL)) return namespace;
    char path[48];
    snprintf(path, sizeof path, "/proc/%d/ns/%s", pid, kinds[kind].file);
    namespace = open(path, O_RDONLY | O_CLOEXEC);
    if (namespace < 0 || !has_ended(process)) return namespace;
    close(namespace);
    errno = ESRCH;
    return -1;
}

/* A container's root lacks CAP_SYS_PTRACE, and may look at a process only as that process's own user. */
static int open_peer_namespace(int process, const struct ucred *peer, size_t kind) {
    int namespace = open_namespace(process, peer->pid, kind);
    if (namespace >= 0 || errno != EACCES) return namespace;
    int death_signal = 0;
    prctl(PR_GET_PDEATHSIG, &death_signal);
    gid_t gid = (gid_t)setfsgid(peer->gid);
    uid_t uid = (uid_t)setfsuid(peer->uid);
    namespace = open_namespace(process, peer->pid, kind);
    setfsuid(uid);
    setfsgid(gid);
    prctl(PR_SET_PDEATHSIG, death_signal); /* any change of ids clears it */
    return namespace;
}

bool peer_find_own_namespaces(Namespaces *own, Error *error) {
    char self[16] = "";
    if (readlink("/proc/self", self, sizeof self - 1) < 0 || strtol(self, NULL, 10) != getpid())
        return error_set(error, "the system zygote needs the /proc of its own pid namespace");
    AUTO_CLOSE int process = pidfd_open(getpid(), 0);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        struct stat status;
        /* It stays open, which spares the kernel making its inode again for each caller. */
        if (process < 0 || fstat(open_namespace(process, getpid(), kind), &status) != 0)
            return error_set(error, "the system zygote cannot find its own %s namespace", kinds[kind].word);
        own->inodes[kind] = status.st_ino;
    }
    return true;
}

static int open_process(int connection, pid_t pid) {
    int process = -1;
    if (getsockopt(connection, SOL_SOCKET, SO_PEERPIDFD, &process, &(socklen_t){sizeof process}) == 0) return process;
    return errno == ENOPROTOOPT ? pidfd_open(pid, 0) : -1;
}

static bool check_namespaces(int connection, const struct ucred *peer, const Namespaces *own, Error *error) {
    if (!peer->pid) return error_set(error, "the system zygote refuses a caller outside its pid namespace");
    AUTO_CLOSE int process = open_process(connection, peer->pid);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        AUTO_CLOSE int namespace = process < 0 ? -1 : open_peer_namespace(process, peer, kind);
        struct stat status;
        if (namespace < 0 || fstat(namespace, &status) != 0)
            return error_set_errno(error, "the system zygote refuses a caller whose namespaces it cannot read");
        if (status.st_ino != own->inodes[kind])
            return error_set(error, "the system zygote refuses a caller in another %s namespace", kinds[kind].word);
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
