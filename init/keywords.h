/* What the tables of commands and of service options have in common. */
#pragma once

#include "init/init.h"

enum { ANY_NUMBER = UINT8_MAX };

typedef struct {
    const char *name;
    uint8_t fewest, most; /* arguments */
    const char *usage;
} Keyword;

static inline bool keyword_check_count(const Keyword *keyword, const Statement *statement, Error *error) {
    size_t count = statement->words.count - 1;
    return (count >= keyword->fewest && (count <= keyword->most || keyword->most == ANY_NUMBER)) ||
           error_set(error, "expected: %s%s%s", keyword->name, *keyword->usage ? " " : "", keyword->usage);
}

/* If the statement is one of a list of words that mean something only on a device, warns that it is skipped. */
static inline bool keyword_skip_device_only(const char *const *words, const Statement *statement) {
    const char *word = statement->words.items[0];
    for (; *words; words++) {
        size_t length = strcspn(*words, "*");
        if (strncmp(word, *words, length) != 0 || (!(*words)[length] && word[length])) continue;
        statement_report(statement, "warning: %s is for Android devices, and is skipped", word);
        return true;
    }
    return false;
}
