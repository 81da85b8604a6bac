/* The app manager, which Android would call the system server: it keeps the persistent installed apps running. */
#pragma once

#include "base/error.h"

/* Returns when it has been told to stop and its apps have ended. */
MUST_CHECK bool manager_run(const char *store, Error *error);
