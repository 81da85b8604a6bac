/* `roe uninstall`. */
#include "base/file.h"
#include "installer/app_store.h"
#include "installer/commands.h"
#include "installer/running_apps.h"

#include <stdio.h>
#include <unistd.h>

enum { STOP_ATTEMPTS = 100, STOP_PAUSE_US = 20 * 1000 };

/* No launch of it can begin any more, and those that have begun hold its code. */
static void stop_app(Invocation *invocation, const AppStore *store, const InstalledApp *app) {
    Error error;
    RunningApps killed = {0};
    if (!app->preload.is_wanted && !app_store_is_in_use(store, app)) return;
    if (!running_apps_kill(invocation, QUESTION_KILL_INSTALLED, app->name, &killed, &error))
        report("%s", error.message);
    for (int attempt = 0; attempt < STOP_ATTEMPTS; attempt++) {
        if (!app_store_is_in_use(store, app)) return;
        usleep(STOP_PAUSE_US);
    }
    report("%s is still running, under a zygote that only ROE_SOCKET can name", app->name);
}

static bool uninstall(Invocation *invocation, AppStore *store, const char *name, Error *error) {
    AUTO_CLOSE int lock = app_store_lock(store, error);
    if (lock < 0) return false;
    InstalledApp app;
    InstalledState state = installed_app_read(store->folder, name, store->arena, &app, error);
    if (state == INSTALLED_ABSENT) return error_set(error, "%s is not installed", name);
    if (state == INSTALLED_TOO_NEW || !app_store_begin_change(store, name, error) ||
        !app_store_withdraw(store, &app, error))
        return false;
    stop_app(invocation, store, &app);
    if (!app_store_tidy(store)) report("some files in %s/.trash cannot be removed", store->folder);
    printf("uninstalled %s\n", name);
    return true;
}

int uninstall_command(Invocation *invocation) {
    bool wants_system = invocation_take_flag(invocation, "--system");
    if (invocation->arguments.count != 1) return invocation_show_usage(invocation, "uninstall");
    AppStore store;
    bool is_done = app_store_find(invocation, wants_system, &store, &invocation->error) &&
                   uninstall(invocation, &store, invocation->arguments.items[0], &invocation->error);
    return is_done ? EXIT_SUCCESS : FAILED;
}
