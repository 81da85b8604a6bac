/* Taking back a class that the app image loaded early, when the app supplies another of that name. */
#pragma once

#include "runtime/types.h"

/* The application loader is given a class file for `descriptor`. If the image has that class and the app has used it,
 * the loader records it. If it is unused, it is forgotten with its subtypes, with every slot that leads to one of them,
 * and with the app's compiled code. `dex_count` is the odex's. May collect. */
void app_image_make_way(Thread *self, const char *descriptor, uint32_t dex_count);
