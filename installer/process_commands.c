/* `roe ps` and `roe kill`. */
#include "installer/commands.h"
#include "installer/listing.h"
#include "installer/running_apps.h"
#include "launcher/run_report.h"

static void add_app(Listing *listing, RunningApp *app) {
    Arena *arena = listing->arena;
    unsigned long seconds = app->wall_ms / 1000;
    listing_add(
        listing,
        json_pack("{sI so sb sb sI sI sI}", "pid", (json_int_t)app->pid, "name", run_report_text(app->name),
                  "installed", app->is_installed, "zygote", app->is_zygote, "uid", (json_int_t)app->uid, "launcher_uid",
                  (json_int_t)app->launcher, "wall_ms", (json_int_t)app->wall_ms),
        (const char *[]){arena_format(arena, "%u", app->pid), arena_format(arena, "%u", app->uid),
                         arena_format(arena, "%u", app->launcher),
                         arena_format(arena, "%lu:%02lu:%02lu", seconds / 3600, seconds / 60 % 60, seconds % 60),
                         app->is_zygote      ? "zygote"
                         : app->is_installed ? "yes"
                                             : "no",
                         listing_quote(listing, &(Texts){.items = &app->name, .count = 1})});
}

int ps_command(Invocation *invocation) {
    bool as_json = invocation_take_flag(invocation, "--json");
    if (invocation->arguments.count) return invocation_show_usage(invocation, "ps");
    RunningApps apps = {0};
    bool is_whole = running_apps_list(invocation, &apps, &invocation->error);
    if (!is_whole && !apps.count) return FAILED;
    Listing listing = listing_new("PID UID LAUNCHER ELAPSED INSTALLED NAME", &invocation->arena);
    VECTOR_FOR_EACH (app, &apps) add_app(&listing, app);
    listing_print_and_free(&listing, as_json);
    return is_whole ? EXIT_SUCCESS : FAILED;
}

int kill_command(Invocation *invocation) {
    if (!invocation->arguments.count) return invocation_show_usage(invocation, "kill");
    int status = EXIT_SUCCESS;
    VECTOR_FOR_EACH (subject, &invocation->arguments) {
        bool is_pid = **subject && !(*subject)[strspn(*subject, "0123456789")];
        RunningApps killed = {0};
        if (!running_apps_kill(invocation, is_pid ? QUESTION_KILL_PID : QUESTION_KILL_NAME, *subject, &killed,
                               &invocation->error)) {
            return FAILED;
        }
        if (killed.count) continue;
        report("no running app that you may kill has the %s %s", is_pid ? "pid" : "name", *subject);
        status = EXIT_FAILURE;
    }
    return status;
}
