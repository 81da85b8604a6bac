/* The system zygote's log, which is its standard error: init's, or the journal. */
#pragma once

#include "base/reader.h"

/* Moves the log away from standard error, which a program that this one starts may inherit. Such a program's user could
 * take the descriptor from it, and it may be root's terminal. */
void log_make_private(void);
/* Writes "SOURCE: TEXT" as one line, in one write. Neither is trusted, so control characters are spelled out. */
void log_line(const char *source, Bytes text);
/* roe's own line about an app or a request. */
PRINTF_LIKE(1) void log_report(const char *format, ...);
