#include "libcore/system/platform_string.h"

#include "runtime/exception.h"
#include "runtime/invoke.h"
#include "runtime/object.h"
#include "runtime/string.h"

#include <langinfo.h>

bool platform_text_is_ascii(const char *text) {
    while ((signed char)*text > 0) text++;
    return !*text;
}

/* May collect. */
static Object *platform_charset_name(Thread *self) {
    Object *key = string_from_utf8(self, "sun.jnu.encoding");
    if (!key) return NULL;
    Object *properties = object_get_object(class_mirror(known_class(CLASS_SYSTEM)), FIELD_SYSTEM_PROPERTIES);
    Object *name = properties ? value_as_object(invoke_virtual(self, METHOD_PROPERTIES_GET, properties, key)) : NULL;
    return name || exception_is_pending(self) ? name : string_from_utf8(self, nl_langinfo(CODESET));
}

Object *platform_string_new(Thread *self, const char *text) {
    if (platform_text_is_ascii(text)) return string_from_utf8(self, text);
    HANDLE_SCOPE(self);
    Handle charset = handle_new(self, platform_charset_name(self));
    Object *bytes = handle_get(charset) ? array_from_bytes(self, (Bytes){(const uint8_t *)text, strlen(text)}) : NULL;
    return bytes ? invoke_constructor(self, known_method(METHOD_STRING_DECODE), bytes, handle_get(charset)) : NULL;
}

Object *platform_string_array_new(Thread *self, const char *const *texts, size_t count) {
    return string_array_new(self, texts, count, platform_string_new);
}
