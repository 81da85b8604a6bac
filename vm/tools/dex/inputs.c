#include "tools/dex/inputs.h"

#include "base/file.h"
#include "classfile/class_file.h"
#include "dex/dex_file.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>

/* A class that lies where its name says comes before any that does not, which no loader would find. */
#define RANK_OF_MISPLACED (SIZE_MAX / 2)

enum { MOST_NAMED_DUPLICATES = 5 };

const char *multidex_entry_name(size_t index, Arena *arena) {
    return index ? arena_format(arena, "classes%zu.dex", index + 1) : "classes.dex";
}

/* DEX has no modules and no releases, and the rest is what macOS puts beside a file. */
static bool is_class_to_skip(const char *name) {
    return text_equals(basename(name), "module-info.class") || text_after(name, JAR_VERSIONS_FOLDER) ||
           text_after(basename(name), "._");
}

/* These describe the class files, which the output no longer has, or would take the place of its DEX. */
static bool is_resource_to_skip(const char *name) {
    static const char *const patterns[] = {"META-INF/*.SF", "META-INF/*.RSA",   "META-INF/*.DSA",
                                           "META-INF/*.EC", "META-INF/SIG-*",   "META-INF/INDEX.LIST",
                                           "classes.dex",   "classes[1-9]*.dex"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], name, FNM_PATHNAME | FNM_CASEFOLD) == 0) return true;
    }
    return !*name;
}

static bool is_in_place(Bytes own_name, const char *lookup_name) {
    return strlen(lookup_name) == own_name.size + strlen(".class") &&
           memcmp(lookup_name, own_name.bytes, own_name.size) == 0;
}

/* `lookup_name` is that of the file within its folder or jar, or NULL for a file given by itself. */
static bool add_class(Inputs *inputs, const char *place, const char *lookup_name, Bytes contents, Error *error) {
    Arena *arena = &inputs->arena;
    Bytes own_name;
    if (!translate_peek_name(contents, &own_name, error)) return error_prefix(error, "%s", place);
    inputs->class_bytes += contents.size;
    if (inputs->class_bytes > INPUTS_LIMIT_BYTES) return error_set(error, "%s: more than 1 GiB of class files", place);
    const char *name = arena_copy_text(arena, (const char *)own_name.bytes, own_name.size);
    if (text_equals(name, "module-info")) return true;
    size_t rank = inputs->classes.count + (!lookup_name || is_in_place(own_name, lookup_name) ? 0 : RANK_OF_MISPLACED);
    Bytes copy = {arena_copy(arena, contents.bytes, contents.size), contents.size};
    VECTOR_PUSH_IN(arena, &inputs->classes, (InputClass){name, place, copy, rank});
    return true;
}

static void add_resource(Inputs *inputs, InputResource resource) {
    resource.rank = inputs->resources.count;
    if (!is_resource_to_skip(resource.name)) VECTOR_PUSH_IN(&inputs->arena, &inputs->resources, resource);
}

/* Jars. */

static int compare_entries(const void *left, const void *right) {
    return strcmp((*(const JarEntry *const *)left)->name, (*(const JarEntry *const *)right)->name);
}

/* A launcher such as Spring Boot's keeps the app in a folder of its jar, for a loader that also has the libraries. */
static bool is_left_to_launcher(const Inputs *inputs, const Jar *jar, const char *name, Bytes contents) {
    Bytes own_name;
    Error error;
    return inputs->keeps_resources && jar->manifest.main_class && translate_peek_name(contents, &own_name, &error) &&
           !is_in_place(own_name, name);
}

static bool add_jar(Inputs *inputs, const char *path, Jar *jar, Error *error) {
    Arena *arena = &inputs->arena;
    SCOPED_BUFFER(contents);
    size_t classes_before = inputs->classes.count;
    if (jar->entries.count) qsort(jar->entries.items, jar->entries.count, sizeof(JarEntry *), compare_entries);
    VECTOR_FOR_EACH (entry, &jar->entries) {
        const char *name = jar_lookup_name(jar, *entry, arena);
        if (!name) continue;
        bool is_class = text_ends_with(name, ".class");
        if (is_class && is_class_to_skip(name)) continue;
        if (is_class && !jar_read(jar, *entry, &contents, error)) return error_prefix(error, "%s", path);
        if (!is_class || is_left_to_launcher(inputs, jar, name, buffer_bytes(&contents))) {
            add_resource(inputs, (InputResource){.name = name, .path = path, .jar = jar, .entry = *entry});
        } else {
            const char *place = arena_format(arena, "%s: %s", path, (*entry)->name);
            if (!add_class(inputs, place, name, buffer_bytes(&contents), error)) return false;
        }
    }
    return inputs->classes.count > classes_before || !jar_find(jar, "classes.dex") ||
           error_set(error, "%s holds DEX already, and no class files", path);
}

static bool add_file(Inputs *inputs, const char *path, Error *error) {
    InputJar *input = ARENA_NEW(&inputs->arena, InputJar);
    VECTOR_PUSH_IN(&inputs->arena, &inputs->jars, input);
    if (!file_map(path, &input->mapping, error)) return false;
    Reader start = reader_over(input->mapping);
    if (text_ends_with(path, ".class") || reader_big_u32(&start) == CLASS_FILE_MAGIC) {
        bool is_added = add_class(inputs, path, NULL, input->mapping, error);
        file_unmap(&input->mapping); /* there may be more files than a process can map */
        return is_added;
    }
    if (dex_file_has_magic(input->mapping)) return error_set(error, "%s is DEX already", path);
    if (text_ends_with(path, ".java")) return error_set(error, "%s is source: compile it with javac first", path);
    if (!jar_open(input->mapping, &input->jar, error) || !jar_check_unpacked_size(&input->jar, error))
        return error_prefix(error, "%s", path);
    return add_jar(inputs, path, &input->jar, error);
}

/* Folders. */

static int compare_files(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static bool add_folder_entry(Inputs *inputs, const FTSENT *entry, size_t folder_length, Error *error) {
    Arena *arena = &inputs->arena;
    const char *path = arena_copy_text(arena, entry->fts_path, entry->fts_pathlen);
    if (entry->fts_info == FTS_NS || entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
        errno = entry->fts_errno;
        return error_set_errno(error, "%s", path);
    }
    if (entry->fts_level == 0) return true;
    const char *name = path + folder_length;
    name += strspn(name, "/");
    if (entry->fts_info == FTS_D) add_resource(inputs, (InputResource){.name = arena_format(arena, "%s/", name)});
    if (entry->fts_info != FTS_F) return true;
    if (inputs->output && file_is_same(inputs->output, entry->fts_statp)) return true;
    if (!text_ends_with(name, ".class")) {
        add_resource(inputs, (InputResource){.name = name, .path = path});
        return true;
    }
    if (is_class_to_skip(name)) return true;
    CLEANUP(file_unmap) Bytes contents = {0};
    return file_map(path, &contents, error) && add_class(inputs, path, name, contents, error);
}

static bool add_folder(Inputs *inputs, const char *path, Error *error) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, compare_files);
    if (!walk) return error_set_errno(error, "%s", path);
    bool is_sound = true;
    for (const FTSENT *entry; is_sound && (entry = fts_read(walk));) {
        is_sound = add_folder_entry(inputs, entry, strlen(path), error);
    }
    fts_close(walk);
    return is_sound;
}

/* Order. */

static int compare_ranked(const char *left, size_t left_rank, const char *right, size_t right_rank) {
    int order = strcmp(left, right);
    return order ? order : (left_rank > right_rank) - (left_rank < right_rank);
}

static int compare_classes(const void *left_pointer, const void *right_pointer) {
    const InputClass *left = left_pointer;
    const InputClass *right = right_pointer;
    return compare_ranked(left->name, left->rank, right->name, right->rank);
}

static int compare_resources(const void *left_pointer, const void *right_pointer) {
    const InputResource *left = left_pointer;
    const InputResource *right = right_pointer;
    return compare_ranked(left->name, left->rank, right->name, right->rank);
}

static void drop_duplicates(Inputs *inputs) {
    size_t kept_count = 0;
    size_t hidden_count = 0;
    VECTOR_FOR_EACH (class, &inputs->classes) {
        const InputClass *kept = kept_count ? &inputs->classes.items[kept_count - 1] : NULL;
        if (!kept || !text_equals(kept->name, class->name)) {
            inputs->classes.items[kept_count++] = *class;
            continue;
        }
        inputs->class_bytes -= class->contents.size;
        bool is_same = kept->contents.size == class->contents.size &&
                       memcmp(kept->contents.bytes, class->contents.bytes, kept->contents.size) == 0;
        if (!is_same && !inputs->is_quiet && ++hidden_count <= MOST_NAMED_DUPLICATES) {
            report("warning: duplicate class %s: keeping %s, not %s", class->name, kept->place, class->place);
        }
    }
    if (hidden_count > MOST_NAMED_DUPLICATES) {
        report("warning: and %zu more duplicate classes", hidden_count - MOST_NAMED_DUPLICATES);
    }
    inputs->classes.count = kept_count;
}

bool inputs_read(Inputs *inputs, const Texts *paths, Error *error) {
    VECTOR_FOR_EACH (path, paths) {
        struct stat status;
        if (stat(*path, &status) != 0) return error_set_errno(error, "%s", *path);
        if (!(S_ISDIR(status.st_mode) ? add_folder : add_file)(inputs, *path, error)) return false;
    }
    if (inputs->classes.count) qsort(inputs->classes.items, inputs->classes.count, sizeof(InputClass), compare_classes);
    if (inputs->resources.count) {
        qsort(inputs->resources.items, inputs->resources.count, sizeof(InputResource), compare_resources);
    }
    drop_duplicates(inputs);
    return true;
}

bool inputs_read_resource(const InputResource *resource, Buffer *contents, Error *error) {
    contents->count = 0;
    if (!resource->jar) return !resource->path || file_read(resource->path, contents, error);
    return jar_read(resource->jar, resource->entry, contents, error) || error_prefix(error, "%s", resource->path);
}

void inputs_free(Inputs *inputs) {
    VECTOR_FOR_EACH (input, &inputs->jars) {
        jar_close(&(*input)->jar);
        file_unmap(&(*input)->mapping);
    }
    arena_free(&inputs->arena);
}

/* Translating. */

static int compare_name_to_class(const void *name, const void *class) {
    return strcmp(name, ((const InputClass *)class)->name);
}

static bool add_classes(const Inputs *inputs, const bool *is_first, bool is_first_round, TranslateOptions options,
                        Multidex *multidex, Error *error) {
    VECTOR_FOR_EACH (class, &inputs->classes) {
        if (is_first[class - inputs->classes.items] != is_first_round) continue;
        options.expected_name = class->name;
        if (!multidex_add_class(multidex, class->contents, &options, error))
            return error_prefix(error, "%s", class->place);
    }
    return true;
}

bool inputs_translate(const Inputs *inputs, const Texts *first, TranslateOptions options, DexBuffers *files,
                      Error *error) {
    SCOPED_ARENA(arena);
    bool *is_first = ARENA_ARRAY(&arena, bool, inputs->classes.count);
    uint32_t first_count = 0;
    VECTOR_FOR_EACH (name, first) {
        const InputClass *class =
            bsearch(*name, inputs->classes.items, inputs->classes.count, sizeof *class, compare_name_to_class);
        if (!class || is_first[class - inputs->classes.items]) continue;
        is_first[class - inputs->classes.items] = true;
        first_count++;
    }
    options.enable_preview = true; /* the class keeps its version, so whoever runs it is asked */
    Multidex *multidex = multidex_new_for_export();
    bool is_done = add_classes(inputs, is_first, true, options, multidex, error) &&
                   add_classes(inputs, is_first, false, options, multidex, error);
    if (is_done) multidex_finish(multidex, files);
    multidex_free(multidex);
    if (!is_done || !first_count) return is_done;
    return ((const DexHeader *)files->items[0].items)->class_defs.count >= first_count ||
           error_set(error, "the classes of --main-dex-list do not fit in one DEX file");
}
