/* The uses of a folder that Landlock cannot confine to the grants, and that the supervisor does for the app instead.
 *
 * Watching: inotify asks nothing of Landlock. So the supervisor makes an app's instances, keeps a copy of each, and
 * adds the watches itself. (Taking the app's own descriptor would need pidfd_getfd, which containers refuse.)
 *
 * Listing a granted folder that holds one of roe's own: a rule for it would cover all that lies below. So there is
 * none, and the app asks for that folder with openat2, which is otherwise unknown to it.
 *
 * Reading in /proc: the entries of the app's programs do not exist when its rules are made, and a file in `net` is a
 * new one to Landlock at each lookup. It asks for those in the same way.
 *
 * A child of an app's own zygote is also under the zygote's rules, which were made before it, or its entry in /proc,
 * existed. It asks in the same way for what its own rules let it read. */
#pragma once

#include "zygote/sandbox/grants.h"
#include "zygote/sandbox/referred_call.h"

typedef struct {
    int app_descriptor, descriptor;
} Watcher;

typedef VECTOR(Watcher) Watchers;

typedef struct {
    const ZygoteSetup *setup;
    const Grants *grants;
    Watchers *watchers;
    pid_t session;
    bool is_preloaded; /* it is a child of its own zygote */
} FolderRights;

/* CallHandlers, whose context is the app's FolderRights: for inotify_init and inotify_init1, for inotify_add_watch,
 * and for openat2. */
int folders_new_watcher(const ReferredCall *call, void *context);
int folders_watch(const ReferredCall *call, void *context);
int folders_open(const ReferredCall *call, void *context);

void watchers_close(Watchers *watchers);
