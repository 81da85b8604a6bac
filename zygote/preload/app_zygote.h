/* One app's own zygote, as the supervisor sees it: a run that preloads the app and then forks.
 *
 * It has run the app's code, so nothing that it says is believed, and it is sent nothing but the working set of its
 * launches. All goes by two calls that its filter refers to the supervisor, of which the kernel names the caller:
 *
 *   the zygote calls clone    it is parked there, and let through whenever a child is wanted
 *   the child calls setsid    it is parked there and given a channel, and let through when it has a launch
 *
 * Each is inspected as it parks, and has a deadline for getting there. So neither runs while it waits. */
#pragma once

#include "zygote/run.h"

typedef struct AppZygote AppZygote;

typedef struct {
    /* A child has begun to wait, or one that waited has died. */
    void (*on_change)(void *owner);
    /* It is gone, and is freed when this returns. `failure` is NULL if another might fare better. Never called from
     * within one of these functions. */
    void (*on_end)(void *owner, const char *failure);
} AppZygoteEvents;

/* `app` lasts as long as the zygote. Returns NULL if there is no room for its folder. */
AppZygote *app_zygote_start(Runs *runs, Children *children, const InstalledApp *app, Texts environment,
                            const AppZygoteEvents *events, void *owner);
/* It forks, one child at a time, until so many wait. */
void app_zygote_want(AppZygote *zygote, size_t count);
/* The caller's from now on; or NULL if none waits. */
Child *app_zygote_take_child(AppZygote *zygote, bool is_measured);
/* Its running children go on. */
void app_zygote_kill(AppZygote *zygote);
/* Its run is over, and the owner is to hear nothing. */
void app_zygote_free(AppZygote *zygote);

typedef struct {
    bool is_running, is_ready;
    pid_t pid; /* 0 until it is ready */
    size_t waiting_count;
    StoreName image_key;
} AppZygoteState;

AppZygoteState app_zygote_state(const AppZygote *zygote);
