#include "installer/preload_trial.h"

#include "base/memory.h"
#include "zygote/limits/caps.h"
#include "zygote/preload/app_zygote.h"

#include <unistd.h>

typedef struct {
    AppZygote *zygote; /* NULL once it has ended */
    bool has_forked;
    StoreName image_key;
    Error *error;
} Trial;

static void on_child(void *context) {
    Trial *trial = context;
    trial->has_forked = true;
    trial->image_key = app_zygote_state(trial->zygote).image_key;
    app_zygote_kill(trial->zygote);
}

static void on_end(void *context, const char *failure) {
    Trial *trial = context;
    trial->zygote = NULL;
    if (!trial->has_forked) error_set(trial->error, "%s", failure ? failure : "its zygote was killed");
}

static Texts locale_variables(Arena *arena) {
    Texts all = texts_over(environ), chosen = {0};
    VECTOR_FOR_EACH (variable, &all) {
        if (request_is_locale_variable(*variable)) VECTOR_PUSH_IN(arena, &chosen, *variable);
    }
    return chosen;
}

static void on_compiled(void *is_done, const char *failure) {
    (void)failure; /* the zygote would only be slower */
    *(bool *)is_done = true;
}

/* The zygote has sent its profile. What it seldom ran is then compiled in the one that serves launches too. */
static void make_app_image(const Runs *runs, const StoreName *key, ProgressBar *bar) {
    bool is_done = false;
    ImageOrder order = {.prefix = *key, .filter = FILTER_UNCHANGED, .on_done = on_compiled, .context = &is_done};
    progress_bar_update(bar, "compiling", 0);
    image_jobs_order(cache_jobs_images(runs->cache), &order);
    while (!is_done) event_loop_turn(runs->meters.loop);
}

bool preload_trial_run(const InstalledApp *app, const ZygoteSetup *setup, ProgressBar *bar, Error *error) {
    static const AppZygoteEvents events = {on_child, on_end};
    SCOPED_ARENA(arena);
    ZygoteSetup own = *setup;
    caps_complete(&own.caps, own.folders.cache);
    AUTO_FREE char *root = temporary_root_new(own.folders.cache, error);
    if (!root) return false;
    Children children = {.loop = event_loop_new(), .temporary_root = root};
    Runs runs;
    runs_open(&runs, &own, &children);
    image_jobs_await_orders(cache_jobs_images(runs.cache));
    progress_bar_update(bar, "preloading", 0);
    Trial trial = {.error = error};
    trial.zygote = app_zygote_start(&runs, &children, app, locale_variables(&arena), &events, &trial);
    if (!trial.zygote) return error_set_errno(error, "cannot make a folder in %s", root);
    app_zygote_want(trial.zygote, 1);
    while (trial.zygote) event_loop_turn(children.loop);
    if (*trial.image_key.text) make_app_image(&runs, &trial.image_key, bar);
    runs_close(&runs, "the trial is over");
    while (children.live_count) event_loop_turn(children.loop);
    temporary_folder_remove(root);
    return trial.has_forked || error_prefix(error, "it cannot be preloaded");
}
