/* The file `preloaded-classes`, whose opening comment gives its form. */
#pragma once

#include "base/error.h"
#include "base/texts.h"
#include "runtime/types.h"

/* Descriptors. One without its semicolon stands for every class whose descriptor starts so. */
typedef struct {
    Texts initialized, loaded, reset;
} PreloadList;

MUST_CHECK bool preload_list_read(const char *path, Arena *arena, PreloadList *list, Error *error);
/* Loads the classes, and initialises them if asked. A name that this JDK lacks is passed over. May collect. */
MUST_CHECK bool preload_list_load(Thread *self, const Texts *patterns, bool initializes);
bool preload_list_has(const Texts *patterns, const char *descriptor);
