/* The listening socket that init or systemd has passed. */
#pragma once

#include "base/error.h"

/* Whether the environment offers one. `name` is init's name for it. */
bool activation_is_offered(const char *name);
/* Returns it, non-blocking and close-on-exec, or -1. */
MUST_CHECK int activation_take(const char *name, Error *error);
