#include "libcore/cold_start.h"

#include "base/descriptor_limit.h"
#include "base/paths.h"
#include "base/trace_log.h"
#include "cache/store_images.h"
#include "cache/store_lookup.h"

#include <fcntl.h>
#include <unistd.h>

static Store store;
static StoreLookup lookup = {.store = &store, .directory = AT_FDCWD, .odex = -1};

/* A program that is run once is not worth a job, so that waits for a second run or `roe compile`. */
static void store_profile(Bytes profile, bool is_exiting) {
    if (store_add_run(&store, &lookup.image_key, profile) <= 0 || !is_exiting) return;
    ImageJob job = {.prefix = lookup.image_key.text, .pace = IMAGE_JOB_AFTER_PAUSE, .runs = -1, .messages = -1};
    pid_t unattended = store_start_image_job(&store, &job);
    (void)unattended;
}

/* Jars run without a cache, so a failure here is only a miss. */
static void consult_cache(AppRequest *app, const Texts *environment, const char *java_home, Arena *arena) {
    Error error;
    UserFolders folders;
    const char *private_folder = paths_private_folder(arena, &error);
    if (!private_folder || !paths_user_folders(environment, arena, &folders, &error) ||
        !store_open(&store, folders.cache, private_folder, java_home, arena, &error)) {
        return;
    }
    lookup.options = app->options;
    lookup.arena = arena;
    store_lookup_wait(&lookup, -1);
    app->odex_descriptor = lookup.odex;
    app->places = store_lookup_uncached_places(&lookup);
    app->app_image_descriptor = store_lookup_open_image(&lookup);
    app->has_app_image = app->app_image_descriptor >= 0;
    if (*lookup.image_key.text && app->options->app) app->take_profile = store_profile;
}

Thread *cold_start(const JavaOptions *options, Arena *arena, AppRequest *app, Error *error) {
    descriptor_limit_raise(); /* as java does */
    Texts environment = texts_over(environ);
    BootRequest boot = {.java_home = paths_find_jdk(&environment, arena, error)};
    Thread *self = boot.java_home ? launch_boot(&boot, error) : NULL;
    *app = (AppRequest){.options = options, .odex_descriptor = -1};
    trace_phase(PHASE_CACHE);
    if (self) consult_cache(app, &environment, boot.java_home, arena);
    return self;
}
