/* The system zygote's log, which is its standard error: init's, or the journal. */
#pragma once

#include "base/reader.h"

/* Writes "SOURCE: TEXT" as one line, in one write. Neither is trusted, so control characters are spelled out. */
void log_line(const char *source, Bytes text);
/* roe's own line about an app or a request. */
PRINTF_LIKE(1) void log_report(const char *format, ...);
