/* A run's result as the JSON object of `--report` and `roe batch`. docs/limits.md describes its members. */
#pragma once

#include "base/macros.h"
#include "launcher/run_result.h"

#include <jansson.h>

/* Returns a new object. `message` is what roe says about the run, in any encoding; NULL or empty if nothing. */
json_t *run_report_new(const RunResult *result, const char *message);
/* Returns a new string. If the text is not UTF-8, it keeps its ASCII. */
json_t *run_report_text(const char *message);
/* Writes the object and a newline. Leaves errno set on failure. */
MUST_CHECK bool run_report_write(const json_t *report, int descriptor);
