/* `roe install`. Everything is made ready beside the installed version, if there is one, and then the record is
 * replaced. */
#include "base/file.h"
#include "base/help.h"
#include "base/paths.h"
#include "installer/app_uids.h"
#include "installer/code_check.h"
#include "installer/code_copy.h"
#include "installer/commands.h"
#include "installer/install_options.h"
#include "installer/running_apps.h"
#include "zygote/installed/command_line.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    Invocation *invocation;
    InstallOptions options;
    AppStore store;
    ZygoteSetup setup;
    ProgressBar bar;
    InstalledApp app;
    bool is_upgrade, has_new_uid, had_zygote;
} Install;

static bool check_options_for_store(const Install *install, Error *error) {
    const InstallOptions *options = &install->options;
    const Launchers *launchers = &options->launchers;
    if (install->store.is_system)
        return !options->run.allow_all || error_set(error, "the system zygote runs nothing with --allow-all");
    return !(launchers->is_everyone || launchers->users.count || launchers->groups.count) ||
           error_set(error, "only you can launch your own apps: the --launch- options go with --system");
}

static void resolve_links(const char **path, Arena *arena) {
    *path = paths_resolve(*path, arena) ?: *path;
}

static bool settle_setup(Install *install, Error *error) {
    Invocation *invocation = install->invocation;
    ZygoteSetup *setup = &install->setup;
    setup->private_folder = invocation->private_folder;
    setup->jdk = paths_find_jdk(&invocation->environment, &invocation->arena, error);
    if (!setup->jdk || !paths_user_folders(&invocation->environment, &invocation->arena, &setup->folders, error) ||
        !paths_make_user_folder(setup->folders.cache, error)) {
        return false;
    }
    resolve_links(&setup->folders.cache, &invocation->arena);
    resolve_links(&setup->folders.runtime, &invocation->arena);
    setup->folders.data = install->store.folder;
    return true;
}

/* An upgrade takes nothing from the old record but the uid. */
static bool describe_app(Install *install, Error *error) {
    Arena *arena = &install->invocation->arena;
    const InstallOptions *options = &install->options;
    InstalledApp old = {0}, *app = &install->app;
    InstalledState state = installed_app_read(install->store.folder, options->name, arena, &old, error);
    if (state == INSTALLED_TOO_NEW) return false;
    install->had_zygote = old.preload.is_wanted;
    install->is_upgrade = state != INSTALLED_ABSENT;
    *app = installed_app_at(install->store.folder, options->name, arena);
    app->uid = old.uid;
    app->code = arena_format(arena, INSTALLED_CODE_PREFIX "%08x%08x", arc4random(), arc4random());
    app->arguments = options->run.java.app_arguments;
    app->is_persistent = options->is_persistent;
    app->preload = options->preload;
    app->launchers = options->launchers;
    return install_options_to_record(options, arena, &app->options, error);
}

/* Ids of 0 leave it to its maker. A folder is never seen under its name with the wrong owner. */
static bool make_folder(const Install *install, const char *path, mode_t mode, uid_t owner, gid_t group, Error *error) {
    if (access(path, F_OK) == 0) return true;
    const char *fresh = arena_format(install->store.arena, "%s/" INSTALLED_CODE_PREFIX "new", install->app.folder);
    rmdir(fresh);
    return (mkdir(fresh, mode) == 0 && (!group || chown(fresh, owner, group) == 0) && rename(fresh, path) == 0) ||
           error_set_errno(error, "cannot create %s", path);
}

static bool make_folders(Install *install, Error *error) {
    InstalledApp *app = &install->app;
    const AppStore *store = &install->store;
    if (!app_store_begin_change(store, app->name, error)) return false;
    if (mkdir(app->folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return error_set_errno(error, "cannot create %s", app->folder);
    if (store->is_system &&
        !app_uid_settle(store, &install->invocation->environment, app, &install->has_new_uid, error))
        return false;
    return make_folder(install, app->data_folder, S_IRWXU, app->uid, app->uid, error) &&
           (!app->uid || make_folder(install, app->cache_folder, S_IRWXU, app->uid, app->uid, error)) &&
           make_folder(install, installed_code_folder(app, store->arena), S_IRWXU | S_IRGRP | S_IXGRP, 0, app->uid,
                       error);
}

static bool copy_class_list(const Install *install, const char *code_folder, Error *error) {
    SCOPED_BUFFER(list);
    const char *source = install->options.class_list;
    const char *copy = arena_format(install->store.arena, "%s/" INSTALLED_CLASS_LIST_FILE, code_folder);
    return !source || (file_read(source, &list, error) && file_replace(copy, buffer_bytes(&list), error) &&
                       (chmod(copy, S_IRUSR | S_IRGRP | S_IROTH) == 0 || error_set_errno(error, "%s", copy)));
}

static bool put_in_place(Install *install, Error *error) {
    Arena *arena = &install->invocation->arena;
    InstalledApp *app = &install->app;
    Texts linked = {0};
    if (!settle_setup(install, error) || !describe_app(install, error) ||
        !code_find_linked(&install->options.run, &install->setup, arena, &linked, error) ||
        !make_folders(install, error)) {
        return false;
    }
    CodeCopy copy = {&install->setup, installed_code_folder(app, arena), &install->bar, arena, .error = error};
    if (!copy_class_list(install, copy.folder, error) || !code_copy(&copy, &install->options.run.java, &linked, app) ||
        !code_check(app, &install->setup, &install->bar, error))
        return false;
    if (!path_make_durable(app->folder) || !path_make_durable(install->store.folder))
        return error_set_errno(error, "cannot write to %s", app->folder);
    if (!installed_app_write(app, error)) return false;
    /* The old code must not go until the new record is sure to stay. */
    if (!path_make_durable(app->folder)) sync();
    return true;
}

/* A zygote that this does not reach ends at the app's next launch, or when it is idle. */
static void end_old_zygotes(const Install *install) {
    Error error;
    RunningApps killed = {0};
    if (!running_apps_kill(install->invocation, QUESTION_KILL_ZYGOTES, install->app.name, &killed, &error))
        report("%s", error.message);
}

static bool install_app(Install *install, Error *error) {
    AppStore *store = &install->store;
    if (!app_store_find(install->invocation, install->options.wants_system, store, error) ||
        !check_options_for_store(install, error))
        return false;
    AUTO_CLOSE int lock = app_store_lock(store, error);
    if (lock < 0) return false;
    install->bar = progress_bar_start(install->options.name);
    bool is_installed = put_in_place(install, error);
    progress_bar_hide(&install->bar);
    if (is_installed && install->had_zygote) end_old_zygotes(install);
    bool is_tidy = app_store_tidy(store);
    if (install->has_new_uid && is_tidy && access(install->app.folder, F_OK) != 0)
        app_uid_return(store, install->app.uid);
    return is_installed;
}

int install_command(Invocation *invocation) {
    Install install = {.invocation = invocation};
    Error *error = &invocation->error;
    if (!invocation->arguments.count) return invocation_show_usage(invocation, "install");
    if (!install_options_parse(invocation->arguments, &invocation->arena, &install.options, error))
        return install.options.run.wants_help ? help_print("roe-install", stdout) : FAILED;
    if (!install_app(&install, error)) {
        error_prefix(error, "cannot install %s", install.options.name);
        return FAILED;
    }
    printf("%s %s", install.is_upgrade ? "upgraded" : "installed", install.app.name);
    if (install.app.uid) printf(", with uid %u", install.app.uid);
    putchar('\n');
    return EXIT_SUCCESS;
}
