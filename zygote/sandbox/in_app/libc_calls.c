/* roe-template defines these functions of libc, so that the JDK's libraries and an app's own call them here. Each
 * passes the call on, and has a refusal explained (denials.h) or notes something for the exit (holdings.h,
 * leftovers.h). libcore/libjvm.map exports them. This file is in no archive, where any program would take it for libc.
 */
#include "base/texts.h"
#include "zygote/sandbox/second_try.h"
#include "zygote/template/denials.h"
#include "zygote/template/holdings.h"
#include "zygote/template/leftovers.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <netdb.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

/* clang-format off */
#define WRAPPED(X) \
    X(openat) X(fopen) X(opendir) X(mkdir) X(rmdir) X(unlink) X(unlinkat) X(remove) X(rename) X(link) X(symlink) \
    X(chmod) X(chown) X(utimes) X(futimens) X(mmap) X(socket) X(setsockopt) X(getaddrinfo) X(posix_spawn)
/* clang-format on */

#define DECLARE_MEMBER(name) __typeof__(name) *(name);
#define FIND_MEMBER(name) functions.name = dlsym(RTLD_NEXT, #name);

typedef struct {
    WRAPPED(DECLARE_MEMBER)
} Libc;

/* The first call comes while the template boots, with one thread. */
static const Libc *libc(void) {
    static Libc functions;
    if (!functions.openat) {
        WRAPPED(FIND_MEMBER)
    }
    return &functions;
}

/* Begins the definition of libc's `name`, under a C name that its headers have not declared. */
#define WRAPPER(Result, name, ...)                                                         \
    __attribute__((visibility("default"))) Result wrap_##name(__VA_ARGS__) __asm__(#name); \
    Result wrap_##name(__VA_ARGS__)

#define ALIAS(name, other) \
    __attribute__((visibility("default"), alias(#name))) __typeof__(wrap_##name) alias_##other __asm__(#other)

static int explained(int result, PathUse use, int folder, const char *path) {
    if (result < 0 && errno == EACCES) denials_explain_path(use, folder, path);
    return result;
}

static PathUse use_for_writing(int folder, const char *path) {
    bool exists = faccessat(folder, path, F_OK, 0) == 0;
    errno = EACCES;
    return exists ? USE_WRITE : USE_CREATE;
}

static int open_again_to_read(int folder, const char *path, int flags) {
    return explained(second_try_open(folder, path, flags), USE_READ, folder, path);
}

static int open_path(int folder, const char *path, int flags, va_list rest) {
    bool is_nameless = (flags & O_TMPFILE) == O_TMPFILE;
    int descriptor = libc()->openat(folder, path, flags, flags & O_CREAT || is_nameless ? va_arg(rest, mode_t) : 0);
    if (descriptor >= 0 && flags & O_CREAT) leftovers_note_creation(path);
    if (descriptor >= 0 || errno != EACCES) return descriptor;
    if (!(flags & (O_ACCMODE | O_CREAT | O_TRUNC))) return open_again_to_read(folder, path, flags);
    descriptor = second_try_open(folder, path, flags);
    return descriptor >= 0 ? descriptor : explained(descriptor, use_for_writing(folder, path), folder, path);
}

WRAPPER(int, open, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int descriptor = open_path(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return descriptor;
}

WRAPPER(int, openat, int folder, const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int descriptor = open_path(folder, path, flags, rest);
    va_end(rest);
    return descriptor;
}

/* The names that end in _2 are what _FORTIFY_SOURCE calls when there is no mode. */
ALIAS(open, open64);
ALIAS(open, __open_2);
ALIAS(open, __open64_2);
ALIAS(openat, openat64);
ALIAS(openat, __openat_2);
ALIAS(openat, __openat64_2);

WRAPPER(FILE *, fopen, const char *path, const char *mode) {
    FILE *file = libc()->fopen(path, mode);
    if (file || errno != EACCES) return file;
    if (strpbrk(mode, "wa+")) {
        denials_explain_path(use_for_writing(AT_FDCWD, path), AT_FDCWD, path);
        return NULL;
    }
    int descriptor = open_again_to_read(AT_FDCWD, path, strchr(mode, 'e') ? O_CLOEXEC : 0);
    return descriptor < 0 ? NULL : fdopen(descriptor, mode);
}

ALIAS(fopen, fopen64);

WRAPPER(DIR *, opendir, const char *path) {
    DIR *entries = libc()->opendir(path);
    if (entries || errno != EACCES) return entries;
    int descriptor = open_again_to_read(AT_FDCWD, path, O_DIRECTORY | O_CLOEXEC);
    return descriptor < 0 ? NULL : fdopendir(descriptor);
}

WRAPPER(int, mkdir, const char *path, mode_t mode) {
    int result = libc()->mkdir(path, mode);
    if (result == 0) leftovers_note_creation(path);
    return explained(result, USE_CREATE, AT_FDCWD, path);
}

WRAPPER(int, symlink, const char *target, const char *path) {
    return explained(libc()->symlink(target, path), USE_CREATE, AT_FDCWD, path);
}

WRAPPER(int, link, const char *from, const char *to) {
    return explained(libc()->link(from, to), USE_CREATE, AT_FDCWD, to);
}

WRAPPER(int, rename, const char *from, const char *to) {
    return explained(explained(libc()->rename(from, to), USE_REMOVE, AT_FDCWD, from), USE_CREATE, AT_FDCWD, to);
}

WRAPPER(int, rmdir, const char *path) {
    return explained(libc()->rmdir(path), USE_REMOVE, AT_FDCWD, path);
}

WRAPPER(int, unlink, const char *path) {
    return explained(libc()->unlink(path), USE_REMOVE, AT_FDCWD, path);
}

WRAPPER(int, unlinkat, int folder, const char *path, int flags) {
    return explained(libc()->unlinkat(folder, path, flags), USE_REMOVE, folder, path);
}

WRAPPER(int, remove, const char *path) {
    return explained(libc()->remove(path), USE_REMOVE, AT_FDCWD, path);
}

WRAPPER(int, chmod, const char *path, mode_t mode) {
    return explained(libc()->chmod(path, mode), USE_WRITE, AT_FDCWD, path);
}

WRAPPER(int, chown, const char *path, uid_t owner, gid_t group) {
    return explained(libc()->chown(path, owner, group), USE_WRITE, AT_FDCWD, path);
}

WRAPPER(int, utimes, const char *path, const struct timeval times[2]) {
    return explained(libc()->utimes(path, times), USE_WRITE, AT_FDCWD, path);
}

WRAPPER(int, futimens, int descriptor, const struct timespec times[2]) {
    return explained(libc()->futimens(descriptor, times), USE_WRITE, descriptor, NULL);
}

WRAPPER(void *, mmap64, void *address, size_t size_bytes, int protection, int flags, int descriptor, off_t offset) {
    if (!(flags & MAP_ANONYMOUS)) holdings_note_mapping(descriptor);
    return libc()->mmap(address, size_bytes, protection, flags, descriptor, offset);
}

/* roe maps its own files privately, and by this name. The JDK uses the other. */
WRAPPER(void *, mmap, void *address, size_t size_bytes, int protection, int flags, int descriptor, off_t offset) {
    if (flags & MAP_SHARED) return wrap_mmap64(address, size_bytes, protection, flags, descriptor, offset);
    return libc()->mmap(address, size_bytes, protection, flags, descriptor, offset);
}

/* These two make sockets to learn what the kernel supports, even for an app that uses only files. */
static bool is_probing(const void *caller) {
    struct dl_find_object owner;
    if (_dl_find_object((void *)caller, &owner) != 0) return false;
    const char *library = owner.dlfo_link_map->l_name;
    return text_ends_with(library, "/libnet.so") || text_ends_with(library, "/libextnet.so");
}

WRAPPER(int, socket, int family, int type, int protocol) {
    int descriptor = -1;
    if (denials_include_sockets()) {
        errno = EACCES; /* what the supervisor would answer, after a round trip */
    } else {
        descriptor = libc()->socket(family, type, protocol);
    }
    if (descriptor < 0 && errno == EACCES && (family == AF_INET || family == AF_INET6)) {
        if (!is_probing(__builtin_return_address(0))) denials_explain_network();
        errno = EACCES;
    }
    return descriptor;
}

WRAPPER(int, setsockopt, int descriptor, int level, int option, const void *value, socklen_t size_bytes) {
    int result = libc()->setsockopt(descriptor, level, option, value, size_bytes);
    if (result == 0 && level == SOL_SOCKET && option == SO_LINGER && ((const struct linger *)value)->l_onoff)
        holdings_note_lingering();
    return result;
}

WRAPPER(int, getaddrinfo, const char *host, const char *service, const struct addrinfo *hints,
        struct addrinfo **found) {
    int failure = libc()->getaddrinfo(host, service, hints, found);
    if (failure && !(hints && hints->ai_flags & AI_NUMERICHOST)) denials_explain_network();
    return failure;
}

WRAPPER(int, posix_spawn, pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions,
        const posix_spawnattr_t *attributes, char *const *arguments, char *const *environment) {
    int failure = libc()->posix_spawn(pid, path, actions, attributes, arguments, environment);
    if (failure == EACCES) denials_explain_program();
    return failure;
}
