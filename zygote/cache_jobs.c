#include "zygote/cache_jobs.h"

#include "base/file.h"
#include "base/memory.h"
#include "cache/store_folder_lookup.h"
#include "zygote/folder_visits.h"

#include <unistd.h>

enum { REMEMBERED_MISS_COUNT = 256 };

/* A query that waits for a job. */
typedef struct {
    CacheJobs *jobs;
    CacheQuery *query;
    StoreLookup lookup;
    FolderLookup folders;
    uint32_t allowance; /* of entries in them */
    ProcessWatch job;
} Waiting;

struct CacheJobs {
    EventLoop *loop;
    Arena arena;
    Store store;
    bool has_store;
    ImageJobs *images;
    uint32_t missed_shapes[REMEMBERED_MISS_COUNT]; /* hashes, in a ring */
    size_t miss_count;
    ProcessWatch unawaited_job;
    FolderVisits folder_visits;
};

/* The next launch finds what it made. */
static void ignore_end(void *context, int status) {
    (void)context, (void)status;
}

CacheJobs *cache_jobs_new(EventLoop *loop, const ZygoteSetup *setup) {
    CacheJobs *jobs = memory_allocate(1, sizeof *jobs);
    jobs->loop = loop;
    jobs->unawaited_job.on_end = ignore_end;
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

void cache_jobs_close(CacheJobs *jobs) {
    if (jobs->unawaited_job.is_active) kill(-jobs->unawaited_job.pid, SIGKILL);
    event_loop_forget_process(jobs->loop, &jobs->unawaited_job);
    image_jobs_close(jobs->images);
}

static bool has_missed_before(CacheJobs *jobs, const StoreName *shape) {
    uint32_t hash = hash_text(shape->text);
    for (size_t i = 0; i < MIN(jobs->miss_count, REMEMBERED_MISS_COUNT); i++) {
        if (jobs->missed_shapes[i] == hash) return true;
    }
    jobs->missed_shapes[jobs->miss_count++ % REMEMBERED_MISS_COUNT] = hash;
    return false;
}

/* An app that comes a second time may be launched so often that there is no pause. */
static void order_odex(CacheJobs *jobs, const StoreLookup *lookup, bool has_come_before) {
    image_jobs_order_odex(jobs->images, &lookup->image_key, lookup->order);
    if (!has_come_before || jobs->unawaited_job.is_active) return;
    pid_t job = store_lookup_start_order(lookup, STDERR_FILENO);
    if (job > 0) event_loop_watch_process(jobs->loop, &jobs->unawaited_job, job);
}

static void answer(const Waiting *waiting, const StoreLookup *lookup) {
    CacheQuery *query = waiting->query;
    if (lookup->order.size) order_odex(waiting->jobs, lookup, has_missed_before(waiting->jobs, &lookup->shape));
    query->entry = lookup->odex;
    query->places = store_lookup_uncached_places(lookup);
    query->app_image = store_lookup_open_image(lookup);
    query->image_key = lookup->image_key;
    query->followed = lookup->followed;
    query->refused = lookup->refused;
    query->on_answer(query->context);
}

/* 0 if there is none. */
static uint64_t measure_image(const StoreLookup *lookup) {
    AUTO_CLOSE int image = store_lookup_open_image(lookup);
    struct stat status;
    return image >= 0 && fstat(image, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static bool prefers_odex_with_folders(const Waiting *waiting) {
    const StoreLookup *second = &waiting->folders.second;
    if (second->odex < 0) return false;
    return measure_image(second) ||
           folder_visits_give_up_image(&waiting->jobs->folder_visits, waiting->query->app_in_folders,
                                       measure_image(&waiting->lookup));
}

/* Until there is an odex with the folders, launches have that of the jars alone. */
static void on_folders_listed(void *context, int status) {
    (void)status; /* a job that fails writes nothing */
    Waiting *waiting = context;
    CacheJobs *jobs = waiting->jobs;
    uint32_t app = waiting->query->app_in_folders;
    StoreLookup *first = &waiting->lookup, *second = &waiting->folders.second;
    if (!store_folder_lookup_finish(&waiting->folders)) {
        folder_visits_note_failure(&jobs->folder_visits, app, waiting->allowance);
        answer(waiting, first);
        return;
    }
    bool is_steady = folder_visits_note_listing(&jobs->folder_visits, app, &waiting->folders.link);
    if (is_steady && second->order.size &&
        folder_visits_have_earned_odex(&jobs->folder_visits, app, first->size_bytes)) {
        order_odex(jobs, second, true);
        waiting->query->has_ordered_folders = true;
    }
    bool takes_second = prefers_odex_with_folders(waiting);
    file_close(takes_second ? &first->odex : &second->odex);
    answer(waiting, takes_second ? second : first);
}

static bool start_listing_folders(Waiting *waiting) {
    CacheQuery *query = waiting->query;
    query->app_in_folders = folder_visits_name_app(&waiting->lookup);
    waiting->allowance = folder_visits_admit(&waiting->jobs->folder_visits, query->app_in_folders);
    if (!waiting->allowance) return false;
    pid_t job = store_folder_lookup_start(&waiting->folders, &waiting->lookup, query->may_copy, waiting->allowance);
    waiting->job.on_end = on_folders_listed;
    if (job > 0 && event_loop_watch_process(waiting->jobs->loop, &waiting->job, job)) return true;
    store_folder_lookup_cancel(&waiting->folders);
    return false;
}

static void advance(void *context, int status) {
    (void)status; /* the next step finds what the job made, or sees that it made nothing */
    Waiting *waiting = context;
    StoreLookup *lookup = &waiting->lookup;
    while (waiting->jobs->has_store && !store_lookup_step(lookup)) {
        pid_t job = store_lookup_start_job(lookup, STDERR_FILENO);
        if (job > 0 && event_loop_watch_process(waiting->jobs->loop, &waiting->job, job)) return;
    }
    if (!start_listing_folders(waiting)) answer(waiting, lookup);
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
                   .unwaited_bytes = query->unwaited_bytes,
                   .arena = query->arena,
                   .odex = -1},
        .job = {advance, waiting},
    };
    advance(waiting, 0);
}

void cache_jobs_note_folder_loads(CacheJobs *jobs, const CacheQuery *query, uint32_t size_bytes) {
    folder_visits_note_loads(&jobs->folder_visits, query->app_in_folders, size_bytes);
}

void cache_jobs_finish(CacheJobs *jobs, CacheQuery *query) {
    file_close(&query->entry);
    file_close(&query->app_image);
    if (query->places.count || query->has_ordered_folders) image_jobs_note_end(jobs->images);
}

/* The job goes on, since the next launch will want what it makes. */
void cache_jobs_cancel(CacheJobs *jobs, CacheQuery *query) {
    Waiting *waiting = query->waiting;
    event_loop_forget_process(jobs->loop, &waiting->job);
    store_lookup_cancel(&waiting->lookup);
    store_folder_lookup_cancel(&waiting->folders);
    file_close(&waiting->lookup.odex);
}
