#include "base/heap_dump_place.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

HeapDumpPlace heap_dump_place_of(const char *option, Arena *arena) {
    if (!option || !*option) return (HeapDumpPlace){.folder = ""};
    struct stat status;
    const char *slash = strrchr(option, '/'), *name = slash ? slash + 1 : option;
    if (!*name) return (HeapDumpPlace){.folder = option};
    if (stat(option, &status) == 0 && S_ISDIR(status.st_mode)) {
        return (HeapDumpPlace){.folder = arena_format(arena, "%s/", option)};
    }
    return (HeapDumpPlace){arena_copy_text(arena, option, (size_t)(name - option)), name};
}

const char *heap_dump_place_name(const HeapDumpPlace *place, pid_t pid, Arena *arena) {
    return place->name ? place->name : arena_format(arena, "java_pid%d.hprof", pid);
}

int heap_dump_file_create(int folder, const char *name) {
    return openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}
