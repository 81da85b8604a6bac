/* The system's store: the one whose apps have uids of their own. Root owns it, and everyone may look into it. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

/* Has a link for each uid that is taken. Having this folder is what makes a store the system's. */
#define SYSTEM_STORE_UIDS ".uids"

/* ROE_HOME/apps, or else /var/lib/roe/apps. */
const char *system_store_folder(const Texts *environment, Arena *arena);
/* For root. Creates what is missing, and refuses a folder that another user could change. */
MUST_CHECK bool system_store_make(const char *store, Error *error);
bool system_store_is_at(const char *store);
