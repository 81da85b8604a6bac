/* Finds a boot odex and a boot image that suit this build and the JDK: those that `make` left in the private folder,
 * or else a pair in the user's cache, which is built there if need be. */
#pragma once

#include "base/arena.h"
#include "cache/image.h"

/* Files that may be of no more use stay in the cache for this long after they were made. */
enum { BOOT_FILES_KEPT_SECONDS = 24 * 60 * 60 };

typedef struct {
    const char *odex_path;
    ImageFile image; /* open */
} BootFiles;

/* Says so on standard error when it rebuilds them. `cache_folder` is as in BootRequest. */
MUST_CHECK bool boot_files_find(const char *java_home, const char *cache_folder, Arena *arena, BootFiles *files,
                                Error *error);
/* The key of an image made by this build, from this JDK and an odex of this size. */
MUST_CHECK bool boot_image_key(const char *java_home, size_t odex_bytes, ImageKey *key, Error *error);
/* Runs a program that makes boot files, with the caller's standard error, and waits for it. */
MUST_CHECK bool boot_files_run_tool(const char *const *arguments, Error *error);
