/* `roe list`. */
#include "installer/app_store.h"
#include "installer/commands.h"
#include "installer/listing.h"
#include "launcher/run_report.h"

static void add_ids(Texts *words, const char *option, const Ids *ids, Arena *arena) {
    VECTOR_FOR_EACH (id, ids) VECTOR_PUSH_IN(arena, words, arena_format(arena, "%s=%u", option, *id));
}

/* Much as it was installed. */
static Texts describe(const InstalledApp *app, Arena *arena) {
    Texts words = {0};
    if (app->is_persistent) VECTOR_PUSH_IN(arena, &words, "--persistent");
    const PreloadOptions *preload = &app->preload;
    if (preload->is_wanted) VECTOR_PUSH_IN(arena, &words, "--preload");
    if (preload->has_class_list) VECTOR_PUSH_IN(arena, &words, "--preload-classes=" INSTALLED_CLASS_LIST_FILE);
    if (preload->warm_up) VECTOR_PUSH_IN(arena, &words, arena_format(arena, "--warm-up=%s", preload->warm_up));
    if (preload->time_limit)
        VECTOR_PUSH_IN(arena, &words, arena_format(arena, "--preload-limit=%s", preload->time_limit));
    if (app->launchers.is_everyone) VECTOR_PUSH_IN(arena, &words, "--launch-anyone");
    add_ids(&words, "--launch-user", &app->launchers.users, arena);
    add_ids(&words, "--launch-group", &app->launchers.groups, arena);
    VECTOR_FOR_EACH (option, &app->options) VECTOR_PUSH_IN(arena, &words, *option);
    VECTOR_PUSH_IN(arena, &words, app->file ? basename(app->file) : app->module ? app->module : app->main_class);
    VECTOR_FOR_EACH (argument, &app->arguments) VECTOR_PUSH_IN(arena, &words, *argument);
    return words;
}

static void add_app(Listing *listing, const AppStore *store, InstalledApp *app) {
    json_t *object = json_pack("{ss so}", "name", app->name, "data_folder", run_report_text(app->data_folder));
    json_object_update_new(object, installed_app_to_json(app));
    Texts words = describe(app, store->arena);
    const char *uid = arena_format(store->arena, "%u", app->uid), *command = listing_quote(listing, &words);
    const char *name = listing_quote(listing, &(Texts){.items = &app->name, .count = 1});
    listing_add(listing, object, (const char *[]){name, store->is_system ? uid : command, command});
}

int list_command(Invocation *invocation) {
    bool as_json = invocation_take_flag(invocation, "--json"),
         wants_system = invocation_take_flag(invocation, "--system");
    if (invocation->arguments.count) return invocation_show_usage(invocation, "list");
    AppStore store;
    if (!app_store_find(invocation, wants_system, &store, &invocation->error)) return FAILED;
    Listing listing = listing_new(store.is_system ? "NAME UID RUNS" : "NAME RUNS", store.arena);
    Texts names = installed_names(store.folder, store.arena);
    int status = EXIT_SUCCESS;
    VECTOR_FOR_EACH (name, &names) {
        InstalledApp app;
        Error error;
        InstalledState state = installed_app_read(store.folder, *name, store.arena, &app, &error);
        if (state == INSTALLED_FOUND) add_app(&listing, &store, &app);
        if (state <= INSTALLED_FOUND) continue;
        report("%s", error.message);
        status = EXIT_FAILURE;
    }
    listing_print_and_free(&listing, as_json);
    return status;
}
