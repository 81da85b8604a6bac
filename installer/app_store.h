/* Changing a store of installed apps; zygote/installed/record.h has its layout. One rename of an app's record makes
 * each change. All that comes before or after it leaves only litter, which the next change removes:
 *
 *   .lock          held by whoever is changing the store
 *   .untidy/NAME   the app's folder may hold litter: code that no record names, or all of it if it has `uninstalled`
 *   .trash/        folders that are being removed
 */
#pragma once

#include "launcher/command.h"
#include "zygote/installed/record.h"

typedef struct {
    const char *folder; /* with links resolved, if it exists */
    bool is_system;
    Arena *arena;
} AppStore;

/* The system's if `wants_system`; or else that of the zygote at ROE_SOCKET; or else the user's. Creates nothing. */
MUST_CHECK bool app_store_find(Invocation *invocation, bool wants_system, AppStore *store, Error *error);
/* Creates the store if need be, waits for other changes to end, and tidies. Returns the lock's descriptor, or -1. */
MUST_CHECK int app_store_lock(AppStore *store, Error *error);

/* The rest need the lock. */

/* Comes before anything is changed in the app's folder. */
MUST_CHECK bool app_store_begin_change(const AppStore *store, const char *name, Error *error);
/* Uninstalls the app, in one step. */
MUST_CHECK bool app_store_withdraw(const AppStore *store, const InstalledApp *app, Error *error);
/* Removes what it can of the litter. Code that is running is left for another time. Returns whether the trash is gone.
 */
bool app_store_tidy(const AppStore *store);
/* Whether any version of the app is running, or being launched. */
bool app_store_is_in_use(const AppStore *store, const InstalledApp *app);

/* Makes what a file or folder holds last through a power cut. Leaves errno set on failure. */
MUST_CHECK bool path_make_durable(const char *path);
