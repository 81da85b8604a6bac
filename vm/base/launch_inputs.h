/* Keeps a file of results from replacing one that the same command line reads. */
#pragma once

#include "base/java_options.h"

#include <sys/stat.h>

#define NAMED_TWICE_FORMAT "cannot write the %s to %s, which the command line names twice"

/* Whether it is a regular file, and the app, an @argfile, or on the class path or a module's. */
bool launch_inputs_have(const JavaOptions *options, const struct stat *file);
/* Fails if the path, which may be NULL, leads to one of those. `what` would have been written there. */
MUST_CHECK bool launch_inputs_spare(const JavaOptions *options, const char *what, const char *path, Error *error);
