/* Reads an rc file, and those that it imports, into services and actions. */
#pragma once

#include "init/init.h"

/* Reports every mistake as "file:line: cause", and returns whether there was none. It changes nothing outside `init`.
 */
MUST_CHECK bool parser_read(Init *init, const char *path);
