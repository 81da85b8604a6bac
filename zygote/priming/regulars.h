/* The regulars: apps that have been launched again and again of late. Each has a primed child, which is a waiting child
 * of the pool that has mapped the app's odex and image and faulted in its working set. So a launch takes almost no page
 * fault. Such a child has run none of the app's code and seen no request. It serves only that app, from those very
 * files, and is killed if the app does not come. */
#pragma once

#include "cache/store_files.h"
#include "zygote/pool.h"
#include "zygote/request.h"

typedef struct Regulars Regulars;

/* What a launch must have in common with the earlier ones. */
typedef struct {
    bool is_confined, is_measured;
    const Request *request;
    size_t app_argument_count; /* how many of its words are the app's own */
    const StoreName *image_key;
    int odex, app_image; /* or -1 */
} Visit;

/* All zero for an app that is no regular. */
typedef struct {
    Child *child;            /* primed, and the caller's from now on; or NULL if none waits */
    WorkingSet *working_set; /* held for the caller */
    bool wants_full_profile; /* it comes so often that even a small gain is worth a new image */
} Welcome;

Regulars *regulars_new(EventLoop *loop, Pool *pool);
/* As soon as a request has come. If it reads like a regular's last one, that app's child wakes and rehearses while the
 * supervisor checks the request, and so has a processor with warm caches when its assignment comes. */
void regulars_rouse(Regulars *regulars, const Request *request);
Welcome regulars_receive(Regulars *regulars, const Visit *visit);
/* A launch has ended, so this is a good time to prime. */
void regulars_prime_soon(Regulars *regulars);
size_t regulars_count_children(const Regulars *regulars);
/* Kills the primed children. */
void regulars_close(Regulars *regulars);
