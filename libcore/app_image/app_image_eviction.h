/* Taking back a class that the app image loaded early, when the app supplies another of that name, or
 * what it resolved early, when the app installs a security manager. */
#pragma once

#include "runtime/types.h"

/* The application loader is given a class file for `descriptor`. If the image has that class and the app has used it,
 * the loader records it. If it is unused, it is forgotten with its subtypes, with every slot that leads to one of them,
 * and with the app's compiled code. `dex_count` is the odex's. May collect. */
void app_image_make_way(Thread *self, const char *descriptor, uint32_t dex_count);
/* Forgets the slots that lead to a guarded class (runtime/package_access.h), and the unused classes that extend one.
 * The caller has stopped the world, holds the runtime lock, and sees to compiled code. */
void app_image_forget_guarded(uint32_t dex_count);
