/* The endings by which a word names an app's file. It needs no libc, so that the program `roe` can ask too. */
#pragma once

#include "base/java_options.h"

/* JAVA_APP_MAIN_CLASS if the word has no such ending. */
static inline JavaAppKind app_file_kind(const char *word) {
    static const struct {
        const char *suffix;
        JavaAppKind kind;
    } kinds[] = {
        {".jar", JAVA_APP_JAR},          {".dex", JAVA_APP_DEX},     {".apk", JAVA_APP_DEX},
        {".class", JAVA_APP_CLASS_FILE}, {".java", JAVA_APP_SOURCE},
    };
    for (; *word; word++) {
        for (size_t i = 0; *word == '.' && i < COUNT_OF(kinds); i++) {
            const char *rest = text_after(word, kinds[i].suffix);
            if (rest && !*rest) return kinds[i].kind;
        }
    }
    return JAVA_APP_MAIN_CLASS;
}

/* The FILE of an option that empties it. Whoever leaves that out must not lose the app that comes next. */
static inline const char *argument_cursor_result_path(ArgumentCursor *cursor, const char *option, Error *error) {
    const char *path = argument_cursor_value(cursor, option, error);
    if (!path || app_file_kind(path) == JAVA_APP_MAIN_CLASS) return path;
    error_set(error, "%.*s needs a file to write, and %s is the name of an app", (int)strcspn(option, "="), option,
              path);
    return NULL;
}
