/* What the machine, or the container that stands for it, has to give. */
#pragma once

#include "base/macros.h"

size_t machine_memory_bytes(void);
/* How many threads and processes this user can have at once. */
size_t machine_task_count(void);
