#include "libcore/class_place.h"

#include "base/file.h"
#include "dex/descriptor.h"

static const JarEntry *find_entry(const ClassPlace *place, const char *name, Arena *arena) {
    bool has_versions = place->is_multi_release && place->jar.manifest.is_multi_release;
    for (int release = JAR_NEWEST_RELEASE; has_versions && release >= JAR_OLDEST_RELEASE; release--) {
        const JarEntry *entry = jar_find(&place->jar, arena_format(arena, JAR_VERSIONS_FOLDER "%d/%s", release, name));
        if (entry) return entry;
    }
    return jar_find(&place->jar, name);
}

bool class_place_read(ClassPlace *place, const char *descriptor, Buffer *class_file) {
    SCOPED_ARENA(arena);
    Error ignored;
    if (!place->is_looked_at) {
        place->is_looked_at = true;
        place->is_jar = file_map(place->path, &place->mapping, &ignored) && jar_has_end_record(place->mapping) &&
                        jar_open(place->mapping, &place->jar, &ignored);
    }
    const char *name = arena_format(&arena, "%s.class", descriptor_to_internal_name(&arena, descriptor));
    if (!place->is_jar) return file_read(arena_format(&arena, "%s/%s", place->path, name), class_file, &ignored);
    const JarEntry *entry = find_entry(place, name, &arena);
    return entry && jar_read(&place->jar, entry, class_file, &ignored);
}

void class_place_close(ClassPlace *place) {
    jar_close(&place->jar);
    file_unmap(&place->mapping);
}
