#include "base/memory.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void memory_exhausted(const char *what) {
    report("out of %s", what);
    _exit(EXIT_ROE_FAILED);
}

static void *or_exhausted(void *memory) {
    if (!memory) memory_exhausted("native memory");
    return memory;
}

void *memory_allocate(size_t count, size_t size_bytes) {
    return or_exhausted(calloc(MAX(count, 1), MAX(size_bytes, 1)));
}

void *memory_resize(void *memory, size_t count, size_t size_bytes) {
    return or_exhausted(reallocarray(memory, MAX(count, 1), MAX(size_bytes, 1)));
}

char *memory_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return or_exhausted(length < 0 ? NULL : text);
}
