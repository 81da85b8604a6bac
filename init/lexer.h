/* Splits an rc file into statements: words on a line, with double quotes, backslash escapes, joined lines and comments.
 */
#pragma once

#include "base/reader.h"
#include "init/init.h"

typedef struct {
    Reader reader;
    const char *file;
    uint32_t line;
} Lexer;

Lexer lexer_over(Bytes text, const char *file);

typedef enum { LEXED_STATEMENT, LEXED_MISTAKE, LEXED_END } Lexed;

/* After a mistake, `statement` has its place, and the rest of the file is passed over. */
Lexed lexer_next(Lexer *lexer, Arena *arena, Statement *statement, Error *error);
