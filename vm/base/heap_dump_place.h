/* Where -XX:+HeapDumpOnOutOfMemoryError writes. The folder is opened apart from the file, so that a supervisor can
 * settle it before the app has had a chance to put a link in its way. */
#pragma once

#include "base/arena.h"

#include <sys/types.h>

typedef struct {
    const char *folder; /* empty, or ending in a slash */
    const char *name;   /* NULL for the default */
} HeapDumpPlace;

/* `option` is -XX:HeapDumpPath, a file or a folder, or NULL. */
HeapDumpPlace heap_dump_place_of(const char *option, Arena *arena);
const char *heap_dump_place_name(const HeapDumpPlace *place, pid_t pid, Arena *arena);
/* Makes a file that only its owner can read. It never replaces one, nor follows a link. -1 leaves errno set. */
int heap_dump_file_create(int folder, const char *name);
