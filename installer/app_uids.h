/* The uids of the system's apps. Files of an app may remain wherever it could write, so no uid is given out twice. */
#pragma once

#include "installer/app_store.h"

/* Sets the app's uid: the one that owns its data, or else a new one from the configured range. */
MUST_CHECK bool app_uid_settle(const AppStore *store, const Texts *environment, InstalledApp *app, bool *is_new,
                               Error *error);
/* For a new uid that has never had a file outside the store, and has none left in it. */
void app_uid_return(const AppStore *store, uid_t uid);

/* A user's or group's name or number. */
MUST_CHECK bool id_parse(const char *text, bool is_group, uint32_t *id, Error *error);
