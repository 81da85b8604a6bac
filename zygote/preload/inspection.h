/* Looks at an app's zygote, or a child of it, while it is parked and so cannot change. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

/* Fails if it has another thread, which would run meanwhile, or a descriptor by which a caller's could be passed or
 * kept: any but a file, a memory device and its Landlock rules. Otherwise gives its private memory. */
MUST_CHECK bool inspection_passes(pid_t pid, uint64_t *footprint_bytes, Error *error);
