/* Lists of C strings, and small questions about one string. */
#pragma once

#include "base/vector.h"

#include <string.h>

typedef VECTOR(const char *) Texts;

/* A view of a list that ends with NULL, such as argv or environ. It must not be grown. */
static inline Texts texts_over(char *const *list) {
    Texts texts = {.items = (const char **)list};
    while (list[texts.count]) texts.count++;
    return texts;
}

static inline bool text_equals(const char *text, const char *other) {
    return strcmp(text, other) == 0;
}

/* What follows `prefix`, or NULL if the text does not start with it. */
static inline const char *text_after(const char *text, const char *prefix) {
    for (; *prefix; text++, prefix++) {
        if (*text != *prefix) return NULL;
    }
    return text;
}

/* Changes the text itself, and returns it. */
static inline char *text_replace_all(char *text, char from, char to) {
    for (char *at = strchr(text, from); at; at = strchr(at + 1, from)) *at = to;
    return text;
}

static inline bool text_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && text_equals(text + length - suffix_length, suffix);
}

/* The value of `name` in a list of NAME=VALUE, or NULL. */
static inline const char *texts_find_variable(const Texts *environment, const char *name) {
    VECTOR_FOR_EACH (variable, environment) {
        const char *rest = text_after(*variable, name);
        if (rest && *rest == '=') return rest + 1;
    }
    return NULL;
}

/* Whether a terminal would obey the byte rather than show it. A tab is harmless. */
static inline bool text_byte_is_control(uint8_t byte) {
    return (byte < ' ' && byte != '\t') || byte == '\177';
}

/* Appends each piece between separators, the empty ones too. */
void texts_split(Texts *texts, Arena *arena, const char *text, char separator);
MUST_CHECK char *texts_join(const Texts *texts, Arena *arena, char separator);
/* The list and each of its texts. */
Texts texts_copy(const Texts *texts, Arena *arena);
