/* Finds and loads the JDK's classes that the patterns of a PreloadList stand for. The VM has booted. */
#pragma once

#include "base/texts.h"
#include "runtime/types.h"

/* Whether one of the modules that every app has holds this class. */
bool preload_is_of_jdk(const char *descriptor);
/* Appends those of them that a pattern stands for. */
void preload_list_expand(const char *pattern, Texts *descriptors, Arena *arena);
/* Loads and links a class, and initialises it if asked. One that this JDK lacks is passed over. May collect. */
MUST_CHECK bool preload_class(Thread *self, const char *descriptor, bool initializes);
/* The same for all that the patterns stand for, in the JDK's order. */
MUST_CHECK bool preload_list_load(Thread *self, const Texts *patterns, bool initializes);
