/* Gathers a class path's files, each translated by itself, into one odex. */
#include "base/parallel.h"
#include "cache/app_file.h"
#include "dex/writer.h"

typedef struct {
    Arena arena;
    const AppInput *given;
    TranslationScope scope;
    AppFile *files; /* one for each of those given */
    Buffer empty_dex;
    VECTOR(OdexInput) inputs;
    Buffer table;
    bool has_opaque_place;
    ClassPathTable header;
} Translation;

static void translate_file(void *context, size_t index) {
    Translation *translation = context;
    const AppInput *input = &translation->given[index];
    if (input->mark != PLACE_GIVEN_AGAIN && input->mark != PLACE_SOURCE_FILE)
        app_file_translate(input, translation->scope, &translation->files[index]);
}

static uint32_t add_bytes(Translation *translation, Bytes bytes) {
    uint32_t offset = (uint32_t)translation->table.count;
    buffer_append(&translation->table, bytes.bytes, bytes.size);
    buffer_append_u8(&translation->table, 0);
    return offset;
}

static uint32_t add_text(Translation *translation, const char *text) {
    return text ? add_bytes(translation, (Bytes){(const uint8_t *)text, strlen(text)}) : 0;
}

/* Gives the excluded names a DEX file to go with, which has no class. */
static void add_excluded(Translation *translation, const Texts *excluded) {
    if (excluded->count == 0) return;
    if (translation->empty_dex.count == 0) {
        DexWriter *writer = dex_writer_new();
        dex_writer_finish(writer, DEX_FINISH_UNSIGNED, &translation->empty_dex);
        dex_writer_free(writer);
    }
    OdexInput input = {buffer_bytes(&translation->empty_dex), "", excluded->items, (uint32_t)excluded->count};
    VECTOR_PUSH_IN(&translation->arena, &translation->inputs, input);
}

static void add_place(Translation *translation, const AppInput *input, AppFile *file) {
    /* An opaque place may lead to other versions of a later jar's classes. */
    if (translation->has_opaque_place && file->dex_files.count && !file->is_dex) {
        app_file_free(file);
        *file = (AppFile){0};
        app_file_translate(input, TRANSLATE_ONLY_DEX, file);
    }
    translation->has_opaque_place |= file->kind == PLACE_OPAQUE;
    translation->header.has_signed_jar |= file->is_signed;
    VECTOR_FOR_EACH (dex, &file->dex_files) {
        VECTOR_PUSH_IN(&translation->arena, &translation->inputs, (OdexInput){.dex = *dex, .origin = ""});
    }
    add_excluded(translation, &file->excluded);
    Place place = {
        .kind = file->kind,
        .is_given = input->mark != PLACE_LINKED_FILE && input->mark != PLACE_LINKED_FOLDER,
        .has_manifest = file->has_manifest,
        .has_services = file->has_services,
        .is_dex = file->is_dex,
        .is_signed = file->is_signed,
        .has_activity = file->has_activity,
        .dex_end = (uint32_t)translation->inputs.count,
        .manifest_bytes = (uint32_t)file->manifest.size,
        .checksum_count = (uint32_t)file->checksums.count,
    };
    place.path = add_text(translation, input->path);
    place.main_class = add_text(translation, file->main_class);
    place.problem = add_text(translation, file->problem);
    place.manifest = file->manifest.size ? add_bytes(translation, file->manifest) : 0;
    Bytes checksums = {(const uint8_t *)file->checksums.items, file->checksums.count * sizeof(uint64_t)};
    place.checksums = checksums.size ? add_bytes(translation, checksums) : 0;
    ((ClassPathTable *)translation->table.items)->places[translation->header.count++] = place;
}

static void add_source(Translation *translation, Bytes compiled) {
    if (translation->has_opaque_place) return; /* javac may have followed it to anywhere */
    translation->header.compiled_source = add_bytes(translation, compiled);
    translation->header.compiled_source_bytes = (uint32_t)compiled.size;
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
    Translation translation = {.given = inputs, .scope = scope};
    translation.files = ARENA_ARRAY(&translation.arena, AppFile, count);
    if (scope == TRANSLATE_ALL) {
        parallel_for(count, translate_file, &translation);
    } else {
        for (size_t i = 0; i < count; i++) translate_file(&translation, i); /* in an app, whose threads are counted */
    }

    size_t header_bytes = sizeof(ClassPathTable) + count * sizeof(Place);
    memset(buffer_extend(&translation.table, header_bytes), 0, header_bytes);
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].mark == PLACE_SOURCE_FILE) {
            add_source(&translation, inputs[i].contents);
        } else {
            add_place(&translation, &inputs[i], &translation.files[i]);
        }
    }
    memcpy(translation.table.items, &translation.header, sizeof translation.header);
    add_folders(&translation);
    /* The store names an odex by its key, and no job is told that. */
    const uint8_t no_key[ODEX_KEY_BYTES] = {0};
    bool is_written = odex_write(translation.inputs.items, translation.inputs.count, no_key,
                                 buffer_bytes(&translation.table), odex, error);
    buffer_free(&translation.table);
    buffer_free(&translation.empty_dex);
    for (size_t i = 0; i < count; i++) app_file_free(&translation.files[i]);
    arena_free(&translation.arena);
    return is_written;
}
