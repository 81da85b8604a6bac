/* How many processors this process may use. */
#pragma once

#include <stdint.h>

/* What its affinity and its cgroup's quota allow. The quota is read by the first call only, so a template that calls
 * this before it is confined passes the answer on to its children. */
int32_t processors_available(void);
