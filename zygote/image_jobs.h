/* The supervisor's side of app images: it collects the profiles that apps send, without reading them, and the
 * orders of launches that did without their odex. A job sees to both once launches pause. One runs at a time. */
#pragma once

#include "cache/store_images.h"
#include "zygote/event_loop.h"

#include <sys/queue.h>

typedef struct ImageJobs ImageJobs;

/* `store` is NULL if there is no cache. */
ImageJobs *image_jobs_new(EventLoop *loop, const Store *store);
/* For a process that will order one itself: a job in the background could be slow even to die. */
void image_jobs_await_orders(ImageJobs *jobs);
/* Kills the job, and starts no other. */
void image_jobs_close(ImageJobs *jobs);

/* A launch does without the odex that `key` names: see cache/store_jobs.h. */
void image_jobs_order_odex(ImageJobs *jobs, const StoreName *key, Bytes order);
/* That launch has ended, so the job would no longer take a processor from it. */
void image_jobs_note_end(ImageJobs *jobs);

/* The profile that one app is sending. A zeroed one takes nothing. */
typedef struct {
    ImageJobs *jobs;
    StoreName key;
    Buffer bytes;
} ProfileIntake;

/* For each launch. `key` may be empty. Returns whether the app should record a profile. */
bool profile_intake_open(ProfileIntake *intake, ImageJobs *jobs, const StoreName *key);
/* An empty part ends a profile. Another may follow. */
void profile_intake_add(ProfileIntake *intake, Bytes part);
void profile_intake_close(ProfileIntake *intake);

/* What `roe compile` asks for. The asker owns it. */
typedef struct ImageOrder {
    StoreName prefix; /* these two are as in ImageJob */
    CompileFilter filter;
    void (*on_done)(void *context, const char *failure); /* NULL for success. It may free the order */
    void *context;

    TAILQ_ENTRY(ImageOrder) link; /* the rest is the queue's own */
    bool is_queued;
} ImageOrder;

void image_jobs_order(ImageJobs *jobs, ImageOrder *order);
/* Does nothing for one that is not waiting. A job that has begun goes on. */
void image_jobs_withdraw(ImageJobs *jobs, ImageOrder *order);
