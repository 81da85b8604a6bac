#include "zygote/image_jobs.h"

#include "base/file.h"
#include "base/memory.h"
#include "cache/store_jobs.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    PAUSE_MS = 500,         /* with no launch, before a job starts */
    LONGEST_WAIT_MS = 5000, /* if launches never pause */
    REST_MS = 60 * 1000,    /* after a job has failed, no profile is wanted for this long */
    RECORD_LIMIT = 256,     /* of profiles, and again of orders */
    US_PER_MS = 1000,
};

/* For all profiles together, whole or not. */
#define HELD_LIMIT_BYTES (64 * MIB)

struct ImageJobs {
    EventLoop *loop;
    const Store *store;
    Buffer runs;           /* RunRecords with their profiles or orders. They stay until a job has seen them through */
    size_t handed_bytes;   /* those that the job has */
    size_t arriving_bytes; /* in intakes */
    TAILQ_HEAD(, ImageOrder) orders;
    ProcessWatch job;
    int job_messages;
    ImageOrder *served; /* NULL if the job is in the background, or its order was withdrawn */
    bool is_in_background, awaits_orders;
    Timer pause;
    int64_t last_launch_us, waiting_since_us, rested_at_us;
};

/* Running jobs */

static bool start_job(ImageJobs *jobs, const ImageOrder *order) {
    AUTO_CLOSE int runs = memfd_create("runs", MFD_CLOEXEC);
    if (runs < 0 || !file_write_sparsely(runs, buffer_bytes(&jobs->runs), 0) ||
        ftruncate(runs, (off_t)jobs->runs.count) != 0) {
        return false;
    }
    jobs->job_messages = order ? memfd_create("messages", MFD_CLOEXEC) : -1;
    ImageJob job = {.prefix = order ? order->prefix.text : "",
                    .filter = order ? order->filter : FILTER_UNCHANGED,
                    .pace = order ? IMAGE_JOB_NOW : IMAGE_JOB_IN_BACKGROUND,
                    .is_confined = true,
                    .runs = runs,
                    .messages = order ? jobs->job_messages : STDERR_FILENO};
    pid_t pid = store_start_image_job(jobs->store, &job);
    jobs->handed_bytes = jobs->runs.count;
    jobs->is_in_background = !order;
    if (pid > 0 && event_loop_watch_process(jobs->loop, &jobs->job, pid)) return true;
    file_close(&jobs->job_messages);
    return false;
}

static void wait_for_pause(ImageJobs *jobs) {
    if (jobs->awaits_orders || !jobs->runs.count || jobs->job.is_active || jobs->pause.is_active) return;
    jobs->waiting_since_us = event_loop_now_us();
    event_loop_start_timer(jobs->loop, &jobs->pause, PAUSE_MS);
}

static void serve_orders(ImageJobs *jobs) {
    for (ImageOrder *order; !jobs->job.is_active && (order = TAILQ_FIRST(&jobs->orders));) {
        image_jobs_withdraw(jobs, order);
        if (jobs->store && start_job(jobs, order)) {
            jobs->served = order;
        } else {
            order->on_done(order->context, "the zygote cannot start a compile job");
        }
    }
    wait_for_pause(jobs);
}

static void on_pause(void *context) {
    ImageJobs *jobs = context;
    int64_t now_us = event_loop_now_us(), quiet_ms = (now_us - jobs->last_launch_us) / US_PER_MS;
    if (jobs->job.is_active || !jobs->runs.count) return;
    if (quiet_ms < PAUSE_MS && (now_us - jobs->waiting_since_us) / US_PER_MS < LONGEST_WAIT_MS) {
        event_loop_start_timer(jobs->loop, &jobs->pause, PAUSE_MS - quiet_ms);
    } else if (!start_job(jobs, NULL)) {
        buffer_free(&jobs->runs);
    }
}

static void forget_handed_runs(ImageJobs *jobs) {
    Buffer rest = {0};
    if (jobs->runs.count > jobs->handed_bytes)
        buffer_append(&rest, jobs->runs.items + jobs->handed_bytes, jobs->runs.count - jobs->handed_bytes);
    buffer_free(&jobs->runs);
    jobs->runs = rest;
}

static void answer(const ImageJobs *jobs, ImageOrder *order, int status) {
    char complaint[sizeof(Error)] = "";
    bool has_complained = pread(jobs->job_messages, complaint, sizeof complaint - 1, 0) > 0;
    complaint[strcspn(complaint, "\n")] = '\0';
    order->on_done(order->context, status == 0      ? NULL
                                   : has_complained ? report_text(complaint)
                                                    : "the compile job failed");
}

static void on_job_end(void *context, int status) {
    ImageJobs *jobs = context;
    ImageOrder *order = jobs->served;
    jobs->served = NULL;
    forget_handed_runs(jobs);
    if (status != 0) jobs->rested_at_us = event_loop_now_us() + (int64_t)REST_MS * US_PER_MS;
    if (order) answer(jobs, order, status);
    file_close(&jobs->job_messages);
    serve_orders(jobs);
}

/* Its runs stay for the next job. Even dying may take it long, at its priority. */
static void interrupt(ImageJobs *jobs) {
    kill(-jobs->job.pid, SIGKILL);
    event_loop_forget_process(jobs->loop, &jobs->job);
    file_close(&jobs->job_messages);
}

ImageJobs *image_jobs_new(EventLoop *loop, const Store *store) {
    ImageJobs *jobs = memory_allocate(1, sizeof *jobs);
    *jobs = (ImageJobs){.loop = loop,
                        .store = store,
                        .orders = TAILQ_HEAD_INITIALIZER(jobs->orders),
                        .job = {on_job_end, jobs},
                        .pause = {on_pause, jobs}};
    return jobs;
}

void image_jobs_await_orders(ImageJobs *jobs) {
    jobs->awaits_orders = true;
}

void image_jobs_close(ImageJobs *jobs) {
    if (jobs->job.is_active) interrupt(jobs);
    event_loop_stop_timer(jobs->loop, &jobs->pause);
    buffer_free(&jobs->runs);
    jobs->store = NULL;
}

/* A job cannot get its priority back, so one in the background starts again. */
void image_jobs_order(ImageJobs *jobs, ImageOrder *order) {
    TAILQ_INSERT_TAIL(&jobs->orders, order, link);
    order->is_queued = true;
    if (jobs->job.is_active && jobs->is_in_background) interrupt(jobs);
    serve_orders(jobs);
}

void image_jobs_withdraw(ImageJobs *jobs, ImageOrder *order) {
    if (order->is_queued) TAILQ_REMOVE(&jobs->orders, order, link);
    order->is_queued = false;
    if (jobs->served == order) jobs->served = NULL;
}

/* Collecting profiles */

static bool wants_record(const ImageJobs *jobs, const StoreName *key) {
    size_t count = 0, same_count = 0;
    bool is_order = store_is_order(key);
    for (size_t offset = 0; offset < jobs->runs.count;) {
        RunRecord record;
        memcpy(&record, jobs->runs.items + offset, sizeof record);
        count += store_is_order(&record.key) == is_order;
        same_count += text_equals(record.key.text, key->text);
        offset += sizeof record + record.size_bytes;
    }
    return jobs->store && count < RECORD_LIMIT && same_count < WAITING_RUN_LIMIT;
}

static bool has_room(const ImageJobs *jobs, size_t size_bytes) {
    return jobs->runs.count + jobs->arriving_bytes + size_bytes <= HELD_LIMIT_BYTES;
}

static void add_record(ImageJobs *jobs, const StoreName *key, Bytes body) {
    if (!wants_record(jobs, key)) return;
    buffer_append(&jobs->runs, &(RunRecord){*key, (uint32_t)body.size}, sizeof(RunRecord));
    buffer_append(&jobs->runs, body.bytes, body.size);
}

void image_jobs_order_odex(ImageJobs *jobs, const StoreName *key, Bytes order) {
    StoreName name = store_rename(*key, ".order");
    if (event_loop_now_us() >= jobs->rested_at_us && has_room(jobs, order.size)) add_record(jobs, &name, order);
}

void image_jobs_note_end(ImageJobs *jobs) {
    wait_for_pause(jobs);
}

bool profile_intake_open(ProfileIntake *intake, ImageJobs *jobs, const StoreName *key) {
    jobs->last_launch_us = event_loop_now_us();
    if (!*key->text || jobs->last_launch_us < jobs->rested_at_us || !wants_record(jobs, key)) return false;
    *intake = (ProfileIntake){.jobs = jobs, .key = *key};
    return true;
}

static void empty(ProfileIntake *intake) {
    intake->jobs->arriving_bytes -= intake->bytes.count;
    buffer_free(&intake->bytes);
}

void profile_intake_add(ProfileIntake *intake, Bytes part) {
    ImageJobs *jobs = intake->jobs;
    if (!jobs) return;
    if (intake->bytes.count + part.size > PROFILE_LIMIT_BYTES || !has_room(jobs, part.size)) {
        profile_intake_close(intake);
        return;
    }
    buffer_append(&intake->bytes, part.bytes, part.size);
    jobs->arriving_bytes += part.size;
    if (part.size) return;
    if (intake->bytes.count) add_record(jobs, &intake->key, buffer_bytes(&intake->bytes));
    wait_for_pause(jobs);
    empty(intake);
}

void profile_intake_close(ProfileIntake *intake) {
    if (intake->jobs) empty(intake);
    intake->jobs = NULL;
}
