#include "tools/dex/dex_set.h"

#include "base/file.h"
#include "dex/container.h"
#include "tools/dex/inputs.h"

#include <unistd.h>

static Buffer *new_buffer(DexSet *set) {
    VECTOR_PUSH(&set->buffers, (Buffer){0});
    return &set->buffers.items[set->buffers.count - 1];
}

static bool add_dex(DexSet *set, const char *name, const Buffer *contents, Error *error) {
    DexParts parts = {0};
    if (!dex_container_open(buffer_bytes(contents), &set->arena, &parts, error)) return error_prefix(error, "%s", name);
    for (size_t i = 0; i < parts.count; i++) {
        const char *own_name = i ? arena_format(&set->arena, "%s, part %zu", name, i + 1) : name;
        VECTOR_PUSH_IN(&set->arena, &set->files, (NamedDex){.name = own_name, .file = parts.items[i].file});
    }
    return true;
}

static bool add_dex_file(DexSet *set, const char *path, Error *error) {
    Buffer *contents = new_buffer(set);
    return file_read(path, contents, error) && add_dex(set, path, contents, error);
}

static bool add_class_files(DexSet *set, const char *path, Error *error) {
    CLEANUP(inputs_free) Inputs inputs = {0};
    size_t first = set->buffers.count;
    if (!inputs_read(&inputs, &(Texts){&path, 1, 1}, error)) return false;
    if (!inputs.classes.count) return error_set(error, "%s holds neither DEX nor class files", path);
    TranslateOptions options = {.keeps_locals = true, .favours_size = true};
    if (!inputs_translate(&inputs, &(Texts){0}, options, &set->buffers, error)) return false;
    for (size_t i = first; i < set->buffers.count; i++) {
        if (!add_dex(set, arena_format(&set->arena, "%s, translated", path), &set->buffers.items[i], error))
            return false;
    }
    return true;
}

static bool add_folder(DexSet *set, const char *folder, Error *error) {
    for (size_t i = 0;; i++) {
        const char *path = arena_format(&set->arena, "%s/%s", folder, multidex_entry_name(i, &set->arena));
        if (access(path, F_OK) != 0) return i > 0 || add_class_files(set, folder, error);
        if (!add_dex_file(set, path, error)) return false;
    }
}

static bool add_archive(DexSet *set, const char *path, Bytes bytes, Error *error) {
    SCOPED_JAR(jar);
    if (!zip_has_end_record(bytes)) return error_set(error, "%s: not a DEX file or a ZIP archive, or cut short", path);
    if (!jar_open(bytes, &jar, error) || !jar_check_unpacked_size(&jar, error)) return error_prefix(error, "%s", path);
    size_t total_bytes = 0;
    for (size_t i = 0;; i++) {
        const JarEntry *entry = jar_find(&jar, multidex_entry_name(i, &set->arena));
        if (!entry) return i > 0 || add_class_files(set, path, error);
        Buffer *contents = new_buffer(set);
        if (!jar_read(&jar, entry, contents, error)) return error_prefix(error, "%s", path);
        if (!add_dex(set, arena_format(&set->arena, "%s: %s", path, entry->name), contents, error)) return false;
        total_bytes += contents->count;
        if (total_bytes > INPUTS_LIMIT_BYTES) return error_set(error, "%s: more than 1 GiB of DEX", path);
    }
}

bool dex_set_add(DexSet *set, const char *path, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) return add_folder(set, path, error);
    if (text_ends_with(path, ".class")) return add_class_files(set, path, error);
    CLEANUP(file_unmap) Bytes bytes = {0};
    if (!file_map(path, &bytes, error)) return false;
    if (dex_file_has_magic(bytes) || text_ends_with(path, ".dex")) return add_dex_file(set, path, error);
    return add_archive(set, path, bytes, error);
}

void dex_set_free(DexSet *set) {
    dex_buffers_free(&set->buffers);
    arena_free(&set->arena);
}
