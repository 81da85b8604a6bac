/* The members of a report that come from a RunResult, as JSON. Runs without libc. */
#pragma once

#include "launcher/run_result.h"
#include "launcher/short_text.h"

/* Leaves the object open, for a message. */
void report_line_begin(ShortText *line, const RunResult *result);
