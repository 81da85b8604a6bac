#include "cache/app_file.h"

#include "cache/app_progress.h"
#include "cache/jar_note.h"
#include "cache/store_folder.h"
#include "dex/container.h"
#include "dex/descriptor.h"

#include <strings.h>

static bool unpack(AppFile *file, const Jar *jar, const JarEntry *entry, Buffer *contents, Error *error) {
    if (entry->cost_bytes > file->budget_bytes) {
        return error_set(error, "%s unpacks to more than %d times the archive's size", entry->name,
                         JAR_UNPACKING_FACTOR);
    }
    file->budget_bytes -= entry->cost_bytes;
    return jar_read(jar, entry, contents, error);
}

/* DEX from other tools */

typedef struct {
    const char *descriptor;
    uint32_t count;
    bool has_activity;
} MainClasses;

static bool is_activity(const DexFile *dex, const DexClassDef *class_def) {
    if (class_def->superclass_index == DEX_NO_INDEX) return false;
    const char *superclass = dex_type_descriptor(dex, class_def->superclass_index);
    return text_after(superclass, "Landroid/app/") && text_ends_with(superclass, "Activity;");
}

static void find_main_classes(const DexFile *dex, MainClasses *found) {
    for (const DexClassDef *class_def = dex->class_defs; class_def < dex->class_defs + dex->class_def_count;
         class_def++) {
        found->has_activity |= is_activity(dex, class_def);
        DexMembers members = dex_class_members(dex, class_def);
        for (DexMember method; dex_members_next_method(&members, &method);) {
            if ((method.access_flags & (ACC_PUBLIC | ACC_STATIC)) == (ACC_PUBLIC | ACC_STATIC) &&
                text_equals(dex_method_name(dex, method.index), "main") &&
                dex_proto_matches(dex, dex->methods[method.index].proto_index, "([Ljava/lang/String;)V")) {
                found->descriptor = dex_class_descriptor(dex, class_def);
                found->count++;
            }
        }
    }
}

static bool add_dex(AppFile *file, Bytes bytes, MainClasses *mains, Error *error) {
    DexParts parts = {0};
    if (!dex_container_open(bytes, &file->arena, &parts, error)) return false;
    VECTOR_FOR_EACH (dex, &parts) {
        find_main_classes(&dex->file, mains);
        VECTOR_PUSH_IN(&file->arena, &file->dex_files, dex->part);
    }
    return true;
}

static bool add_multidex(AppFile *file, const Jar *jar, MainClasses *mains, Error *error) {
    const JarEntry *entry = jar_find(jar, "classes.dex");
    for (uint32_t number = 2; entry; number++) {
        VECTOR_PUSH(&file->buffers, (Buffer){0});
        Buffer *contents = &file->buffers.items[file->buffers.count - 1];
        if (!unpack(file, jar, entry, contents, error)) return false;
        if (!add_dex(file, buffer_bytes(contents), mains, error)) return error_prefix(error, "%s", entry->name);
        entry = jar_find(jar, arena_format(&file->arena, "classes%u.dex", number));
    }
    return true;
}

/* Class files */

/* The name under which an entry is looked up, or NULL if it is no class or another entry takes its place. */
static const char *class_file_name(const Jar *jar, const JarEntry *entry, Arena *arena) {
    const char *name = text_ends_with(entry->name, ".class") ? jar_lookup_name(jar, entry, arena) : NULL;
    return name ? arena_copy_text(arena, name, strlen(name) - strlen(".class")) : NULL;
}

static bool is_signed(const Jar *jar) {
    VECTOR_FOR_EACH (entry, &jar->entries) {
        const char *name = (*entry)->name;
        if (strncasecmp(name, "META-INF/", strlen("META-INF/")) != 0) continue;
        const char *extension = strrchr(name, '.');
        if (extension && strcasecmp(extension, ".SF") == 0) return true;
    }
    return false;
}

static bool translate_class_file(const char *name, Bytes contents, Multidex *multidex) {
    Error error;
    Bytes own_name;
    return !text_after(name, "java/") && translate_peek_name(contents, &own_name, &error) &&
           own_name.size == strlen(name) && memcmp(own_name.bytes, name, own_name.size) == 0 &&
           multidex_add_class(multidex, contents, &(TranslateOptions){.expected_name = name}, &error);
}

static bool translate_entry(AppFile *file, const Jar *jar, const JarEntry *entry, const char *name,
                            Multidex *multidex) {
    SCOPED_BUFFER(contents);
    Error error;
    return unpack(file, jar, entry, &contents, &error) && translate_class_file(name, buffer_bytes(&contents), multidex);
}

static void take_dex_files(AppFile *file, Multidex *multidex) {
    multidex_finish(multidex, &file->buffers);
    multidex_free(multidex);
    VECTOR_FOR_EACH (buffer, &file->buffers) VECTOR_PUSH_IN(&file->arena, &file->dex_files, buffer_bytes(buffer));
}

static void add_class_files(AppFile *file, const Jar *jar, bool translates) {
    Arena *arena = &file->arena;
    Multidex *multidex = multidex_new();
    VECTOR_FOR_EACH (entry, &jar->entries) {
        const char *name = class_file_name(jar, *entry, arena);
        if (name) app_progress_step();
        if (name && !(translates && translate_entry(file, jar, *entry, name, multidex))) {
            VECTOR_PUSH_IN(arena, &file->excluded, arena_format(arena, "L%s;", name));
        }
    }
    take_dex_files(file, multidex);
}

/* A class that cannot be translated needs no mention: the launch finds its file as it would any other. */
static void add_copied_folder(AppFile *file, Bytes copy) {
    Multidex *multidex = multidex_new();
    Reader reader = reader_over(copy);
    const char *name;
    for (Bytes contents; store_folder_next_class(&reader, &name, &contents);) {
        if (!translate_class_file(name, contents, multidex)) continue;
        uint64_t checksum = class_file_checksum((Bytes){(const uint8_t *)name, strlen(name)}, contents);
        VECTOR_PUSH_IN(&file->arena, &file->checksums, checksum);
    }
    take_dex_files(file, multidex);
    if (file->checksums.count)
        qsort(file->checksums.items, file->checksums.count, sizeof(uint64_t), class_file_checksums_compare);
}

static void note_manifest(AppFile *file, const Jar *jar) {
    const Manifest *manifest = &jar->manifest;
    Bytes text = jar->manifest_text;
    file->has_manifest = text.bytes != NULL;
    VECTOR_FOR_EACH (entry, &jar->entries)
        file->has_services |= text_after((*entry)->name, "META-INF/services/") != NULL;
    if (manifest->main_class) file->main_class = arena_format(&file->arena, "%s", manifest->main_class);
    if (manifest->instructs_launcher) file->main_class = NULL;
    if (manifest->describes_packages)
        file->manifest = (Bytes){arena_copy(&file->arena, text.bytes, text.size), text.size};
}

static PlaceKind translate(const AppInput *input, TranslationScope scope, AppFile *file, Error *error) {
    SCOPED_JAR(opened);
    const Jar *jar = input->jar ? input->jar : &opened;
    MainClasses mains = {0};
    file->is_dex = jar_note_is_bare_dex(input->path, input->contents);
    if (file->is_dex) {
        if (!add_dex(file, input->contents, &mains, error)) return PLACE_BROKEN;
    } else if (!input->jar && !jar_open(input->contents, &opened, error)) {
        if (text_ends_with(input->path, ".apk")) return PLACE_BROKEN;
        return zip_has_end_record(input->contents) ? PLACE_OPAQUE : PLACE_CLASSES;
    } else if (jar_note_is_archive_of_dex(input->path, jar)) {
        file->is_dex = true;
        if (!add_multidex(file, jar, &mains, error)) return PLACE_BROKEN;
    } else {
        bool is_opaque = (scope == TRANSLATE_ONLY_DEX && !input->jar) || jar->manifest.is_irregular;
        file->is_signed = is_signed(jar); /* signatures are the class library's to check */
        if (!input->jar) add_class_files(file, jar, !is_opaque && !file->is_signed);
        if (is_opaque) return PLACE_OPAQUE;
    }
    /* In an app with a UI, a main method is some library's. */
    file->has_activity = mains.has_activity;
    if (mains.count == 1 && !mains.has_activity)
        file->main_class = descriptor_to_class_name(&file->arena, mains.descriptor);
    note_manifest(file, jar);
    return PLACE_CLASSES;
}

void app_file_translate(const AppInput *input, TranslationScope scope, AppFile *file) {
    if (input->mark == PLACE_LINKED_FOLDER || input->mark == PLACE_COPIED_FOLDER) {
        file->kind = PLACE_FOLDER;
        if (input->contents.size && scope == TRANSLATE_ALL) add_copied_folder(file, input->contents);
        return;
    }
    Error error;
    size_t size_bytes = input->jar ? input->jar->source.size_bytes : input->contents.size;
    file->budget_bytes = JAR_CODE_ALLOWANCE_BYTES + JAR_UNPACKING_FACTOR * size_bytes;
    file->kind = translate(input, scope, file, &error);
    if (file->kind == PLACE_BROKEN) file->problem = arena_format(&file->arena, "%s", error.message);
}

void app_file_free(AppFile *file) {
    dex_buffers_free(&file->buffers);
    arena_free(&file->arena);
}
