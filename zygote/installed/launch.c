#include "zygote/installed/launch.h"

#include "zygote/installed/command_line.h"
#include "zygote/limits/caps.h"
#include "zygote/system/link.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each attempt that fails means that a whole upgrade has gone by within a few system calls. */
enum { MAXIMUM_ATTEMPTS = 8 };

bool installed_launch_forward(const ZygoteSetup *setup, Client *client) {
    if (!setup->link || !system_link_is_shared(setup->link) || system_link_app(setup->link)) return false;
    const char *const *word = run_options_find_bare_word(client->request.arguments);
    if (!word || !installed_name_is_valid(*word)) return false;
    /* Reading it is left to the router, which has to. */
    const char *record = arena_format(&client->arena, "%s/%s/" INSTALLED_RECORD_FILE, setup->folders.data, *word);
    if (access(record, F_OK) != 0) return false;
    system_link_forward(setup->link, client, *word);
    return true;
}

static bool read_and_hold(InstalledLaunch *launch, const char *store, const char *name, Arena *arena, Error *error) {
    for (int attempt = 0; attempt < MAXIMUM_ATTEMPTS; attempt++) {
        InstalledApp app;
        InstalledState state = installed_app_read(store, name, arena, &app, error);
        if (state == INSTALLED_FOUND && launch->is_installed && text_equals(app.code, launch->app.code)) return true;
        installed_launch_close(launch);
        if (state != INSTALLED_FOUND) return state == INSTALLED_ABSENT;
        *launch = (InstalledLaunch){.app = app, .hold = code_hold_take(installed_code_folder(&app, arena))};
        launch->is_installed = launch->hold != NULL;
    }
    return error_set_errno(error, "cannot open the code of %s, which installing it again would restore", name);
}

static Limit limit_of_option(const char *option) {
    Limit limit = 0;
    while (limit < LIMIT_COUNT && !option_is(option, limit_option(limit))) limit++;
    return limit;
}

static bool concerns_only_its_process(Texts options) {
    for (ArgumentCursor cursor = {.words = options}; cursor.next < options.count;) {
        const char *option = options.items[cursor.next++];
        Error unused;
        if (trace_options_take(&(TraceOptions){0}, option, &cursor, &unused) == OPTION_TAKEN) continue;
        bool is_of_process =
            limit_of_option(option) != LIMIT_COUNT || option_is(option, "--rlimit") || option_is(option, "--nice-name");
        if (!is_of_process || !argument_cursor_value(&cursor, option, &unused)) return false;
    }
    return true;
}

/* Even a VM option can load code, which would have the app's uid and data. */
static bool check_options_of_stranger(const InstalledApp *app, const Limits *caps, Texts options, Arena *arena,
                                      Error *error) {
    RunOptions installed;
    Texts words = installed_command_line(app, (Texts){0}, (Texts){0}, arena);
    if (!run_options_parse(words, true, NULL, arena, &installed, error)) return false;
    Limits most = caps_apply(caps, &installed), asked = {0};
    for (ArgumentCursor cursor = {.words = options}; cursor.next < options.count;) {
        const char *option = options.items[cursor.next++];
        Limit limit = limit_of_option(option);
        if (limit == LIMIT_COUNT) {
            return error_set(error, "%s runs as it was installed: a launcher may lower its limits, but not give %s",
                             app->name, option);
        }
        const char *value = argument_cursor_value(&cursor, option, error);
        if (!value || !limits_parse(&asked, limit, value, error)) return false;
        if (limits_allow(&most, limit, asked.amounts[limit])) continue;
        return error_set(error, "%s has %s %s, which a launcher may not raise", app->name, limit_option(limit),
                         limit_format(limit, most.amounts[limit], arena));
    }
    return true;
}

/* The launcher's directory is no business of another uid's, which may well be unable to enter it. */
static bool move_to_data_folder(const InstalledApp *app, Client *client, Error *error) {
    int folder = open(app->data_folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return error_set_errno(error, "cannot open the data folder of %s", app->name);
    close(client->descriptors[DESCRIPTOR_DIRECTORY]);
    client->descriptors[DESCRIPTOR_DIRECTORY] = folder;
    return true;
}

bool installed_launch_open(InstalledLaunch *launch, const ZygoteSetup *setup, Client *client, Error *error) {
    Arena *arena = &client->arena;
    const InstalledApp *app = &launch->app;
    Texts given = client->request.arguments;
    const char *const *word = run_options_find_bare_word(given);
    if (word && !read_and_hold(launch, setup->folders.data, *word, arena, error)) return false;
    const char *served = setup->link ? system_link_app(setup->link) : NULL;
    if (served && !(launch->is_installed && text_equals(app->name, served) && app->uid == geteuid()))
        return error_set(error, "%s has just been uninstalled", served);
    if (!launch->is_installed) return true;
    if (app->uid && !served)
        return error_set(error, "%s has a uid of its own: set ROE_SOCKET to the system zygote's socket", app->name);

    size_t place = (size_t)(word - given.items);
    Texts options = {.items = given.items, .count = place};
    Texts arguments = {.items = given.items + place + 1, .count = given.count - place - 1};
    if (served) {
        if (options.count && !check_options_of_stranger(app, &setup->caps, options, arena, error)) return false;
        if (!move_to_data_folder(app, client, error)) return false;
    } else {
        mkdir(app->data_folder, S_IRWXU); /* its user may have removed it, to start afresh */
    }
    launch->is_as_installed = concerns_only_its_process(options);
    request_replace_arguments(&client->request, installed_command_line(app, options, arguments, arena), arena);
    return true;
}

void installed_launch_close(InstalledLaunch *launch) {
    if (launch->is_installed) code_hold_release(launch->hold);
    launch->is_installed = false;
}
