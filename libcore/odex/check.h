/* Making an odex for `roe install`, which refuses now what a launch would find wrong only as it ran. A class that names
 * a missing one is no fault, since libraries have optional parts. */
#pragma once

#include "cache/app_odex.h"
#include "runtime/types.h"

/* As app_odex_translate and then app_odex_optimize, telling its progress. `main` is the name of the main class, or one
 * of store_lookup.h's CHECK_ words. May collect. */
MUST_CHECK bool app_odex_make_checked(Thread *self, const AppInput *inputs, size_t count, const char *main,
                                      Buffer *output, Error *error);
