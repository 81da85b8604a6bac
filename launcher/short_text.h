/* A path or a line built in place, for code that runs without libc. */
#pragma once

#include "base/macros.h"

#include <linux/limits.h>

/* Start one with short_text_set. What does not fit is dropped, and is_cut says so. */
typedef struct {
    size_t length;
    bool is_cut;
    char text[PATH_MAX];
} ShortText;

static inline void short_text_add(ShortText *text, const char *more) {
    while (*more && text->length < sizeof text->text - 1) text->text[text->length++] = *more++;
    text->is_cut |= *more != 0;
    text->text[text->length] = 0;
}

static inline void short_text_set(ShortText *text, const char *start) {
    text->length = 0;
    text->is_cut = false;
    short_text_add(text, start);
}

static inline void short_text_add_number(ShortText *text, uint64_t number, unsigned base) {
    char digits[sizeof "18446744073709551615"], *first = digits + sizeof digits - 1;
    *first = 0;
    do *--first = "0123456789abcdef"[number % base];
    while (number /= base);
    short_text_add(text, first);
}

/* Removes a path's last slash and what follows it. */
static inline void short_text_drop_name(ShortText *path) {
    while (path->length && path->text[--path->length] != '/') continue;
    path->text[path->length] = 0;
}
