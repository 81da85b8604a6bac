/* Taking back a class that the app image loaded early, when the app supplies another of that name. */
#pragma once

#include "runtime/types.h"

/* The application loader is about to define `descriptor` from a class file. If the image has that class and the app has
 * used it, the loader records it, and this returns false. Otherwise the image's class, if any, is forgotten with its
 * subtypes, and with every slot that leads to one of them. `dex_count` is the odex's. */
MUST_CHECK bool app_image_make_way(const char *descriptor, uint32_t dex_count);
