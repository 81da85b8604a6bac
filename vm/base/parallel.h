/* Spreads independent pieces of work over the cores that this process may use. */
#pragma once

#include <stddef.h>

typedef void ParallelWork(void *context, size_t index);

/* Calls `work` with each index below `count`, starting them in order, and returns when all are done. */
void parallel_for(size_t count, ParallelWork *work, void *context);
