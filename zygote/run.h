/* The course of one `roe run` in the supervisor: options, grants, cache entry, child, verdict. */
#pragma once

#include "zygote/cache_jobs.h"
#include "zygote/client.h"
#include "zygote/installed/record.h"
#include "zygote/limits/meter.h"
#include "zygote/pool.h"
#include "zygote/priming/regulars.h"
#include "zygote/roster.h"

typedef struct Run Run;

typedef struct {
    const ZygoteSetup *setup;
    Pool *pool;
    Regulars *regulars;
    struct AppZygotes *app_zygotes;
    CacheJobs *cache;
    Meters meters;
    LIST_HEAD(, Run) all;
    Roster roster;
    size_t count;
} Runs;

/* A run that is to become an app's own zygote. All of this lasts until its client has the reply. */
typedef struct {
    const InstalledApp *app;
    const char *nest;
    uint64_t time_limit_us;
    /* As ChildEvents.judge. */
    int (*judge)(void *context, Child *zygote, int listener, const struct seccomp_notif *call);
    void *context;
} ZygoteRole;

void runs_open(Runs *runs, const ZygoteSetup *setup, Children *children);
/* Replies to the client, now or later. */
void run_start(Runs *runs, Client *client);
/* The same in two steps, and with a role or NULL. The run is good until the reply. */
Run *run_new(Runs *runs, Client *client, const ZygoteRole *role);
void run_begin(Run *run);
/* The zygote's preloading is over, and only the default caps bound it from now on. Returns false if a program that it
 * started is still running. */
MUST_CHECK bool run_end_preloading(Run *run);
/* That of the app image which its profile is for; empty if there is none. */
StoreName run_image_key(const Run *run);
/* The reply comes now or later. */
void run_cancel(Run *run);
/* Kills every app and template, and gives each caller `cause`. */
void runs_close(Runs *runs, const char *cause);
