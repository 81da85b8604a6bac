#include "zygote/cache_jobs.h"

CacheJobs *cache_jobs_new(EventLoop *loop, const ZygoteSetup *setup) {
    (void)loop, (void)setup;
    return NULL;
}

void cache_jobs_ask(CacheJobs *jobs, CacheQuery *query) {
    (void)jobs;
    query->entry = -1;
    query->on_answer(query->context);
}

void cache_jobs_cancel(CacheJobs *jobs, CacheQuery *query) {
    (void)jobs, (void)query;
}
