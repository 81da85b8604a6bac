#include "base/error.h"

#include "base/texts.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define FORMAT_INTO(text, format)                         \
    do {                                                  \
        va_list arguments;                                \
        va_start(arguments, format);                      \
        vsnprintf(text, sizeof(text), format, arguments); \
        va_end(arguments);                                \
    } while (0)

static void append_cause(Error *error, const char *cause) {
    size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length, ": %.*s", (int)(sizeof error->message - 3),
             cause);
}

bool error_set(Error *error, const char *format, ...) {
    error->kind = ERROR_GENERAL;
    FORMAT_INTO(error->message, format);
    return false;
}

bool error_set_kind(Error *error, ErrorKind kind, const char *format, ...) {
    error->kind = kind;
    FORMAT_INTO(error->message, format);
    return false;
}

bool error_set_errno(Error *error, const char *format, ...) {
    const char *cause = strerror(errno);
    error->kind = ERROR_GENERAL;
    FORMAT_INTO(error->message, format);
    append_cause(error, cause);
    return false;
}

bool error_prefix(Error *error, const char *format, ...) {
    Error cause = *error;
    FORMAT_INTO(error->message, format);
    append_cause(error, cause.message);
    return false;
}

void report(const char *format, ...) {
    char line[4096], shown[sizeof line] = "";
    FORMAT_INTO(line, format);
    size_t length = 0;
    for (const char *at = line; *at && length < sizeof shown; at++) {
        bool is_spelled = text_byte_is_control((uint8_t)*at) && *at != '\n';
        length += (size_t)snprintf(shown + length, sizeof shown - length, is_spelled ? "\\x%02x" : "%c", (uint8_t)*at);
    }
    dprintf(STDERR_FILENO, "roe: %s\n", shown);
}

const char *report_text(const char *line) {
    return strncmp(line, "roe: ", strlen("roe: ")) == 0 ? line + strlen("roe: ") : line;
}

void fatal(const char *format, ...) {
    char line[4096];
    FORMAT_INTO(line, format);
    report("internal error: %s", line);
    abort();
}
