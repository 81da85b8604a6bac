/* Where the programs are that go with this copy of libroe. */
#pragma once

#include "base/error.h"

#include <linux/limits.h>

/* Finds the private folder, with links resolved. roe_open describes `given` and the search. */
MUST_CHECK bool installation_find(const char *given, char private_folder[PATH_MAX], Error *error);
