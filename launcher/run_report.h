/* A run's result as the JSON object of `--report` and `roe batch`. docs/limits.md describes its members. */
#pragma once

#include "base/macros.h"
#include "launcher/run_result.h"

#include <jansson.h>

/* Which job of a batch a report is for. */
typedef struct {
    json_t *id; /* or NULL */
    unsigned long line_number;
} BatchPlace;

/* Returns a new string. If the text is not UTF-8, it keeps its ASCII. */
json_t *run_report_text(const char *message);
/* Writes one line. `place` may be NULL. `message` is what roe says about the run, in any encoding; NULL or empty if
 * nothing. Leaves errno set on failure. */
MUST_CHECK bool run_report_write(const BatchPlace *place, const RunResult *result, const char *message, int descriptor);
