/* Names of classes and packages on their way from Java into the VM. */
#pragma once

#include "base/texts.h"
#include "runtime/string.h"

#include <string.h>

/* "java.lang.String" becomes "java/lang/String", in `arena`. NULL for a null string. */
static inline char *internal_name_of(Arena *arena, const Object *string) {
    char *name = string_to_utf8(arena, string);
    return name ? text_replace_all(name, '.', '/') : NULL;
}
