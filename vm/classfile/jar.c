#include "classfile/jar.h"

#include <strings.h>

static bool has_name(const void *entry, const void *name) {
    return text_equals(((const JarEntry *)entry)->name, name);
}

const JarEntry *jar_find(const Jar *jar, const char *name) {
    return hash_table_find(&jar->by_name, hash_text(name), has_name, name);
}

const JarEntry *jar_find_newest(const Jar *jar, const char *name) {
    SCOPED_ARENA(arena);
    for (int release = JAR_NEWEST_RELEASE; jar->manifest.is_multi_release && release >= JAR_OLDEST_RELEASE; release--) {
        const JarEntry *entry = jar_find(jar, arena_format(&arena, JAR_VERSIONS_FOLDER "%d/%s", release, name));
        if (entry) return entry;
    }
    return jar_find(jar, name);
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

/* Returns whether they can all be read. */
static bool index_entries(Jar *jar, const ZipEntries *listed) {
    bool are_readable = true;
    hash_table_reserve(&jar->by_name, &jar->arena, (uint32_t)listed->count);
    VECTOR_RESERVE_IN(&jar->arena, &jar->entries, listed->count);
    VECTOR_FOR_EACH (entry, listed) {
        are_readable &= !entry->is_unreadable;
        uint32_t hash = hash_text(entry->name);
        JarEntry *earlier = hash_table_find(&jar->by_name, hash, has_name, entry->name);
        if (earlier) {
            *earlier = *entry;
            continue;
        }
        hash_table_add(&jar->by_name, &jar->arena, hash, entry);
        VECTOR_PUSH_IN(&jar->arena, &jar->entries, entry);
    }
    return are_readable;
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

bool jar_open_source(ZipSource source, Jar *jar, Error *error) {
    *jar = (Jar){.source = source};
    ZipEntries listed = {0};
    ZipListing listing = zip_list(&source, JAR_ENTRY_COUNT_LIMIT, &jar->arena, &listed);
    if (listing == ZIP_HAS_NO_END) return error_set(error, "not a ZIP archive, or cut short");
    if (listing == ZIP_HAS_TOO_MANY) return error_set(error, "more than %d entries", JAR_ENTRY_COUNT_LIMIT);
    if (listing != ZIP_LISTED) return error_set(error, "the ZIP directory is damaged");
    bool are_readable = index_entries(jar, &listed);
    if (!read_manifest(jar, error)) return false;
    read_index(jar);
    jar->manifest.is_irregular |= !are_readable;
    return true;
}

bool jar_check_unpacked_size(const Jar *jar, Error *error) {
    uint64_t share_bytes = (uint64_t)JAR_UNPACKING_FACTOR * jar->source.size_bytes, code_bytes = 0, all_bytes = 0;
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

bool jar_open(Bytes bytes, Jar *jar, Error *error) {
    return jar_open_source((ZipSource){bytes.bytes, -1, bytes.size}, jar, error);
}

void jar_close(Jar *jar) {
    arena_free(&jar->arena);
}

bool jar_read(const Jar *jar, const JarEntry *entry, Buffer *contents, Error *error) {
    if (entry->size_bytes > JAR_ENTRY_LIMIT_BYTES) {
        return error_set(error, "%s is larger than %zu MiB", entry->name, JAR_ENTRY_LIMIT_BYTES / MIB);
    }
    contents->count = 0;
    return zip_read(&jar->source, entry, buffer_extend(contents, entry->size_bytes)) ||
           error_set(error, "%s is damaged", entry->name);
}
