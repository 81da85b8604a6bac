#include "base/texts.h"

void texts_split(Texts *texts, Arena *arena, const char *text, char separator) {
    for (;;) {
        const char *end = strchrnul(text, separator);
        VECTOR_PUSH_IN(arena, texts, arena_copy_text(arena, text, (size_t)(end - text)));
        if (!*end) return;
        text = end + 1;
    }
}

char *texts_join(const Texts *texts, Arena *arena, char separator) {
    size_t size_bytes = 1;
    VECTOR_FOR_EACH (text, texts) size_bytes += strlen(*text) + 1;
    char *joined = arena_allocate(arena, size_bytes, 1), *end = joined;
    VECTOR_FOR_EACH (text, texts) {
        if (text != texts->items) *end++ = separator;
        end = stpcpy(end, *text);
    }
    return joined;
}

Texts texts_copy(const Texts *texts, Arena *arena) {
    Texts copy = {0};
    VECTOR_FOR_EACH (text, texts) VECTOR_PUSH_IN(arena, &copy, arena_copy_text(arena, *text, strlen(*text)));
    return copy;
}
