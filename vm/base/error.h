/* The description of bad input or a failed system call. Whoever handles an error reports it, once. */
#pragma once

#include "base/macros.h"

/* Says which Java error stands for the fault when it reaches a running program. */
typedef enum {
    ERROR_GENERAL,
    ERROR_FORMAT,   /* ClassFormatError */
    ERROR_VERSION,  /* UnsupportedClassVersionError */
    ERROR_VERIFY,   /* VerifyError */
    ERROR_NO_CLASS, /* NoClassDefFoundError */
} ErrorKind;

typedef struct {
    ErrorKind kind;
    char message[1020];
} Error;

/* These fill `error` and return false, so that a caller can return their result. */
COLD PRINTF_LIKE(2) bool error_set(Error *error, const char *format, ...);
COLD PRINTF_LIKE(3) bool error_set_kind(Error *error, ErrorKind kind, const char *format, ...);
/* Appends ": " and the text of errno. */
COLD PRINTF_LIKE(2) bool error_set_errno(Error *error, const char *format, ...);
/* Puts the place and ": " in front of the message that is already there. */
COLD PRINTF_LIKE(2) bool error_prefix(Error *error, const char *format, ...);

/* Prints a message to standard error, starting with "roe: ". It may quote a stranger's names, so its control characters
 * are spelled out, but for line ends. */
COLD PRINTF_LIKE(1) void report(const char *format, ...);
/* A line that another of roe's programs printed, without that start. */
const char *report_text(const char *line);
