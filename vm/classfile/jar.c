#include "classfile/jar.h"

#include <minizip/unzip.h>
#include <strings.h>

#define END_SIGNATURE "PK\5\6"

enum { END_RECORD_BYTES = 22 };

static voidpf source_open(voidpf source, const void *name, int mode) {
    (void)name, (void)mode;
    return source;
}

static uLong source_read(voidpf source, voidpf stream, void *destination, uLong size_bytes) {
    (void)stream;
    size_bytes = MIN(size_bytes, reader_remaining(source));
    if (size_bytes) memcpy(destination, reader_take(source, size_bytes), size_bytes);
    return size_bytes;
}

static ZPOS64_T source_tell(voidpf source, voidpf stream) {
    (void)stream;
    return ((const Reader *)source)->position;
}

static long source_seek(voidpf source, voidpf stream, ZPOS64_T offset, int origin) {
    (void)stream;
    Reader *reader = source;
    if (origin != ZLIB_FILEFUNC_SEEK_SET) offset += origin == ZLIB_FILEFUNC_SEEK_END ? reader->size : reader->position;
    if (offset > reader->size) return -1;
    reader->position = offset;
    return 0;
}

static int source_is_fine(voidpf source, voidpf stream) {
    (void)source, (void)stream;
    return 0;
}

static bool has_name(const void *entry, const void *name) {
    return text_equals(((const JarEntry *)entry)->name, name);
}

const JarEntry *jar_find(const Jar *jar, const char *name) {
    return hash_table_find(&jar->by_name, hash_text(name), has_name, name);
}

const char *jar_lookup_name(const Jar *jar, const JarEntry *entry, Arena *arena) {
    const char *name = entry->name;
    if (!jar->manifest.is_multi_release) return name;
    long release = JAR_OLDEST_RELEASE - 1;
    const char *versioned = text_after(name, JAR_VERSIONS_FOLDER);
    if (versioned) {
        char *end = NULL;
        release = *versioned > '0' && *versioned <= '9' ? strtol(versioned, &end, 10) : 0;
        if (release < JAR_OLDEST_RELEASE || release > JAR_NEWEST_RELEASE || *end != '/') return NULL;
        name = end + 1;
    }
    if (text_after(name, "META-INF/")) return versioned ? NULL : name;
    while (++release <= JAR_NEWEST_RELEASE) {
        if (jar_find(jar, arena_format(arena, JAR_VERSIONS_FOLDER "%ld/%s", release, name))) return NULL;
    }
    return name;
}

static bool add_current_entry(Jar *jar, char name[UINT16_MAX + 1]) {
    unz_file_info64 information;
    unz64_file_pos position;
    if (unzGetCurrentFileInfo64(jar->archive, &information, name, UINT16_MAX + 1, NULL, 0, NULL, 0) != UNZ_OK ||
        unzGetFilePos64(jar->archive, &position) != UNZ_OK || strlen(name) != information.size_filename) {
        return false;
    }
    JarEntry *entry = (JarEntry *)jar_find(jar, name);
    if (!entry) {
        entry = ARENA_NEW(&jar->arena, JarEntry);
        entry->name = arena_copy_text(&jar->arena, name, information.size_filename);
        hash_table_add(&jar->by_name, &jar->arena, hash_text(name), entry);
        VECTOR_PUSH_IN(&jar->arena, &jar->entries, entry);
    }
    uint64_t cost_bytes = MAX(information.uncompressed_size, MIN(information.compressed_size, jar->source.size));
    *entry = (JarEntry){entry->name, information.uncompressed_size, cost_bytes, position.pos_in_zip_directory,
                        position.num_of_file};
    return true;
}

static bool read_manifest(Jar *jar, Error *error) {
    const JarEntry *found = NULL;
    VECTOR_FOR_EACH (entry, &jar->entries) {
        if (strcasecmp((*entry)->name, "META-INF/MANIFEST.MF") == 0) found = *entry;
    }
    if (!found) return true;
    if (found->size_bytes > JAR_MANIFEST_LIMIT_BYTES) return error_set(error, "%s is too large", found->name);
    SCOPED_BUFFER(text);
    if (!jar_read(jar, found, &text, error)) return false;
    jar->manifest_text = (Bytes){arena_copy(&jar->arena, text.items, text.count), text.count};
    jar->manifest = manifest_parse(jar->manifest_text, &jar->arena);
    return true;
}

/* An index takes the place of Class-Path. Most name only their own jar, and so lead nowhere. */
static void read_index(Jar *jar) {
    const JarEntry *index = jar_find(jar, "META-INF/INDEX.LIST");
    if (!index) return;
    SCOPED_BUFFER(text);
    Error error;
    bool is_read = index->size_bytes <= JAR_MANIFEST_LIMIT_BYTES && jar_read(jar, index, &text, &error);
    const char *first = is_read ? strstr(buffer_text(&text), ".jar") : NULL;
    if (!first || strstr(first + 1, ".jar")) {
        jar->manifest.is_irregular = true;
    } else {
        jar->manifest.class_path.count = 0;
    }
}

bool jar_has_end_record(Bytes bytes) {
    size_t tail_bytes = MIN(bytes.size, 2 * (size_t)UINT16_MAX); /* a comment may follow it */
    return bytes.size >= END_RECORD_BYTES &&
           memmem(bytes.bytes + bytes.size - tail_bytes, tail_bytes, END_SIGNATURE, strlen(END_SIGNATURE));
}

/* minizip takes an archive with no entry for a damaged one. */
static bool is_empty_archive(Bytes bytes) {
    return bytes.size == END_RECORD_BYTES && jar_has_end_record(bytes);
}

/* minizip looks for the end record in the last 65,535 bytes, which the longest comments push it out of. */
static Bytes without_longest_comment(Bytes bytes) {
    for (size_t length = UINT16_MAX - END_RECORD_BYTES; length <= UINT16_MAX && length + END_RECORD_BYTES <= bytes.size;
         length++) {
        const uint8_t *end = bytes.bytes + bytes.size - length;
        if (memcmp(end - END_RECORD_BYTES, END_SIGNATURE, strlen(END_SIGNATURE)) == 0 &&
            (size_t)(end[-2] | end[-1] << 8) == length) {
            return (Bytes){bytes.bytes, bytes.size - length};
        }
    }
    return bytes;
}

bool jar_open(Bytes bytes, Jar *jar, Error *error) {
    *jar = (Jar){.source = reader_over(without_longest_comment(bytes))};
    if (is_empty_archive(bytes)) return true;
    zlib_filefunc64_def functions = {
        .zopen64_file = source_open,
        .zread_file = source_read,
        .ztell64_file = source_tell,
        .zseek64_file = source_seek,
        .zclose_file = source_is_fine,
        .zerror_file = source_is_fine,
        .opaque = &jar->source,
    };
    jar->archive = unzOpen2_64("", &functions);
    if (!jar->archive) return error_set(error, "not a ZIP archive, or cut short");
    char *name = ARENA_ARRAY(&jar->arena, char, UINT16_MAX + 1);
    int status = unzGoToFirstFile(jar->archive);
    for (uint32_t count = 0; status == UNZ_OK && add_current_entry(jar, name); status = unzGoToNextFile(jar->archive)) {
        if (++count > JAR_ENTRY_COUNT_LIMIT) return error_set(error, "more than %d entries", JAR_ENTRY_COUNT_LIMIT);
    }
    if (status != UNZ_END_OF_LIST_OF_FILE) return error_set(error, "the ZIP directory is damaged");
    if (!read_manifest(jar, error)) return false;
    read_index(jar);
    return true;
}

bool jar_check_unpacked_size(const Jar *jar, Error *error) {
    uint64_t share_bytes = (uint64_t)JAR_UNPACKING_FACTOR * jar->source.size, code_bytes = 0, all_bytes = 0;
    VECTOR_FOR_EACH (place, &jar->entries) {
        const JarEntry *entry = *place;
        if (entry->size_bytes > JAR_ENTRY_LIMIT_BYTES) continue; /* it is never read */
        all_bytes += entry->cost_bytes;
        if (text_ends_with(entry->name, ".class") || text_ends_with(entry->name, ".dex"))
            code_bytes += entry->cost_bytes;
    }
    bool has_too_much_code = code_bytes > JAR_CODE_ALLOWANCE_BYTES + share_bytes;
    return (!has_too_much_code && all_bytes <= JAR_ALLOWANCE_BYTES + share_bytes) ||
           error_set(error, "%s unpacks to more than %zu MiB plus %d times the archive's size",
                     has_too_much_code ? "its code" : "it",
                     (has_too_much_code ? JAR_CODE_ALLOWANCE_BYTES : JAR_ALLOWANCE_BYTES) / MIB, JAR_UNPACKING_FACTOR);
}

void jar_close(Jar *jar) {
    if (jar->archive) unzClose(jar->archive);
    arena_free(&jar->arena);
}

bool jar_read(Jar *jar, const JarEntry *entry, Buffer *contents, Error *error) {
    if (entry->size_bytes > JAR_ENTRY_LIMIT_BYTES) {
        return error_set(error, "%s is larger than %zu MiB", entry->name, JAR_ENTRY_LIMIT_BYTES / MIB);
    }
    contents->count = 0;
    uint8_t *destination = buffer_extend(contents, entry->size_bytes);
    bool is_read =
        unzGoToFilePos64(jar->archive, &(unz64_file_pos){entry->directory_offset, entry->number}) == UNZ_OK &&
        unzOpenCurrentFile(jar->archive) == UNZ_OK &&
        unzReadCurrentFile(jar->archive, destination, (unsigned)entry->size_bytes) == (int)entry->size_bytes &&
        unzCloseCurrentFile(jar->archive) == UNZ_OK;
    return is_read || error_set(error, "%s is damaged", entry->name);
}
