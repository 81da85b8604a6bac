/* The memory pools and collectors, as their beans and notifications describe them. */
#pragma once

#include "runtime/thread.h"
#include "runtime/types.h"

#define POOL "sun/management/MemoryPoolImpl"
#define EXTENDED_COLLECTOR "com/sun/management/internal/GarbageCollectorExtImpl"

/* Pools are numbered as spaces are, and as in a CollectionReport. */
enum { METADATA_POOL = SPACE_KIND_COUNT, POOL_COUNT };

/* Which pool or collector a bean stands for. */
size_t pool_of_bean(const Object *bean);
CollectionKind collector_of_bean(const Object *bean);
const char *collector_name(CollectionKind kind);

/* Thread-safe. */
Usage pool_usage(size_t pool);
/* A MemoryUsage. May collect. */
MUST_CHECK Object *pool_usage_new(Thread *self, size_t pool, Usage usage);
