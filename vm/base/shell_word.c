#include "base/shell_word.h"

#include <wchar.h>
#include <wctype.h>

typedef enum { PLAIN, SPECIAL, INVISIBLE } CharacterKind;

static CharacterKind classify(const char *text, size_t *length) {
    wchar_t character;
    *length = mbrtowc(&character, text, strnlen(text, MB_CUR_MAX), &(mbstate_t){0});
    if (*length <= MB_CUR_MAX && (iswalnum((wint_t)character) || wcschr(L"/._-+,:@", character))) return PLAIN;
    *length = 1;
    return *text >= ' ' && *text <= '~' ? SPECIAL : INVISIBLE;
}

void shell_word_append(Buffer *buffer, const char *text) {
    size_t length;
    CharacterKind worst = *text ? PLAIN : SPECIAL;
    for (const char *at = text; *at; at += length) {
        CharacterKind kind = classify(at, &length);
        worst = MAX(worst, kind);
    }
    buffer_append_text(buffer, worst == INVISIBLE ? "$'" : worst == SPECIAL ? "'" : "");
    for (const char *at = text; *at; at += length) {
        if (classify(at, &length) == INVISIBLE || (worst == INVISIBLE && (*at == '\'' || *at == '\\'))) {
            buffer_format(buffer, "\\%03o", (unsigned char)*at);
        } else if (*at == '\'') {
            buffer_append_text(buffer, "'\\''");
        } else {
            buffer_append(buffer, at, length);
        }
    }
    if (worst != PLAIN) buffer_append_u8(buffer, '\'');
}

const char *shell_words_quote(const Texts *words, Arena *arena) {
    SCOPED_BUFFER(text);
    VECTOR_FOR_EACH (word, words) {
        if (text.count) buffer_append_u8(&text, ' ');
        shell_word_append(&text, *word);
    }
    return arena_format(arena, "%s", buffer_text(&text));
}
