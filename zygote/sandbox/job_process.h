/* The child in which a cache job does its parsing. It has its inputs already, and one descriptor for its result. */
#pragma once

#include "base/reader.h"
#include "base/texts.h"
#include "cache/store_files.h"

/* Runs in the child, and writes its result to standard output, which is an empty file. */
typedef bool JobWork(const void *context, Error *error);

/* Maps the result. The child reports its own failure, and `error` then names `subject`. */
MUST_CHECK bool job_process_run(JobWork *work, const void *context, const char *subject, Bytes *output, Error *error);

typedef struct {
    unsigned cpu_seconds;
    bool is_confined;
    bool is_patient; /* it may have to wait long for a processor */
    Texts readable;
} JobLimits;

/* For the child, before it parses anything. */
MUST_CHECK bool job_process_confine(const Store *store, const JobLimits *limits, Error *error);
