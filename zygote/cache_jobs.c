#include "zygote/cache_jobs.h"

#include "base/memory.h"
#include "cache/store_lookup.h"

#include <unistd.h>

/* A query that waits for a job. */
typedef struct {
    CacheJobs *jobs;
    CacheQuery *query;
    StoreLookup lookup;
    ProcessWatch job;
} Waiting;

struct CacheJobs {
    EventLoop *loop;
    Arena arena;
    Store store;
    bool has_store;
    ImageJobs *images;
};

CacheJobs *cache_jobs_new(EventLoop *loop, const ZygoteSetup *setup) {
    CacheJobs *jobs = memory_allocate(1, sizeof *jobs);
    jobs->loop = loop;
    Error error;
    jobs->has_store =
        store_open(&jobs->store, setup->folders.cache, setup->private_folder, setup->jdk, &jobs->arena, &error);
    if (!jobs->has_store) report("running without a cache: %s", error.message);
    jobs->store.stored_list = setup->stored_list;
    jobs->images = image_jobs_new(loop, jobs->has_store ? &jobs->store : NULL);
    return jobs;
}

ImageJobs *cache_jobs_images(const CacheJobs *jobs) {
    return jobs->images;
}

static void advance(void *context, int status) {
    (void)status; /* the next step finds what the job made, or sees that it made nothing */
    Waiting *waiting = context;
    StoreLookup *lookup = &waiting->lookup;
    while (waiting->jobs->has_store && !store_lookup_step(lookup)) {
        pid_t job = store_lookup_start_job(lookup, STDERR_FILENO);
        if (job > 0 && event_loop_watch_process(waiting->jobs->loop, &waiting->job, job)) return;
    }
    CacheQuery *query = waiting->query;
    query->entry = lookup->odex;
    query->app_image = store_lookup_open_image(lookup);
    query->image_key = lookup->image_key;
    query->followed = lookup->followed;
    query->refused = lookup->refused;
    query->on_answer(query->context);
}

void cache_jobs_ask(CacheJobs *jobs, CacheQuery *query) {
    Waiting *waiting = query->waiting = ARENA_NEW(query->arena, Waiting);
    *waiting = (Waiting){
        .jobs = jobs,
        .query = query,
        .lookup = {.store = &jobs->store,
                   .options = query->options,
                   .directory = query->directory,
                   .may_follow = query->may_follow,
                   .context = query->context,
                   .confines_jobs = true,
                   .arena = query->arena,
                   .odex = -1},
        .job = {advance, waiting},
    };
    advance(waiting, 0);
}

/* The job goes on, since the next launch will want what it makes. */
void cache_jobs_cancel(CacheJobs *jobs, CacheQuery *query) {
    Waiting *waiting = query->waiting;
    event_loop_forget_process(jobs->loop, &waiting->job);
    store_lookup_cancel(&waiting->lookup);
}
