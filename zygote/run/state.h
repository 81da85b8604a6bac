/* A run, as the files of its stages share it. A `void *context` here is the run. */
#pragma once

#include "zygote/assignment.h"
#include "zygote/heap_dumps.h"
#include "zygote/installed/launch.h"
#include "zygote/limits/outcome.h"
#include "zygote/limits/relay.h"
#include "zygote/preload/app_zygotes.h"
#include "zygote/run.h"

/* It lives in its client's arena. */
struct Run {
    Runs *runs;
    LIST_ENTRY(Run) link;
    Client *client;
    RunOptions options;
    InstalledLaunch launch;
    const ZygoteRole *role; /* NULL for an app */
    RosterEntry entry;
    Assignment assignment;
    int descriptors[REQUEST_DESCRIPTOR_COUNT]; /* the app's: the caller's own, or the relay's */
    Meter meter;
    Relay relay;
    Outcome outcome;
    HeapDumpOffer dump_offer;
    ProfileIntake profile;
    WorkingSet *working_set;
    bool is_stopped; /* by Ctrl-Z, before it had a child */

    /* At most one of these is under way. */
    bool is_asking_cache;
    CacheQuery query;
    ImageOrder compilation; /* in place of the rest, for `roe compile` */
    Claim claim;
    Child *child;
    Timer drain_deadline;
};

/* run.c. Each ends the run; the second also replies. */
void run_release(void *context);
void run_fail(Run *run, const char *message);

/* request.c */
MUST_CHECK bool run_accept_request(Run *run, Error *error);

/* start.c */
bool run_is_preloaded(const Run *run);
/* The cache has answered. This readies the meter, and then claims a child. */
void run_prepare_start(Run *run);
void run_on_child(void *context, Child *child, const char *remark);
/* The child died before it had started the app. */
void run_replace_child(void *context, Child *child, const char *cause);

/* end.c */
extern const ChildEvents run_child_events;
void run_on_signal(void *context, int signal, bool to_group);
void run_on_overflow(void *run);
void run_on_drain_deadline(void *context);
void run_kill_app(void *context);
/* Replies with the verdict, and ends the run. */
void run_finish(void *context);
