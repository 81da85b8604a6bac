/* The file of --report or --trace. The launcher's side opens and writes it, so it has the caller's rights and the app
 * never holds it. It may lie in a folder that the app can write: then no link is followed there, and whatever the app
 * has put in its place is replaced. */
#pragma once

#include "launcher/run_options.h"

#include <sys/stat.h>

typedef struct {
    const char *what; /* "report" or "trace" */
    const char *path; /* as typed */
    int descriptor;
    const char *resolved_path; /* NULL for a stream, which is only appended to */
    struct stat status;
} ResultFile;

/* Creates or empties the file. `grants` are the paths that the app may write. */
MUST_CHECK bool result_file_open(ResultFile *file, const char *what, const char *path, const Texts *grants,
                                 Arena *arena, Error *error);
/* The same, but the file keeps its contents until it is reclaimed. */
MUST_CHECK bool result_file_reserve(ResultFile *file, const char *what, const char *path, const Texts *grants,
                                    Arena *arena, Error *error);
/* Once the app is gone, leaves the descriptor at the start of an empty file that lies where the caller will look.
 * Leaves errno set on failure. */
MUST_CHECK bool result_file_reclaim(ResultFile *file);
/* Returns `is_written`. If that is false, errno says why. */
MUST_CHECK bool result_file_close(ResultFile *file, bool is_written, Error *error);
