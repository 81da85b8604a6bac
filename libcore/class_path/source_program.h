/* `roe run Main.java`: a cache job compiles the file, and each launch runs the class files that it made. Whatever goes
 * wrong here, the JDK's launcher can still compile in the app, so neither function leaves an exception. May collect. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"
#include "runtime/types.h"

/* Appends the class files and javac's messages, or nothing. */
void source_program_compile(Thread *self, const char *path, Buffer *compiled);
/* Fails with javac's messages if that found the source wrong. */
MUST_CHECK bool source_program_check(Bytes compiled, Error *error);
/* A main method that takes the file and then the app's arguments; or NULL if the app must compile for itself. */
Method *source_program_load(Thread *self, const char *path, Bytes compiled);
