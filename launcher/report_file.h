/* The file of `roe run --report`. The launcher opens and writes it, so it has the caller's rights and the app never
 * holds it. It may lie in a folder that the app can write: then no link is followed there, and whatever the app has put
 * in its place is replaced. */
#pragma once

#include "launcher/run_options.h"

#include <sys/stat.h>

typedef struct {
    const char *path; /* as typed */
    int descriptor;
    const char *resolved_path; /* NULL for a stream, which is only appended to */
    struct stat status;
} ReportFile;

/* Creates or empties the file that the options name. */
MUST_CHECK bool report_file_open(ReportFile *file, const RunOptions *options, Arena *arena, Error *error);
/* Writes the report, once the app and all that it started are gone, and closes the file. */
MUST_CHECK bool report_file_finish(ReportFile *file, const RunResult *result, const char *message, Error *error);
