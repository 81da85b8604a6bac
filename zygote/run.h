/* The course of one `roe run` in the supervisor: options, grants, cache entry, child, verdict. */
#pragma once

#include "zygote/cache_jobs.h"
#include "zygote/client.h"
#include "zygote/limits/meter.h"
#include "zygote/pool.h"
#include "zygote/roster.h"

typedef struct Run Run;

typedef struct {
    const ZygoteSetup *setup;
    Pool *pool;
    CacheJobs *cache;
    Meters meters;
    LIST_HEAD(, Run) all;
    Roster roster;
    size_t count;
} Runs;

/* Replies to the client, now or later. */
void run_start(Runs *runs, Client *client);
/* Kills every app, and gives each caller `cause`. */
void runs_cancel(Runs *runs, const char *cause);
