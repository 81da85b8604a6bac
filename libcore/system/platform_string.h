/* Strings from the bytes that the operating system supplies: arguments, paths and property values. */
#pragma once

#include "runtime/thread.h"

/* Decodes in the charset of this process's C locale, which libjava sets and reports as sun.jnu.encoding. They return
 * NULL with an exception pending. May collect. */
MUST_CHECK Object *platform_string_new(Thread *self, const char *text);
MUST_CHECK Object *platform_string_array_new(Thread *self, const char *const *texts, size_t count);
