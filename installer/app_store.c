#include "installer/app_store.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/paths.h"
#include "launcher/library.h"
#include "zygote/installed/hold.h"
#include "zygote/installed/system_store.h"
#include "zygote/temporary.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define UNINSTALLED_FILE "uninstalled"

static const char *ask_zygote_for_store(Invocation *invocation, Error *error) {
    AUTO_CLOSE int connection = library_connect(invocation->client, error);
    if (connection < 0) return NULL;
    Reply reply;
    bool has_reply =
        connection_send_command(connection, REQUEST_STATUS) == 0 && connection_receive(connection, false, &reply) == 0;
    const char *line = has_reply ? strstr(reply.message, "\n" WIRE_STATUS_STORE_LABEL) : NULL;
    if (line) {
        const char *folder = line + strlen("\n" WIRE_STATUS_STORE_LABEL);
        return arena_copy_text(&invocation->arena, folder, strcspn(folder, "\n"));
    }
    error_set(error, "the zygote at %s %s", invocation->client->caller.socket.text,
              has_reply && reply.status ? arena_format(&invocation->arena, "says: %s", reply.message)
                                        : "does not answer");
    return NULL;
}

static void resolve_folder(AppStore *store) {
    AUTO_FREE char *resolved = realpath(store->folder, NULL);
    if (resolved) store->folder = arena_format(store->arena, "%s", resolved);
}

bool app_store_find(Invocation *invocation, bool wants_system, AppStore *store, Error *error) {
    *store = (AppStore){.arena = &invocation->arena};
    UserFolders folders;
    if (wants_system) {
        store->folder = system_store_folder(&invocation->environment, store->arena);
    } else if (invocation->client->caller.is_socket_given) {
        store->folder = ask_zygote_for_store(invocation, error);
    } else if (paths_user_folders(&invocation->environment, store->arena, &folders, error)) {
        store->folder = folders.data;
    }
    if (!store->folder) return false;
    resolve_folder(store);
    store->is_system = wants_system || system_store_is_at(store->folder);
    return true;
}

static const char *in_store(const AppStore *store, const char *name) {
    return arena_format(store->arena, "%s/%s", store->folder, name);
}

int app_store_lock(AppStore *store, Error *error) {
    if (store->is_system && geteuid() != 0) {
        error_set(error, "only root may change the system's apps");
        return -1;
    }
    if (!(store->is_system ? system_store_make : paths_make_user_folder)(store->folder, error)) return -1;
    resolve_folder(store);
    const char *path = in_store(store, ".lock");
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (lock < 0 || TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) != 0) {
        error_set_errno(error, "cannot lock %s", path);
        file_close(&lock);
        return -1;
    }
    umask(S_IWGRP | S_IWOTH); /* the folders above decide who gets in */
    app_store_tidy(store);
    return lock;
}

bool path_make_durable(const char *path) {
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    return file >= 0 && fsync(file) == 0;
}

static const char *untidy_mark(const AppStore *store, const char *name) {
    return arena_format(store->arena, "%s/.untidy/%s", store->folder, name);
}

/* Where only the store's owner can reach it, and a name is free at once however long the removal takes. */
static bool move_to_trash(const AppStore *store, const char *path) {
    const char *trash = in_store(store, ".trash");
    mkdir(trash, S_IRWXU);
    return rename(path, arena_format(store->arena, "%s/%08x%08x", trash, arc4random(), arc4random())) == 0;
}

static bool is_uninstalled(const AppStore *store, const char *folder) {
    return access(arena_format(store->arena, "%s/" UNINSTALLED_FILE, folder), F_OK) == 0 &&
           access(arena_format(store->arena, "%s/" INSTALLED_RECORD_FILE, folder), F_OK) != 0;
}

bool app_store_begin_change(const AppStore *store, const char *name, Error *error) {
    /* Its data must not pass to whatever is installed under that name next. */
    const char *folder = in_store(store, name);
    if (is_uninstalled(store, folder) && !move_to_trash(store, folder))
        return error_set_errno(error, "cannot remove %s, which an uninstalled app has left", folder);
    mkdir(in_store(store, ".untidy"), S_IRWXU);
    AUTO_CLOSE int mark = open(untidy_mark(store, name), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return mark >= 0 || error_set_errno(error, "cannot write to %s", store->folder);
}

bool app_store_withdraw(const AppStore *store, const InstalledApp *app, Error *error) {
    return (rename(arena_format(store->arena, "%s/" INSTALLED_RECORD_FILE, app->folder),
                   arena_format(store->arena, "%s/" UNINSTALLED_FILE, app->folder)) == 0 &&
            path_make_durable(app->folder)) ||
           error_set_errno(error, "cannot change %s", app->folder);
}

bool app_store_is_in_use(const AppStore *store, const InstalledApp *app) {
    Texts names = installed_names(app->folder, store->arena);
    VECTOR_FOR_EACH (name, &names) {
        if (!text_after(*name, INSTALLED_CODE_PREFIX)) continue;
        if (code_hold_exists(arena_format(store->arena, "%s/%s", app->folder, *name))) return true;
    }
    return false;
}

/* Returns whether nothing is left to do. Data goes only with an app that was uninstalled. */
static bool tidy_app(const AppStore *store, const char *name) {
    InstalledApp app;
    Error error;
    InstalledState state = installed_app_read(store->folder, name, store->arena, &app, &error);
    if (state > INSTALLED_FOUND) return true;
    if (is_uninstalled(store, app.folder)) return move_to_trash(store, app.folder);
    bool is_tidy = true;
    Texts entries = installed_names(app.folder, store->arena);
    VECTOR_FOR_EACH (entry, &entries) {
        const char *path = arena_format(store->arena, "%s/%s", app.folder, *entry);
        if (text_after(*entry, INSTALLED_RECORD_FILE ".")) unlink(path);
        bool is_litter = text_after(*entry, INSTALLED_CODE_PREFIX) ? !app.code || !text_equals(*entry, app.code)
                                                                   : !app.code && text_equals(*entry, "cache");
        if (is_litter) is_tidy &= !code_hold_exists(path) && move_to_trash(store, path);
    }
    if (state == INSTALLED_ABSENT) {
        rmdir(app.data_folder);
        rmdir(app.folder);
    }
    return is_tidy;
}

bool app_store_tidy(const AppStore *store) {
    Texts names = installed_names(in_store(store, ".untidy"), store->arena);
    VECTOR_FOR_EACH (name, &names) {
        if (tidy_app(store, *name)) unlink(untidy_mark(store, *name));
    }
    const char *trash = in_store(store, ".trash");
    return access(trash, F_OK) != 0 || temporary_folder_remove(trash);
}
