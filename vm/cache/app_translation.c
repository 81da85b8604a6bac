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

/* What a file may unpack to, so that a small archive cannot ask for any amount of work. Real ones grow about 3 times.
 */
enum { UNPACKING_FACTOR = 20 };
#define UNPACKING_ALLOWANCE_BYTES (8 * MIB)

typedef struct {
    Arena arena;
    DexBuffers dex_files;
    VECTOR(OdexInput) inputs;
    Buffer table;
    size_t budget_bytes; /* of the file in hand */
    bool translates_classes, has_signed_jar;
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
    if (entry->size_bytes > translation->budget_bytes) {
        return error_set(error, "%s unpacks to more than %d times the archive's size", entry->name, UNPACKING_FACTOR);
    }
    translation->budget_bytes -= entry->size_bytes;
    return jar_read(jar, entry, contents, error);
}

/* Gives the excluded names a DEX file to go with, which has no class. */
static void add_excluded(Translation *translation, const Texts *excluded) {
    if (excluded->count == 0) return;
    Buffer file = {0};
    DexWriter *writer = dex_writer_new();
    dex_writer_finish(writer, DEX_FINISH_UNSIGNED, &file);
    dex_writer_free(writer);
    VECTOR_PUSH(&translation->dex_files, file);
    VECTOR_PUSH_IN(&translation->arena, &translation->inputs,
                   (OdexInput){buffer_bytes(&file), "", excluded->items, (uint32_t)excluded->count});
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
    bool has_signature = is_signed(jar), translates = translation->translates_classes && !has_signature;
    translation->has_signed_jar |= has_signature;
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
    for (size_t i = first; i < translation->dex_files.count; i++) {
        OdexInput input = {.dex = buffer_bytes(&translation->dex_files.items[i]), .origin = ""};
        VECTOR_PUSH_IN(arena, &translation->inputs, input);
    }
    add_excluded(translation, &excluded);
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
    bool is_apk = text_ends_with(input->path, ".apk");
    translation->budget_bytes = UNPACKING_ALLOWANCE_BYTES + UNPACKING_FACTOR * input->contents.size;
    place->is_dex = dex_file_has_magic(input->contents) || text_ends_with(input->path, ".dex");
    if (place->is_dex) {
        if (!add_dex(translation, input->contents, &mains, error)) return PLACE_BROKEN;
    } else if (!jar_open(input->contents, &jar, error)) {
        return is_apk ? PLACE_BROKEN : jar_has_end_record(input->contents) ? PLACE_OPAQUE : PLACE_CLASSES;
    } else if (jar_find(&jar, "classes.dex") && (is_apk || !has_class_files(&jar))) {
        place->is_dex = true;
        if (!add_multidex(translation, &jar, &mains, error)) return PLACE_BROKEN;
    } else {
        translation->translates_classes &= !jar.manifest.is_irregular;
        add_class_files(translation, &jar);
        if (!translation->translates_classes) return PLACE_OPAQUE;
    }
    place->has_manifest = jar.manifest_text.bytes != NULL;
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
    Place place = {.kind = input->mark == PLACE_LINKED_FOLDER ? PLACE_FOLDER : PLACE_CLASSES,
                   .is_given = input->mark == PLACE_GIVEN_FILE || input->mark == PLACE_GIVEN_AGAIN,
                   .path = add_text(translation, input->path)};
    Error error;
    if (place_mark_has_contents(input->mark)) place.kind = add_file(translation, input, &place, &error);
    if (place.kind == PLACE_BROKEN) place.problem = add_text(translation, error.message);
    if (place.kind == PLACE_OPAQUE) translation->translates_classes = false;
    place.dex_end = (uint32_t)translation->inputs.count;
    return place;
}

static bool is_same_folder(const void *folder, const void *key) {
    const Bytes *prefix = key;
    return strncmp(folder, (const char *)prefix->bytes, prefix->size) == 0 && !((const char *)folder)[prefix->size];
}

/* Outermost last, stopping at one that is known. */
static void add_folders_of(const char *descriptor, HashTable *known, Texts *folders, Arena *arena) {
    size_t length = strlen(descriptor);
    for (const char *slash; (slash = memrchr(descriptor, '/', length)); length = (size_t)(slash - descriptor)) {
        Bytes prefix = {(const uint8_t *)descriptor, (size_t)(slash + 1 - descriptor)};
        uint32_t hash = hash_bytes(prefix.bytes, prefix.size);
        if (hash_table_find(known, hash, is_same_folder, &prefix)) return;
        char *folder = arena_copy_text(arena, descriptor, prefix.size);
        hash_table_add(known, arena, hash, folder);
        VECTOR_PUSH_IN(arena, folders, folder);
    }
}

static void add_folders(Translation *translation) {
    HashTable known = {0};
    Texts folders = {0};
    VECTOR_FOR_EACH (input, &translation->inputs) {
        DexFile dex;
        dex_file_open_trusted(input->dex.bytes, &dex);
        for (uint32_t i = 0; i < dex.class_def_count; i++) {
            add_folders_of(dex_class_descriptor(&dex, &dex.class_defs[i]), &known, &folders, &translation->arena);
        }
    }
    add_excluded(translation, &folders);
}

bool app_odex_translate(const AppInput *inputs, size_t count, TranslationScope scope, Buffer *odex, Error *error) {
    Translation translation = {.translates_classes = scope == TRANSLATE_ALL};
    ClassPathTable header = {0};
    size_t header_bytes = sizeof(ClassPathTable) + count * sizeof(Place);
    memset(buffer_extend(&translation.table, header_bytes), 0, header_bytes);
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].mark == PLACE_SOURCE_FILE) {
            if (!translation.translates_classes) continue; /* javac may have followed an opaque jar to anywhere */
            header.compiled_source = add_bytes(&translation, inputs[i].contents);
            header.compiled_source_bytes = (uint32_t)inputs[i].contents.size;
        } else {
            Place place = add_place(&translation, &inputs[i]);
            ((ClassPathTable *)translation.table.items)->places[header.count++] = place;
        }
    }
    header.has_signed_jar = translation.has_signed_jar;
    memcpy(translation.table.items, &header, sizeof header);
    add_folders(&translation);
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
