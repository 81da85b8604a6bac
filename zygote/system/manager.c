#include "zygote/system/manager.h"

#include "base/hash_table.h"
#include "base/memory.h"
#include "zygote/installed/record.h"
#include "zygote/system/log.h"
#include "zygote/system/logged_launch.h"

#include <sys/inotify.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    FIRST_DELAY_MS = 100,
    LONGEST_DELAY_MS = 60 * 1000,
    HEALTHY_LIFE_MS = 10 * 1000, /* an app that has lived this long starts again with the first delay */
    SCAN_DELAY_MS = 20,
    LOST_STORE_DELAY_MS = 1000,
    GRACE_MS = 2000,
};

typedef struct {
    const char *store;
    EventLoop *loop;
    HashTable apps;
    DescriptorWatch changes, signals;
    Timer scan, grace;
    bool is_stopping;
} Manager;

/* Either it is running, or its timer is. */
typedef struct {
    Manager *manager;
    const char *name;
    char *code; /* the version that was last started */
    LoggedLaunch launch;
    Timer restart;
    int64_t start_us, delay_ms;
} PersistentApp;

static bool has_name(const void *entry, const void *key) {
    return text_equals(((const PersistentApp *)entry)->name, key);
}

static void forget(PersistentApp *app) {
    hash_table_remove(&app->manager->apps, hash_text(app->name), app);
    free((char *)app->name);
    free(app->code);
    free(app);
}

/* Returns the version of its code, or NULL if it is not to run. */
static const char *find_persistent(const Manager *manager, const char *name, Arena *arena) {
    InstalledApp record;
    Error error;
    InstalledState state = installed_app_read(manager->store, name, arena, &record, &error);
    if (state > INSTALLED_FOUND) log_report("%s", error.message);
    return state == INSTALLED_FOUND && record.is_persistent ? record.code : NULL;
}

static void on_app_start(void *context) {
    const PersistentApp *app = context;
    log_report("%s[%d] has started", app->name, app->launch.pid);
}

static void on_app_end(void *context) {
    PersistentApp *app = context;
    bool was_healthy = event_loop_now_us() - app->start_us >= HEALTHY_LIFE_MS * (int64_t)1000;
    app->delay_ms = was_healthy || !app->delay_ms ? FIRST_DELAY_MS : MIN(2 * app->delay_ms, LONGEST_DELAY_MS);
    event_loop_start_timer(app->manager->loop, &app->restart, app->manager->is_stopping ? 0 : app->delay_ms);
}

static void start_app(void *context) {
    PersistentApp *app = context;
    SCOPED_ARENA(arena);
    const char *code = app->manager->is_stopping ? NULL : find_persistent(app->manager, app->name, &arena);
    if (!code) {
        forget(app);
        return;
    }
    free(app->code);
    app->code = memory_format("%s", code);
    app->start_us = event_loop_now_us();
    app->launch = (LoggedLaunch){.loop = app->manager->loop,
                                 .name = app->name,
                                 .installed_app = app->name,
                                 .arguments = {.items = &app->name, .count = 1},
                                 .on_start = on_app_start,
                                 .on_end = on_app_end,
                                 .context = app};
    logged_launch_start(&app->launch);
}

static PersistentApp *add_app(Manager *manager, const char *name) {
    PersistentApp *app = memory_allocate(1, sizeof *app);
    *app = (PersistentApp){
        .manager = manager, .name = memory_format("%s", name), .restart = {.on_time = start_app, .context = app}};
    hash_table_add(&manager->apps, NULL, hash_text(name), app);
    return app;
}

static void notice(Manager *manager, const char *name) {
    SCOPED_ARENA(arena);
    const char *code = find_persistent(manager, name, &arena);
    PersistentApp *app = hash_table_find(&manager->apps, hash_text(name), has_name, name);
    if (!code || (app && (!app->code || text_equals(app->code, code)))) return;
    if (!app) app = add_app(manager, name);
    app->delay_ms = 0; /* a new version does not pay for the crashes of the old */
    if (app->code && !app->restart.is_active) {
        logged_launch_signal(&app->launch, SIGKILL);
    } else {
        event_loop_start_timer(manager->loop, &app->restart, 0);
    }
}

/* Every install and uninstall ends by closing the store's lock, even one that is killed. */
static void scan_store(void *context) {
    Manager *manager = context;
    if (manager->is_stopping) return;
    if (inotify_add_watch(manager->changes.descriptor, manager->store, IN_CLOSE_WRITE | IN_MOVE_SELF) < 0)
        event_loop_start_timer(manager->loop, &manager->scan, LOST_STORE_DELAY_MS);
    SCOPED_ARENA(arena);
    Texts names = installed_names(manager->store, &arena);
    VECTOR_FOR_EACH (name, &names) notice(manager, *name);
}

static void on_change(void *context) {
    Manager *manager = context;
    uint8_t events[4 * KIB];
    if (read(manager->changes.descriptor, events, sizeof events) > 0 && !manager->scan.is_active)
        event_loop_start_timer(manager->loop, &manager->scan, SCAN_DELAY_MS);
}

static void signal_apps(const Manager *manager, int signal) {
    HASH_TABLE_FOR_EACH (bucket, &manager->apps) {
        PersistentApp *app = bucket->entry;
        logged_launch_signal(&app->launch, signal);
        if (app->restart.is_active) event_loop_start_timer(manager->loop, &app->restart, 0);
    }
}

static void on_stop_signal(void *context) {
    Manager *manager = context;
    manager->is_stopping = true;
    event_loop_close(manager->loop, &manager->signals);
    signal_apps(manager, SIGTERM);
    event_loop_start_timer(manager->loop, &manager->grace, GRACE_MS);
}

static void on_grace_end(void *manager) {
    signal_apps(manager, SIGKILL);
}

bool manager_run(const char *store, Error *error) {
    static Manager manager;
    manager = (Manager){.store = store,
                        .loop = event_loop_new(),
                        .changes = {.on_readable = on_change, .context = &manager},
                        .signals = {.on_readable = on_stop_signal, .context = &manager},
                        .scan = {.on_time = scan_store, .context = &manager},
                        .grace = {.on_time = on_grace_end, .context = &manager}};
    prctl(PR_SET_NAME, "roe-manager");
    int changes = inotify_init1(IN_CLOEXEC);
    if (changes < 0) return error_set_errno(error, "the app manager cannot watch %s", store);
    event_loop_watch(manager.loop, &manager.changes, changes);
    event_loop_watch(manager.loop, &manager.signals, event_loop_open_stop_signals());
    scan_store(&manager);
    while (!manager.is_stopping || manager.apps.count) event_loop_turn(manager.loop);
    return true;
}
