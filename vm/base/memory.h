/* malloc for roe's own bookkeeping. Running out ends the process with a message, so callers check nothing. */
#pragma once

#include "base/macros.h"

#include <stdlib.h>

/* Zeroed. Release with free. */
MUST_CHECK __attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t size_bytes);
/* Added bytes are not zeroed. */
MUST_CHECK __attribute__((returns_nonnull)) void *memory_resize(void *memory, size_t count, size_t size_bytes);
MUST_CHECK __attribute__((returns_nonnull)) PRINTF_LIKE(1) char *memory_format(const char *format, ...);
/* Gives the system back the pages that hold nothing, those of the calling thread's own heap included. */
void memory_release_unused(void);
NO_RETURN COLD void memory_exhausted(const char *what);

static inline void memory_free_pointee(void *variable) {
    free(*(void **)variable);
}

/* Frees a malloc'd pointer when its variable leaves scope. */
#define AUTO_FREE CLEANUP(memory_free_pointee)
