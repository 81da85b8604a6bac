/* Readies a user's list of preloaded classes for a zygote. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

/* Has roe-preloaded-classes check the list at `path`, store it in the cache and build its boot image, unless that is
 * there. What it has to say goes to standard error. Returns the stored list's path. */
MUST_CHECK const char *stored_list_prepare(const char *path, const char *private_folder, const char *jdk,
                                           const char *cache_folder, Arena *arena, Error *error);
