/* Lists of classes to preload: the built-in `preloaded-classes`, and users'. docs/preloaded-classes.md has the form. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "base/texts.h"

/* Descriptors, in the file's order. One without its semicolon stands for every class whose descriptor starts so. */
typedef struct {
    Texts initialized, loaded, reset;
    bool replaces_built_in;
} PreloadList;

MUST_CHECK bool preload_list_read(const char *path, Arena *arena, PreloadList *list, Error *error);
/* `name` is for messages. */
MUST_CHECK bool preload_list_parse(Buffer *text, const char *name, Arena *arena, PreloadList *list, Error *error);
/* Lists that mean the same give the same text. */
void preload_list_format(const PreloadList *list, Buffer *text);
/* As a list has it. */
const char *preload_list_name(Arena *arena, const char *pattern);

bool preload_list_has(const Texts *patterns, const char *descriptor);
