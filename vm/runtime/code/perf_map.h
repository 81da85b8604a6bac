/* /tmp/perf-PID.map, from which perf takes the names of compiled methods. A failure to write it is reported. */
#pragma once

#include "runtime/code.h"

/* Opens the file, and makes ahead-of-time code such that perf will look there for it. There is one thread. With
 * `as_it_goes`, all code is written now or when it is installed; otherwise perf_map_finish writes what is left. */
void perf_map_start(bool as_it_goes);
/* The process is ending. */
void perf_map_finish(void);
/* The caller holds the runtime lock. */
void perf_map_note(const Code *code);
