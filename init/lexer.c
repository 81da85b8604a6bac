#include "init/lexer.h"

#include "base/buffer.h"
#include "base/byte_order_mark.h"

enum { END = -1 };

Lexer lexer_over(Bytes text, const char *file) {
    return (Lexer){reader_over(byte_order_mark_skip_in(text)), file, 1};
}

static int peek(const Lexer *lexer) {
    if (!reader_remaining(&lexer->reader)) return END;
    uint8_t byte = lexer->reader.bytes[lexer->reader.position];
    return byte == '\r' ? '\n' : byte;
}

/* Every kind of line end comes out as one '\n'. */
static int take(Lexer *lexer) {
    int character = peek(lexer);
    if (character == END) return END;
    Reader *reader = &lexer->reader;
    if (reader_u8(reader) == '\r' && reader_remaining(reader) && reader->bytes[reader->position] == '\n')
        reader_u8(reader);
    if (character == '\n') lexer->line++;
    return character;
}

static bool is_blank(int character) {
    return character == ' ' || character == '\t';
}

static void skip_rest_of_line(Lexer *lexer) {
    while (peek(lexer) != END && peek(lexer) != '\n') take(lexer);
}

/* Returns whether it added a character, as opposed to joining two lines. */
static bool read_escape(Lexer *lexer, Buffer *word) {
    int character = take(lexer);
    if (character == '\n' || character == END) {
        while (is_blank(peek(lexer))) take(lexer);
        return false;
    }
    buffer_append_u8(word, character == 'n'   ? '\n'
                           : character == 'r' ? '\r'
                           : character == 't' ? '\t'
                                              : (uint8_t)character);
    return true;
}

static bool read_word(Lexer *lexer, Arena *arena, Texts *words, Error *error) {
    SCOPED_BUFFER(word);
    bool is_word = false, is_quoted = false;
    while (peek(lexer) != END && (is_quoted || (peek(lexer) != '\n' && !is_blank(peek(lexer))))) {
        int character = take(lexer);
        if (character == '\\' && !is_quoted) {
            is_word |= read_escape(lexer, &word);
            continue;
        }
        is_word = true;
        if (character == '"') {
            is_quoted = !is_quoted;
        } else {
            buffer_append_u8(&word, (uint8_t)character);
        }
    }
    if (is_quoted) return error_set(error, "a quotation is never closed");
    if (strlen(buffer_text(&word)) != word.count)
        return error_set(error, "there is a NUL byte: save the file as UTF-8");
    if (is_word) VECTOR_PUSH_IN(arena, words, arena_copy_text(arena, buffer_text(&word), word.count));
    return true;
}

Lexed lexer_next(Lexer *lexer, Arena *arena, Statement *statement, Error *error) {
    *statement = (Statement){.file = lexer->file};
    for (;;) {
        int character = peek(lexer);
        if (character == END || (character == '\n' && statement->words.count)) {
            return statement->words.count ? LEXED_STATEMENT : LEXED_END;
        }
        if (character == '#') {
            skip_rest_of_line(lexer);
        } else if (character == '\n' || is_blank(character)) {
            take(lexer);
        } else {
            if (!statement->words.count) statement->line = lexer->line;
            if (read_word(lexer, arena, &statement->words, error)) continue;
            reader_seek(&lexer->reader, lexer->reader.size); /* what follows would only be more of the same */
            return LEXED_MISTAKE;
        }
    }
}
