/* A text as one word for a person to paste into a shell. */
#pragma once

#include "base/buffer.h"
#include "base/texts.h"

/* Appends it bare if that is safe, in single quotes if it has only visible characters, and otherwise as $'...'. Beyond
 * ASCII, only the letters and digits of the process's locale count as visible, so nothing that is appended can steer a
 * terminal or reorder a line. */
void shell_word_append(Buffer *buffer, const char *text);
/* The words so, with a space between them. */
const char *shell_words_quote(const Texts *words, Arena *arena);
