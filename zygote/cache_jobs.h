/* The supervisor's side of the cache: finds the entry for a request's class path, and has a confined job make it when
 * there is none, now or after the launch. It runs in the event loop, so it never waits, and it never parses an app's
 * files itself. An app runs correctly without an entry, so any failure here is only a miss. */
#pragma once

#include "base/java_options.h"
#include "zygote/event_loop.h"
#include "zygote/image_jobs.h"
#include "zygote/setup.h"

typedef struct CacheJobs CacheJobs;

/* The asker owns a query. All that it points to stays valid until it is answered or cancelled. */
typedef struct {
    /* The question. */
    const JavaOptions *options;
    int directory; /* the caller's, for relative paths; the supervisor's own is something else */
    Arena *arena;  /* for the answer's texts */
    /* Whether the app may read this jar, which a manifest's Class-Path names. The path is absolute, with links
     * resolved. Nothing of a jar that it may not read goes into the entry, and its own manifest is not followed. */
    bool (*may_follow)(void *context, const char *path);
    /* Whether the entry may have a copy of this folder of the class path, whose path is likewise resolved. */
    bool (*may_copy)(void *context, const char *folder);
    uint64_t unwaited_bytes; /* jars of up to this size together run without waiting for their entry */
    /* Called once, perhaps before cache_jobs_ask returns. It may free the query. */
    void (*on_answer)(void *context);
    void *context;

    /* The answer. */
    int entry, app_image; /* read-only descriptors, which the asker closes; or -1 */
    StoreName image_key;  /* empty if there can be no app image */
    Texts places;         /* as in AppRequest */
    Texts followed; /* the Class-Path entries, direct or not, that may_follow accepted: the app is granted these */
    Texts refused;  /* those that exist and were not accepted: the caller is told the --allow-read for each */

    void *waiting; /* these are the cache's own */
    uint32_t app_in_folders;
    bool has_ordered_folders;
} CacheQuery;

CacheJobs *cache_jobs_new(EventLoop *loop, const ZygoteSetup *setup);
ImageJobs *cache_jobs_images(const CacheJobs *jobs);
/* Kills the jobs that nobody waits for. */
void cache_jobs_close(CacheJobs *jobs);
void cache_jobs_ask(CacheJobs *jobs, CacheQuery *query);
/* The app that a query was answered for says that it has translated this much from its folders. */
void cache_jobs_note_folder_loads(CacheJobs *jobs, const CacheQuery *query, uint32_t size_bytes);
/* The launch that a query was answered for is over. */
void cache_jobs_finish(CacheJobs *jobs, CacheQuery *query);
/* Withdraws a query that has not been answered, because its caller has gone. */
void cache_jobs_cancel(CacheJobs *jobs, CacheQuery *query);
