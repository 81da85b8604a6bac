/* Boot images for users' lists of preloaded classes. They are in the folder `lists` of a cache:
 *
 *   HASH              a list, by what it means
 *   HASH-BASE.image   its image. BASE stands for the built-in image, which changes with all that this one depends on
 *
 * Everyone may read them, since the system zygote's supervisors run as their users. */
#pragma once

#include "libcore/boot/boot_files.h"
#include "libcore/launch.h"
#include "libcore/preload/preload_list.h"

/* Returns the stored list's path. */
MUST_CHECK const char *list_images_store(const PreloadList *list, const char *cache_folder, Arena *arena, Error *error);
/* Puts the image of the request's list in place of the one in `files`. If there is none beside the list, this builds
 * it in the request's cache, and says so on standard error. A failure leaves `files` as it was. */
MUST_CHECK bool list_images_choose(const BootRequest *request, BootFiles *files, Error *error);
