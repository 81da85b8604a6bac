/* Splits text into command-line words, by the rules of java's @argfiles and of its option variables. */
#pragma once

#include "base/error.h"
#include "base/texts.h"

/* For one file of arguments or names, and for the words of all of a command line's. */
#define ARGUMENT_FILE_LIMIT_BYTES (16 * MIB)

/* Appends the words of a file: quotes group, and inside them a backslash escapes or joins lines; # starts a comment. */
MUST_CHECK bool argument_file_read(const char *path, Arena *arena, Texts *words, Error *error);
/* Appends the words of a variable such as JAVA_TOOL_OPTIONS: quotes group, and nothing else is special. */
MUST_CHECK bool argument_variable_split(const char *name, const char *value, Arena *arena, Texts *words, Error *error);
