/* Making an app image from a profile. This runs no Java at all, so the boot image's objects stay as they are, and it
 * never collects, so each new object is where launches will find it. */
#pragma once

#include "cache/app_image_file.h"
#include "cache/app_profile.h"
#include "runtime/types.h"

typedef struct {
    int odex, output; /* descriptors; the first is -1 if the class path has no files */
    const AppProfile *profile;
    CompileFilter filter;
    uint32_t generation;
    bool omits_code;
} AppImageOrder;

/* The VM is the boot image's, untouched, and is of no use afterwards. */
MUST_CHECK bool app_image_make(Thread *self, const AppImageOrder *order, Error *error);
