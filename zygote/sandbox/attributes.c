#include "zygote/sandbox/attributes.h"

#include "zygote/sandbox/grants.h"

#include <errno.h>
#include <fcntl.h>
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

static bool open_target(CallTarget *target, const ReferredCall *call, const Form *form) {
    const __u64 *arguments = call->notice->data.args;
    int descriptor = (int)arguments[0];
    if (form->naming == BY_DESCRIPTOR) return call_target_open_descriptor(target, call, MAX(descriptor, -1));
    if (form->naming != BY_FOLDER_AND_PATH) {
        return call_target_open(target, call, AT_FDCWD, arguments[0],
                                form->naming == BY_LINK_PATH ? AT_SYMLINK_NOFOLLOW : 0);
    }
    bool is_futimens = form->change == SET_TIMES && !arguments[1] && descriptor >= 0;
    if (is_futimens) return call_target_open_descriptor(target, call, descriptor);
    return call_target_open(target, call, descriptor, arguments[1],
                            form->flags_index ? (int)arguments[form->flags_index] : 0);
}

static int set_attribute(const ReferredCall *call, const char *alias, bool is_removal, const __u64 *values) {
    static char name[XATTR_NAME_MAX + 1], value[XATTR_SIZE_MAX];
    if (!referred_call_copy_text(call, values[0], name, sizeof name)) return -1;
    if (is_removal) return removexattr(alias, name);
    if (values[2] > sizeof value) return fail(E2BIG);
    return referred_call_copy(call, values[1], value, values[2])
               ? setxattr(alias, name, value, values[2], (int)values[3])
               : -1;
}

static int apply(const ReferredCall *call, Change change, const char *alias, const __u64 *values) {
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
        if (values[0] && !referred_call_copy(call, values[0], times, sizeof times)) return -1;
        return utimensat(AT_FDCWD, alias, values[0] ? times : NULL, 0);
    default: return set_attribute(call, alias, change == REMOVE_ATTRIBUTE, values);
    }
}

int attributes_change(const ReferredCall *call, void *grants) {
    const Form *form = forms;
    while (form < forms + COUNT_OF(forms) && form->call != call->notice->data.nr) form++;
    if (form == forms + COUNT_OF(forms)) return ENOSYS;
    SCOPED_CALL_TARGET(target);
    if (!open_target(&target, call, form)) return errno;
    if (!grants_allow_writing(grants, target.path)) return EACCES;
    const __u64 *values = call->notice->data.args + (form->naming == BY_FOLDER_AND_PATH ? 2 : 1);
    return apply(call, form->change, target.alias, values) == 0 ? 0 : errno;
}
