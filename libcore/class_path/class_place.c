#include "libcore/class_path/class_place.h"

#include "base/file.h"
#include "dex/descriptor.h"

bool class_place_read(ClassPlace *place, const char *descriptor, Buffer *class_file) {
    SCOPED_ARENA(arena);
    Error ignored;
    if (!place->is_looked_at) {
        place->is_looked_at = true;
        place->is_jar =
            file_map(place->path, &place->mapping, &ignored) && jar_open(place->mapping, &place->jar, &ignored);
    }
    const char *name = arena_format(&arena, "%s.class", descriptor_to_internal_name(&arena, descriptor));
    if (!place->is_jar) return file_read(arena_format(&arena, "%s/%s", place->path, name), class_file, &ignored);
    const JarEntry *entry = (place->is_multi_release ? jar_find_newest : jar_find)(&place->jar, name);
    return entry && jar_read(&place->jar, entry, class_file, &ignored);
}

void class_place_close(ClassPlace *place) {
    jar_close(&place->jar);
    file_unmap(&place->mapping);
}
