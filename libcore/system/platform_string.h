/* Strings from the bytes that the operating system supplies: arguments, paths and property values. */
#pragma once

#include "runtime/thread.h"

/* Decodes in sun.jnu.encoding or, before that is set, in the charset of the C locale that it will name. They return
 * NULL with an exception pending. May collect. */
MUST_CHECK Object *platform_string_new(Thread *self, const char *text);
MUST_CHECK Object *platform_string_array_new(Thread *self, const char *const *texts, size_t count);
/* Such a text is the same in every charset that a locale can have, and in modified UTF-8. */
bool platform_text_is_ascii(const char *text);
