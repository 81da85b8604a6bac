/* Turns a class path's files into DEX. Whatever is out of the ordinary is left to the class library, which then gives
 * the app exactly the result, or the error, that `java` would. */
#include "cache/app_odex.h"
#include "cache/class_path_table.h"
#include "classfile/jar.h"
#include "classfile/translate.h"
#include "dex/descriptor.h"
#include "dex/writer.h"

#include <strings.h>

enum { OLDEST_RELEASE = 8, JAVA_RELEASE = 17 };

/* Unpacking stops here, so that a small archive cannot ask for any amount of work. */
#define UNPACKED_LIMIT_BYTES (2 * GIB)

typedef struct {
    Arena arena;
    DexBuffers dex_files;
    VECTOR(OdexInput) inputs;
    Buffer table;
    size_t unpacked_bytes;
} Translation;

static uint32_t add_bytes(Translation *translation, Bytes bytes) {
    uint32_t offset = (uint32_t)translation->table.count;
    buffer_append(&translation->table, bytes.bytes, bytes.size);
    buffer_append_u8(&translation->table, 0);
    return offset;
}

static uint32_t add_text(Translation *translation, const char *text) {
    return text ? add_bytes(translation, (Bytes){(const uint8_t *)text, strlen(text)}) : 0;
}

static bool unpack(Translation *translation, Jar *jar, const JarEntry *entry, Buffer *contents, Error *error) {
    translation->unpacked_bytes += MIN(entry->size_bytes, JAR_ENTRY_LIMIT_BYTES);
    if (translation->unpacked_bytes > UNPACKED_LIMIT_BYTES) {
        return error_set(error, "the class path unpacks to more than %zu GiB", UNPACKED_LIMIT_BYTES / GIB);
    }
    return jar_read(jar, entry, contents, error);
}

/* DEX from other tools */

typedef struct {
    const char *descriptor;
    uint32_t count;
} MainClasses;

static void find_main_classes(const DexFile *dex, MainClasses *found) {
    for (const DexClassDef *class_def = dex->class_defs; class_def < dex->class_defs + dex->class_def_count;
         class_def++) {
        DexMembers members = dex_class_members(dex, class_def);
        for (DexMember method; dex_members_next_method(&members, &method);) {
            if ((method.access_flags & (ACC_PUBLIC | ACC_STATIC)) == (ACC_PUBLIC | ACC_STATIC) &&
                text_equals(dex_method_name(dex, method.index), "main") &&
                dex_proto_matches(dex, dex->methods[method.index].proto_index, "([Ljava/lang/String;)V")) {
                *found = (MainClasses){dex_class_descriptor(dex, class_def), found->count + 1};
            }
        }
    }
}

static bool add_dex(Translation *translation, Bytes bytes, MainClasses *mains, Error *error) {
    DexFile dex;
    if (!dex_file_open(bytes, &dex, error)) return false;
    find_main_classes(&dex, mains);
    VECTOR_PUSH_IN(&translation->arena, &translation->inputs, (OdexInput){.dex = bytes, .origin = ""});
    return true;
}

static bool add_multidex(Translation *translation, Jar *jar, MainClasses *mains, Error *error) {
    const JarEntry *entry = jar_find(jar, "classes.dex");
    for (uint32_t number = 2; entry; number++) {
        VECTOR_PUSH(&translation->dex_files, (Buffer){0});
        Buffer *contents = &translation->dex_files.items[translation->dex_files.count - 1];
        if (!unpack(translation, jar, entry, contents, error)) return false;
        if (!add_dex(translation, buffer_bytes(contents), mains, error)) return error_prefix(error, "%s", entry->name);
        entry = jar_find(jar, arena_format(&translation->arena, "classes%u.dex", number));
    }
    return true;
}

/* Class files */

/* The name under which an entry is looked up, or NULL if it is no class or another entry takes its place. */
static const char *class_file_name(const Jar *jar, const JarEntry *entry, Arena *arena) {
    const char *name = entry->name;
    if (!text_ends_with(name, ".class")) return NULL;
    long release = OLDEST_RELEASE - 1;
    const char *versioned = jar->manifest.is_multi_release ? text_after(name, "META-INF/versions/") : NULL;
    if (versioned) {
        char *end = NULL;
        release = *versioned > '0' && *versioned <= '9' ? strtol(versioned, &end, 10) : 0;
        if (release < OLDEST_RELEASE || release > JAVA_RELEASE || *end != '/') return NULL;
        name = end + 1;
    }
    while (jar->manifest.is_multi_release && ++release <= JAVA_RELEASE) {
        if (jar_find(jar, arena_format(arena, "META-INF/versions/%ld/%s", release, name))) return NULL;
    }
    return arena_copy_text(arena, name, strlen(name) - strlen(".class"));
}

static bool is_signed(const Jar *jar) {
    VECTOR_FOR_EACH (entry, &jar->entries) {
        const char *extension = strrchr((*entry)->name, '.');
        if (extension && strcasecmp(extension, ".SF") == 0 &&
            strncasecmp((*entry)->name, "META-INF/", strlen("META-INF/")) == 0)
            return true;
    }
    return false;
}

static bool translate_entry(Translation *translation, Jar *jar, const JarEntry *entry, const char *name,
                            Multidex *multidex) {
    SCOPED_BUFFER(contents);
    Error error;
    Bytes own_name;
    return !text_after(name, "java/") && unpack(translation, jar, entry, &contents, &error) &&
           translate_peek_name(buffer_bytes(&contents), &own_name, &error) && own_name.size == strlen(name) &&
           memcmp(own_name.bytes, name, own_name.size) == 0 &&
           multidex_add_class(multidex, buffer_bytes(&contents), &(TranslateOptions){.expected_name = name}, &error);
}

static void add_class_files(Translation *translation, Jar *jar) {
    Arena *arena = &translation->arena;
    Texts excluded = {0};
    /* Signatures are the class library's to check. */
    bool translates = !is_signed(jar);
    Multidex *multidex = multidex_new();
    VECTOR_FOR_EACH (entry, &jar->entries) {
        const char *name = class_file_name(jar, *entry, arena);
        if (name && !(translates && translate_entry(translation, jar, *entry, name, multidex))) {
            VECTOR_PUSH_IN(arena, &excluded, arena_format(arena, "L%s;", name));
        }
    }
    size_t first = translation->dex_files.count;
    multidex_finish(multidex, &translation->dex_files);
    multidex_free(multidex);
    if (first == translation->dex_files.count) {
        VECTOR_PUSH(&translation->dex_files, (Buffer){0});
        DexWriter *writer = dex_writer_new(); /* an empty file, to carry the excluded names */
        dex_writer_finish(writer, DEX_FINISH_UNSIGNED, &translation->dex_files.items[first]);
        dex_writer_free(writer);
    }
    for (size_t i = first; i < translation->dex_files.count; i++) {
        OdexInput input = {buffer_bytes(&translation->dex_files.items[i]), "", excluded.items,
                           i == first ? (uint32_t)excluded.count : 0};
        VECTOR_PUSH_IN(arena, &translation->inputs, input);
    }
}

static bool has_class_files(const Jar *jar) {
    VECTOR_FOR_EACH (entry, &jar->entries) {
        if (text_ends_with((*entry)->name, ".class")) return true;
    }
    return false;
}

static PlaceKind add_file(Translation *translation, const AppInput *input, Place *place, Error *error) {
    SCOPED_JAR(jar);
    MainClasses mains = {0};
    if (dex_file_has_magic(input->contents) || text_ends_with(input->path, ".dex")) {
        if (!add_dex(translation, input->contents, &mains, error)) return PLACE_BROKEN;
    } else if (!jar_open(input->contents, &jar, error)) {
        return text_ends_with(input->path, ".apk") ? PLACE_BROKEN : PLACE_OPAQUE;
    } else if (jar_find(&jar, "classes.dex") && !has_class_files(&jar)) {
        if (!add_multidex(translation, &jar, &mains, error)) return PLACE_BROKEN;
    } else if (jar.manifest.is_irregular || jar_find(&jar, "META-INF/INDEX.LIST")) {
        return PLACE_OPAQUE;
    } else {
        add_class_files(translation, &jar);
    }
    const char *main_class = jar.manifest.main_class;
    if (!main_class && mains.count == 1) main_class = descriptor_to_class_name(&translation->arena, mains.descriptor);
    if (!jar.manifest.instructs_launcher) place->main_class = add_text(translation, main_class);
    if (jar.manifest.describes_packages) {
        place->manifest = add_bytes(translation, jar.manifest_text);
        place->manifest_bytes = (uint32_t)jar.manifest_text.size;
    }
    return PLACE_CLASSES;
}

static Place add_place(Translation *translation, const AppInput *input) {
    Place place = {
        .kind = PLACE_FOLDER, .is_given = input->mark == PLACE_GIVEN_FILE, .path = add_text(translation, input->path)};
    size_t dex_start = translation->inputs.count;
    Error error;
    if (input->mark != PLACE_LINKED_FOLDER) place.kind = add_file(translation, input, &place, &error);
    if (place.kind == PLACE_BROKEN) place.problem = add_text(translation, error.message);
    if (place.kind != PLACE_CLASSES) translation->inputs.count = dex_start;
    place.dex_end = (uint32_t)translation->inputs.count;
    return place;
}

bool app_odex_translate(const AppInput *inputs, size_t count, Buffer *odex, Error *error) {
    Translation translation = {0};
    size_t header_bytes = sizeof(ClassPathTable) + count * sizeof(Place);
    memset(buffer_extend(&translation.table, header_bytes), 0, header_bytes);
    for (size_t i = 0; i < count; i++) {
        Place place = add_place(&translation, &inputs[i]);
        ClassPathTable *table = (ClassPathTable *)translation.table.items;
        table->places[table->count++] = place;
        if (place.kind == PLACE_OPAQUE) break;
    }
    /* The store names an odex by its key, and no job is told that. */
    const uint8_t no_key[ODEX_KEY_BYTES] = {0};
    bool is_written = odex_write(translation.inputs.items, translation.inputs.count, no_key,
                                 buffer_bytes(&translation.table), odex, error);
    buffer_free(&translation.table);
    dex_buffers_free(&translation.dex_files);
    arena_free(&translation.arena);
    return is_written;
}

void app_input_references(const AppInput *input, Buffer *references) {
    SCOPED_JAR(jar);
    Error error;
    if (!jar_open(input->contents, &jar, &error)) return;
    VECTOR_FOR_EACH (reference, &jar.manifest.class_path) buffer_append(references, *reference, strlen(*reference) + 1);
}
