/* What a cache job does to an odex once it has translated the class path. */
#pragma once

#include "dex/odex.h"
#include "runtime/types.h"

/* Loads, verifies and links every class in a VM that runs no app, and records the results in the odex. */
void app_odex_optimize(Thread *self, const Odex *odex);
