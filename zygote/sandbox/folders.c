#include "zygote/sandbox/folders.h"

#include "base/file.h"
#include "zygote/sandbox/path_rules.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A user usually has 128 in all. */
enum { MAXIMUM_WATCHERS = 16 };

static Watcher *find_watcher(const Watchers *watchers, int app_descriptor) {
    VECTOR_FOR_EACH (watcher, watchers) {
        if (watcher->app_descriptor == app_descriptor) return watcher;
    }
    return NULL;
}

/* Nothing tells the supervisor when the app closes one. */
static void drop_closed_watchers(const ReferredCall *call, Watchers *watchers) {
    size_t kept = 0;
    VECTOR_FOR_EACH (watcher, watchers) {
        SCOPED_CALL_TARGET(target);
        if (call_target_open_descriptor(&target, call, watcher->app_descriptor) &&
            text_equals(target.path, "anon_inode:inotify")) {
            watchers->items[kept++] = *watcher;
        } else {
            close(watcher->descriptor);
        }
    }
    watchers->count = kept;
}

int folders_new_watcher(const ReferredCall *call, void *context) {
    Watchers *watchers = ((FolderRights *)context)->watchers;
    if (watchers->count == MAXIMUM_WATCHERS) drop_closed_watchers(call, watchers);
    if (watchers->count == MAXIMUM_WATCHERS) return EMFILE;
    int flags = call->notice->data.nr == SYS_inotify_init1 ? (int)call->notice->data.args[0] : 0;
    int descriptor = inotify_init1(flags | IN_CLOEXEC);
    int number = descriptor < 0 ? -1 : referred_call_return_descriptor(call, descriptor, flags & IN_CLOEXEC);
    if (number < 0) {
        int error = errno;
        file_close(&descriptor);
        return error;
    }
    Watcher *replaced = find_watcher(watchers, number);
    if (replaced) {
        close(replaced->descriptor);
        replaced->descriptor = descriptor;
    } else {
        VECTOR_PUSH(watchers, (Watcher){number, descriptor});
    }
    return ANSWERED;
}

int folders_watch(const ReferredCall *call, void *context) {
    const FolderRights *rights = context;
    const __u64 *arguments = call->notice->data.args;
    const Watcher *watcher = find_watcher(rights->watchers, (int)arguments[0]);
    if (!watcher) return EINVAL;
    uint32_t mask = (uint32_t)arguments[2];
    SCOPED_CALL_TARGET(target);
    if (!call_target_open(&target, call, AT_FDCWD, arguments[1], mask & IN_DONT_FOLLOW ? AT_SYMLINK_NOFOLLOW : 0)) {
        return errno;
    }
    if (!grants_allow_reading(rights->grants, rights->setup, target.path)) return EACCES;
    int watch = inotify_add_watch(watcher->descriptor, target.alias, mask & ~(uint32_t)IN_DONT_FOLLOW);
    return watch < 0 ? errno : referred_call_return(call, watch);
}

static bool may_open(const FolderRights *rights, const CallTarget *target) {
    struct stat status;
    if (fstat(target->descriptor, &status) != 0 || !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode))) return false;
    if (text_after(target->path, "/proc/")) {
        return path_rules_allow_own_entry(rights->session, rights->grants, target->path, S_ISDIR(status.st_mode));
    }
    return (rights->is_preloaded || (S_ISDIR(status.st_mode) && own_folder_within(rights->setup, target->path))) &&
           grants_allow_reading(rights->grants, rights->setup, target->path);
}

int folders_open(const ReferredCall *call, void *context) {
    const __u64 *arguments = call->notice->data.args;
    struct open_how how;
    SCOPED_CALL_TARGET(target);
    if (!referred_call_copy(call, arguments[2], &how, sizeof how) || how.resolve ||
        how.flags & ~(__u64)(O_CLOEXEC | O_DIRECTORY) ||
        !call_target_open(&target, call, (int)arguments[0], arguments[1], 0) || !may_open(context, &target)) {
        return ENOSYS;
    }
    /* Not blocking, in case someone has a lease on it. */
    AUTO_CLOSE int file = open(target.alias, (int)how.flags | O_CLOEXEC | O_NONBLOCK);
    return file < 0 || referred_call_return_descriptor(call, file, how.flags & O_CLOEXEC) < 0 ? errno : ANSWERED;
}

void watchers_close(Watchers *watchers) {
    VECTOR_FOR_EACH (watcher, watchers) close(watcher->descriptor);
    VECTOR_FREE(watchers);
}
