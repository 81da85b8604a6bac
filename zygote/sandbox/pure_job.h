/* Confining a job that only computes: it has its inputs in memory, and writes to standard output and error. Its filter
 * allows six calls, none of which names a path, and so is much quicker to install than an app's. */
#pragma once

#include "base/error.h"

#include <stddef.h>

/* Many times what real input takes. Any job that reads a class path's files gets this. */
static inline unsigned job_cpu_seconds_for(size_t input_bytes) {
    enum { BASE_SECONDS = 5, SECONDS_PER_MIB = 2 };
    return BASE_SECONDS + SECONDS_PER_MIB * (unsigned)(input_bytes / MIB);
}

/* Bounds any job's processor time and output, and its time by the clock, which a patient one gets more of. */
MUST_CHECK bool job_limit(unsigned cpu_seconds, bool is_patient, Error *error);
/* Applies those limits, and the filter if `is_confined`. The job then dies with its parent. */
MUST_CHECK bool pure_job_confine(size_t input_bytes, bool is_confined, Error *error);
