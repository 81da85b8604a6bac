#include "zygote/sandbox/attributes.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <sys/capability.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

typedef enum { SET_MODE, SET_OWNER, SET_TIMES, SET_ATTRIBUTE, REMOVE_ATTRIBUTE } Change;
/* How a call's first arguments name the file. The change's own arguments follow. */
typedef enum { BY_PATH, BY_LINK_PATH, BY_DESCRIPTOR, BY_FOLDER_AND_PATH } Naming;

typedef struct {
    int call;
    Change change;
    Naming naming;
    int flags_index; /* of the AT_ flags, or 0 */
} Form;

static const Form forms[] = {
    {SYS_chmod, SET_MODE, BY_PATH, 0},
    {SYS_fchmod, SET_MODE, BY_DESCRIPTOR, 0},
    {SYS_fchmodat, SET_MODE, BY_FOLDER_AND_PATH, 0},
    {SYS_chown, SET_OWNER, BY_PATH, 0},
    {SYS_lchown, SET_OWNER, BY_LINK_PATH, 0},
    {SYS_fchown, SET_OWNER, BY_DESCRIPTOR, 0},
    {SYS_fchownat, SET_OWNER, BY_FOLDER_AND_PATH, 4},
    {SYS_utimensat, SET_TIMES, BY_FOLDER_AND_PATH, 3},
    {SYS_setxattr, SET_ATTRIBUTE, BY_PATH, 0},
    {SYS_lsetxattr, SET_ATTRIBUTE, BY_LINK_PATH, 0},
    {SYS_fsetxattr, SET_ATTRIBUTE, BY_DESCRIPTOR, 0},
    {SYS_removexattr, REMOVE_ATTRIBUTE, BY_PATH, 0},
    {SYS_lremovexattr, REMOVE_ATTRIBUTE, BY_LINK_PATH, 0},
    {SYS_fremovexattr, REMOVE_ATTRIBUTE, BY_DESCRIPTOR, 0},
};

/* Below, failure is -1 or false, with errno set. */

static int fail(int error) {
    errno = error;
    return -1;
}

static bool copy_bytes(int memory, uint64_t address, void *bytes, size_t size_bytes) {
    if (pread(memory, bytes, size_bytes, (off_t)address) == (ssize_t)size_bytes) return true;
    errno = EFAULT;
    return false;
}

static bool copy_text(int memory, uint64_t address, char *text, size_t capacity) {
    ssize_t got = pread(memory, text, capacity, (off_t)address); /* short if the mapping ends */
    if (got > 0 && memchr(text, 0, (size_t)got)) return true;
    errno = got == (ssize_t)capacity ? ENAMETOOLONG : EFAULT;
    return false;
}

/* Opens what one of the app's descriptors, or AT_FDCWD, refers to. `process` is its folder in /proc. */
static int open_descriptor(int process, int descriptor) {
    char name[32] = "cwd";
    if (descriptor != AT_FDCWD) snprintf(name, sizeof name, "fd/%d", descriptor);
    int file = openat(process, name, O_PATH | O_CLOEXEC);
    return file < 0 ? fail(EBADF) : file;
}

static int open_target(int process, int memory, const Form *form, const __u64 *arguments) {
    if (form->naming == BY_DESCRIPTOR)
        return (int)arguments[0] < 0 ? fail(EBADF) : open_descriptor(process, (int)arguments[0]);
    bool has_folder = form->naming == BY_FOLDER_AND_PATH;
    int folder = has_folder ? (int)arguments[0] : AT_FDCWD,
        flags = form->flags_index ? (int)arguments[form->flags_index] : 0;
    if (form->change == SET_TIMES && !arguments[1] && folder >= 0)
        return open_descriptor(process, folder); /* futimens */

    char path[PATH_MAX];
    if (!copy_text(memory, arguments[has_folder], path, sizeof path)) return -1;
    if (!*path && flags & AT_EMPTY_PATH) return open_descriptor(process, folder);
    const char *own =
        text_after(path, "/proc/self/fd/"); /* how libc changes the mode of a file without following links */
    if (own && *own && !own[strspn(own, "0123456789")]) return open_descriptor(process, (int)strtol(own, NULL, 10));

    AUTO_CLOSE int start = open_descriptor(process, *path == '/' ? AT_FDCWD : folder);
    if (start < 0) return -1;
    bool follows = form->naming != BY_LINK_PATH && !(flags & AT_SYMLINK_NOFOLLOW);
    struct open_how how = {.flags = O_PATH | O_CLOEXEC | (follows ? 0 : O_NOFOLLOW), .resolve = RESOLVE_NO_MAGICLINKS};
    return (int)syscall(SYS_openat2, start, path, &how, sizeof how);
}

static int set_attribute(int memory, const char *alias, bool is_removal, const __u64 *values) {
    static char name[XATTR_NAME_MAX + 1], value[XATTR_SIZE_MAX];
    if (!copy_text(memory, values[0], name, sizeof name)) return -1;
    if (is_removal) return removexattr(alias, name);
    if (values[2] > sizeof value) return fail(E2BIG);
    return copy_bytes(memory, values[1], value, values[2]) ? setxattr(alias, name, value, values[2], (int)values[3])
                                                           : -1;
}

/* `alias` is the target's name in /proc, which leads to the file itself even when that is a link. */
static int apply(int memory, Change change, const char *alias, const __u64 *values) {
    struct stat status;
    struct timespec times[2];
    switch (change) {
    case SET_MODE:
        if (stat(alias, &status) != 0) return -1;
        if (S_ISLNK(status.st_mode)) return fail(EOPNOTSUPP);
        return values[0] & (S_ISUID | S_ISGID) && !S_ISDIR(status.st_mode) ? fail(EPERM)
                                                                           : chmod(alias, (mode_t)values[0]);
    case SET_OWNER: return chown(alias, (uid_t)values[0], (gid_t)values[1]);
    case SET_TIMES:
        if (values[0] && !copy_bytes(memory, values[0], times, sizeof times)) return -1;
        return utimensat(AT_FDCWD, alias, values[0] ? times : NULL, 0);
    default: return set_attribute(memory, alias, change == REMOVE_ATTRIBUTE, values);
    }
}

static int change_if_granted(int process, int memory, const Form *form, const __u64 *arguments, const Grants *grants) {
    AUTO_CLOSE int target = open_target(process, memory, form, arguments);
    if (target < 0) return errno;
    char alias[32], path[PATH_MAX] = "";
    snprintf(alias, sizeof alias, "/proc/self/fd/%d", target);
    if (readlink(alias, path, sizeof path - 1) < 0) return errno;
    if (!grants_allow_writing(grants, path)) return EACCES;
    return apply(memory, form->change, alias, arguments + (form->naming == BY_FOLDER_AND_PATH ? 2 : 1)) == 0 ? 0
                                                                                                             : errno;
}

int attributes_change(int listener, const struct seccomp_notif *call, const Grants *grants) {
    const Form *form = forms;
    while (form < forms + COUNT_OF(forms) && form->call != call->data.nr) form++;
    if (form == forms + COUNT_OF(forms)) return ENOSYS;

    char folder[32];
    snprintf(folder, sizeof folder, "/proc/%u", call->pid);
    AUTO_CLOSE int process = open(folder, O_PATH | O_CLOEXEC);
    AUTO_CLOSE int memory = openat(process, "mem", O_RDONLY | O_CLOEXEC);
    /* While the call still waits, its thread's id cannot have passed to another. */
    if (memory < 0 || ioctl(listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id) != 0) return EPERM;

    cap_t held = cap_get_proc(), lowered = cap_dup(held);
    int error = EPERM;
    if (cap_clear_flag(lowered, CAP_EFFECTIVE) == 0 && cap_set_proc(lowered) == 0) {
        error = change_if_granted(process, memory, form, call->data.args, grants);
        CHECK(cap_set_proc(held) == 0);
    }
    cap_free(held);
    cap_free(lowered);
    return error;
}
