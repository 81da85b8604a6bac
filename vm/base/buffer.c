#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    va_start(arguments, format);
    vsnprintf((char *)buffer_extend(buffer, length), length + 1, format, arguments);
    va_end(arguments);
}

void buffer_align(Buffer *buffer, size_t alignment) {
    size_t padding_bytes = align_up(buffer->count, alignment) - buffer->count;
    memset(buffer_extend(buffer, padding_bytes), 0, padding_bytes);
}
