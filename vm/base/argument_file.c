#include "base/argument_file.h"

#include "base/byte_order_mark.h"
#include "base/file.h"

static bool is_space(char c) {
    return c && strchr(" \t\f\r\n", c);
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r' || !c;
}

static bool is_quote(char c) {
    return c == '"' || c == '\'';
}

static char unescape(char c) {
    switch (c) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'f': return '\f';
    default: return c;
    }
}

/* `at` is on the opening quote. The end of a line closes a quote too. */
static const char *read_quoted(const char *at, Buffer *word) {
    char quote = *at++;
    while (*at != quote && !is_line_end(*at)) {
        if (*at != '\\') {
            buffer_append_u8(word, (uint8_t)*at++);
        } else if (is_line_end(*++at)) {
            while (is_space(*at)) at++;
        } else {
            buffer_append_u8(word, (uint8_t)unescape(*at++));
        }
    }
    return *at == quote ? at + 1 : at;
}

static void finish_word(Buffer *word, Arena *arena, Texts *words) {
    VECTOR_PUSH_IN(arena, words, arena_copy_text(arena, buffer_text(word), word->count));
    word->count = 0;
}

bool argument_file_read(const char *path, Arena *arena, Texts *words, Error *error) {
    SCOPED_BUFFER(contents);
    SCOPED_BUFFER(word);
    if (!file_read_at_most(path, ARGUMENT_FILE_LIMIT_BYTES, &contents, error)) return false;
    const char *at = buffer_text(&contents);
    if (strlen(at) != contents.count) return error_set(error, "%s: an argument file must be text", path);
    at = byte_order_mark_skip(at);
    while (*at) {
        if (is_space(*at)) {
            at++;
        } else if (*at == '#') {
            while (!is_line_end(*at)) at++;
        } else {
            while (*at && !is_space(*at) && *at != '#') {
                if (is_quote(*at)) {
                    at = read_quoted(at, &word);
                } else {
                    buffer_append_u8(&word, (uint8_t)*at++);
                }
            }
            if (*at == '#') word.count = 0; /* java drops a word that runs into a comment */
            if (*at != '#') finish_word(&word, arena, words);
        }
    }
    return true;
}

bool argument_variable_split(const char *name, const char *value, Arena *arena, Texts *words, Error *error) {
    SCOPED_BUFFER(word);
    for (const char *at = value; *at;) {
        if (is_space(*at)) {
            at++;
            continue;
        }
        for (; *at && !is_space(*at); at++) {
            if (!is_quote(*at)) {
                buffer_append_u8(&word, (uint8_t)*at);
                continue;
            }
            const char *end = strchr(at + 1, *at);
            if (!end) return error_set(error, "%s has an unmatched quote", name);
            buffer_append(&word, at + 1, (size_t)(end - at - 1));
            at = end;
        }
        finish_word(&word, arena, words);
    }
    return true;
}
