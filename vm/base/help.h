/* The pages of help, which the build makes from help/ and puts in the private folder. A page is named by its path
 * there, with no ending: roe-run, or programs/roevm. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

#include <stdio.h>

/* Whether the words ask for the page. Only the first counts if the page's usage gives later ones to an app. */
bool help_is_wanted(const char *page, Texts words);
/* Returns an exit status, having reported any failure. */
int help_print(const char *page, FILE *stream);
/* Sets the error to the first usage line of `roe COMMAND`, and returns false. */
bool help_refuse_usage(const char *command, Error *error);
