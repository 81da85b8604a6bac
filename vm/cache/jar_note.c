#include "cache/jar_note.h"

#include "dex/dex_file.h"

bool jar_note_is_bare_dex(const char *path, Bytes contents) {
    return dex_file_has_magic(contents) || text_ends_with(path, ".dex");
}

bool jar_note_is_archive_of_dex(const char *path, const Jar *jar) {
    if (!jar_find(jar, "classes.dex")) return false;
    if (text_ends_with(path, ".apk")) return true;
    VECTOR_FOR_EACH (entry, &jar->entries) {
        if (text_ends_with((*entry)->name, ".class")) return false;
    }
    return true;
}

void jar_note_write(const char *path, Bytes contents, Buffer *note) {
    SCOPED_JAR(jar);
    Error error;
    bool is_jar = jar_open(contents, &jar, &error);
    if (jar_note_is_bare_dex(path, contents) || (is_jar && jar_note_is_archive_of_dex(path, &jar)))
        buffer_append_u8(note, 0);
    if (!is_jar) return;
    VECTOR_FOR_EACH (reference, &jar.manifest.class_path) buffer_append(note, *reference, strlen(*reference) + 1);
}
