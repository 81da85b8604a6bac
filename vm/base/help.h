/* The pages of help, which the build makes from help/ and puts in the private folder. A page is named by its path
 * there, with no ending: roe-run, or programs/roevm. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

#include <stdio.h>

/* It calls nothing, so `roe` can use it. */
static inline bool help_is_option(const char *word) {
    const char *rest = text_after(word, "--help") ?: text_after(word, "-help") ?: text_after(word, "-h");
    return rest && !*rest;
}

/* Whether the words ask for the page. If its usage gives later words to an app, only the first counts here: only the
 * command's parser can tell where the app's words start, so it looks for the others. */
bool help_is_wanted(const char *page, Texts words);
/* Returns an exit status, having reported any failure. */
int help_print(const char *page, FILE *stream);
/* Sets the error to the first usage line of `roe COMMAND`, and returns false. */
bool help_refuse_usage(const char *command, Error *error);
