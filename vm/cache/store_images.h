/* The store's files for app images, and the job that makes them. A key is an odex's hash, a dash, and then hashes of
 * roe's build with its list of preloaded classes, and of the app's name, since the programs on one class path use
 * different classes.
 *
 *   KEY.image   the app image, and the profile that it was made from
 *   KEY.N.run   the profile of one run, until a job has merged it
 *
 * A run that did without its odex has the hash of HASH.path in its key, until a job has made that link. */
#pragma once

#include "base/compile_filter.h"
#include "cache/store_files.h"

#include <sys/types.h>

#define PROFILE_LIMIT_BYTES (16 * MIB)
/* How many runs of one app may wait for a job. */
enum { WAITING_RUN_LIMIT = 3 };

/* Stands for the odex's name where a class path has no files. */
StoreName store_name_for_no_odex(const Store *store);
/* Only the hash in `odex` counts. With no `app`, it is the key of the image for any app that has none of its own. */
StoreName store_image_key(const Store *store, const StoreName *odex, const char *app);
/* Whether the name starts with a key of this build. */
bool store_is_image_key(const Store *store, const char *name);
/* `key` is any name that starts with one. */
StoreName store_image_name(const StoreName *key);
StoreName store_run_name(const StoreName *key, unsigned number);
/* Returns how many were waiting already, or -1. Past the limit, it takes the place of the last. */
int store_add_run(const Store *store, const StoreName *key, Bytes profile);

/* A job's standard input has these, each followed by a profile; or by an order, if the key is HASH.order. */
typedef struct {
    StoreName key;
    uint32_t size_bytes;
} RunRecord;

typedef enum {
    IMAGE_JOB_NOW,
    IMAGE_JOB_IN_BACKGROUND, /* at a low priority, for the runs on its input, unless another such job is at them */
    IMAGE_JOB_AFTER_PAUSE,   /* likewise, but for its prefix, and once it has waited a moment */
} ImageJobPace;

/* It makes an image for each key with runs waiting that starts with `prefix`. With a filter it makes the others again
 * too, unless they were made with that filter. With no prefix it first makes each odex that has been ordered. */
typedef struct {
    const char *prefix;
    CompileFilter filter;
    ImageJobPace pace;
    bool is_confined;
    int runs, messages; /* descriptors, or -1 */
} ImageJob;

/* Returns its pid, or -1. */
MUST_CHECK pid_t store_start_image_job(const Store *store, const ImageJob *job);
