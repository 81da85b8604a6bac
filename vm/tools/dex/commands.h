/* `roe dex` and `roe dump`. Each takes its own name and its arguments, and returns the exit status: 1 for a fault in a
 * file, and EXIT_ROE_FAILED for a wrong command line. The caller reports `error`, if it was set. */
#pragma once

#include "base/error.h"

#include <getopt.h>

int dex_command(int count, char **arguments, Error *error);
int dump_command(int count, char **arguments, Error *error);

/* For when getopt_long, given short options that start with a colon, has returned `code` for no option. */
static inline bool command_refuse_option(int code, char **arguments, Error *error) {
    const char *word = arguments[optind - 1];
    if (code == ':') return error_set(error, "%s needs a value", word);
    char letter[] = {'-', (char)optopt, 0};
    return error_set(error, "unknown option %s (`roe %s --help` lists them)",
                     optopt > 0 && optopt < 'z' && word[1] != '-' ? letter : word, arguments[0]);
}
