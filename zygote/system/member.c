#include "zygote/system/member.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "zygote/system/handover.h"
#include "zygote/system/parcel.h"
#include "zygote/system/refusal.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only root can write the folder around it, so no user can have put a link in its place. */
static bool give_folder(const char *path, const Identity *owner, Error *error) {
    AUTO_FREE char *copy = memory_format("%s", path);
    if (!paths_make_open_folder(dirname(copy), error)) return false;
    if (mkdir(path, S_IRWXU) != 0 && errno != EEXIST) return true; /* the supervisor decides if it can do without */
    return lchown(path, owner->uid, owner->gid) == 0 || error_set_errno(error, "cannot give %s to its user", path);
}

/* `roe install` made it, but it is safe to delete. One with another owner is a successor's of the same name. */
static void restore_app_folder(const char *path, const Identity *owner) {
    struct stat status;
    mkdir(path, S_IRWXU);
    if (lstat(path, &status) == 0 && status.st_uid == 0 && lchown(path, owner->uid, owner->gid) != 0)
        report("cannot give %s to its app", path);
}

/* Android's stanza favours the zygote with the scheduler. That is not for every user's apps. */
static void give_up_favours(void) {
    if (getpriority(PRIO_PROCESS, 0) < 0) setpriority(PRIO_PROCESS, 0, 0);
    AUTO_CLOSE int score = open("/proc/self/oom_score_adj", O_RDWR | O_CLOEXEC);
    char sign = 0;
    if (read(score, &sign, 1) == 1 && sign == '-' && write(score, "0", 1) != 1) report("cannot reset oom_score_adj");
}

bool member_join(const char *cache_folder, Arena *arena, Membership *membership, Error *error) {
    struct ucred router;
    Handover welcome;
    if (getsockopt(HANDOVER_CHANNEL, SOL_SOCKET, SO_PEERCRED, &router, &(socklen_t){sizeof router}) != 0)
        return error_set(error, "--role is for the system zygote to give");
    if (!handover_receive(HANDOVER_CHANNEL, arena, &welcome) || welcome.kind != HANDOVER_WELCOME)
        return error_set(error, "the system zygote is another version of roe: restart it");
    *membership = (Membership){.identity = welcome.identity, .app = welcome.text, .is_shared = router.uid == 0};
    fcntl(HANDOVER_CHANNEL, F_SETFD, FD_CLOEXEC);
    give_up_favours();
    if (membership->is_shared && cache_folder && !membership->app &&
        !give_folder(cache_folder, &membership->identity, error)) {
        return false;
    }
    if (membership->app && cache_folder) restore_app_folder(cache_folder, &membership->identity);
    if (!identity_assume(&membership->identity, error)) return false;
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* last, since a change of identity clears it */
    return getppid() == router.pid || error_set(error, "the system zygote has ended");
}

void member_refuse_all(const Error *cause) {
    static Refusals refusals;
    refusals_open(&refusals, event_loop_new());
    SCOPED_ARENA(arena);
    for (Handover handover; handover_receive(HANDOVER_CHANNEL, &arena, &handover);) {
        shutdown(HANDOVER_CHANNEL, SHUT_RD); /* the router's next try starts another */
        if (handover.kind == HANDOVER_CONNECTION) {
            refusals_add(&refusals, handover.descriptors[0], cause->message);
        } else if (handover.kind == HANDOVER_PARCEL) {
            parcel_refuse(handover.descriptors[0], cause->message);
        } else {
            for (int i = 0; i < handover.descriptor_count; i++) close(handover.descriptors[i]);
        }
    }
    while (refusals.count) event_loop_turn(refusals.loop);
}
