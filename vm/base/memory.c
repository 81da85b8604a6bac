#include "base/memory.h"

#include "base/error.h"

#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/mman.h>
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

/* malloc_trim leaves the top of a thread's heap alone. So all that is free is taken, emptied and freed again, in blocks
 * just too small for malloc to map them apart. */
void memory_release_unused(void) {
    enum { BLOCK_BYTES = 124 * KIB };
    void **taken = NULL;
    for (size_t count = mallinfo2().fordblks / BLOCK_BYTES + 1; count; count--) {
        void **block = malloc(BLOCK_BYTES);
        if (!block) break;
        uintptr_t start = align_up((uintptr_t)(block + 1), PAGE_BYTES);
        madvise((void *)start, align_down((uintptr_t)block + BLOCK_BYTES, PAGE_BYTES) - start, MADV_DONTNEED);
        *block = taken;
        taken = block;
    }
    for (void **next; taken; taken = next) {
        next = *taken;
        free((void *)taken);
    }
    malloc_trim(0);
}
