#include "libcore/class_path/class_path_jars.h"

#include "base/file.h"
#include "cache/app_odex.h"
#include "classfile/translate.h"

#include <fcntl.h>
#include <unistd.h>

/* A jar up to this size is read whole, and keeps no descriptor. */
#define SMALL_JAR_BYTES (64 * KIB)
/* The class library unpacks a larger entry, into the heap, where the app's limits apply. */
#define CLASS_FILE_LIMIT_BYTES (8 * MIB)

typedef VECTOR(AppInput) Inputs;

static Arena arena;
static Inputs opened;
static HashTable origins;

/* Not a mapping, which would fault if the file were cut short meanwhile. */
static Bytes read_whole(int descriptor, Arena *owner) {
    SCOPED_BUFFER(contents);
    if (!file_read_descriptor(descriptor, &contents)) return (Bytes){0};
    return (Bytes){arena_copy(owner, contents.items, contents.count), contents.count};
}

static int open_regular_file(const char *path, struct stat *status) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 || (fstat(descriptor, status) == 0 && S_ISREG(status->st_mode))) return descriptor;
    close(descriptor);
    return -1;
}

static const Jar *open_jar(ZipSource source) {
    Jar *jar = ARENA_NEW(&arena, Jar);
    Error error;
    if (jar_open_source(source, jar, &error)) return jar;
    jar_close(jar);
    return NULL;
}

/* Gives it a jar, or else its contents. Returns false if it cannot be opened. */
static bool open_input(AppInput *input) {
    struct stat status;
    int descriptor = open_regular_file(input->path, &status);
    if (descriptor < 0) return false;
    bool is_small = (size_t)status.st_size <= SMALL_JAR_BYTES;
    if (!is_small) input->jar = open_jar((ZipSource){NULL, descriptor, (uint64_t)status.st_size});
    if (input->jar) return true;
    input->contents = read_whole(descriptor, &arena);
    close(descriptor);
    if (is_small) input->jar = open_jar((ZipSource){input->contents.bytes, -1, input->contents.size});
    return true;
}

static bool make_odex(const Inputs *inputs, Odex *odex) {
    static Buffer bytes; /* lasts as long as the process */
    Error error;
    bytes.count = 0;
    return inputs->count && app_odex_translate(inputs->items, inputs->count, TRANSLATE_ONLY_DEX, &bytes, &error) &&
           odex_open(buffer_bytes(&bytes), odex, &error);
}

static void close_all(void) {
    VECTOR_FOR_EACH (input, &opened) {
        if (!input->jar) continue;
        Jar *jar = (Jar *)input->jar;
        file_close(&jar->source.descriptor);
        jar_close(jar);
    }
    opened = (Inputs){0};
    arena_free(&arena);
}

bool class_path_jars_open(const Texts *places, Odex *odex) {
    bool is_open = true;
    VECTOR_FOR_EACH (place, places) {
        AppInput input = {.mark = (PlaceMark) * *place, .path = *place + 1};
        if (input.mark == PLACE_SOURCE_FILE) continue;
        is_open = is_open && (!place_mark_is_file(input.mark) || open_input(&input));
        VECTOR_PUSH_IN(&arena, &opened, input);
    }
    if (is_open && make_odex(&opened, odex)) return true;
    close_all();
    return false;
}

bool class_path_jars_index_dex(const Texts *class_path, Odex *odex) {
    SCOPED_ARENA(scratch);
    Inputs inputs = {0};
    VECTOR_FOR_EACH (path, class_path) {
        struct stat status;
        if (stat(*path, &status) != 0 || !S_ISREG(status.st_mode)) continue;
        AUTO_CLOSE int descriptor = open_regular_file(*path, &status);
        if (descriptor < 0) continue;
        AppInput input = {.mark = PLACE_GIVEN_FILE, .path = *path, .contents = read_whole(descriptor, &scratch)};
        VECTOR_PUSH_IN(&scratch, &inputs, input);
    }
    return make_odex(&inputs, odex);
}

const Jar *class_path_jars_take(size_t place_number, const char *origin) {
    const Jar *jar = place_number < opened.count ? opened.items[place_number].jar : NULL;
    if (jar) hash_table_add(&origins, &arena, hash_word((uintptr_t)origin), (void *)origin);
    return jar;
}

static bool is_same(const void *entry, const void *key) {
    return entry == key;
}

bool class_path_jars_include(const char *origin) {
    return hash_table_find(&origins, hash_word((uintptr_t)origin), is_same, origin);
}

const char *class_path_jars_name_entry(Arena *scratch, const char *descriptor) {
    size_t length = strlen(descriptor) - strlen("L;");
    char *name = memcpy(ARENA_ARRAY(scratch, char, length + sizeof ".class"), descriptor + 1, length);
    memcpy(name + length, ".class", sizeof ".class");
    return name;
}

bool class_path_jars_have_class(const char *descriptor) {
    SCOPED_ARENA(scratch);
    const char *name = opened.count ? class_path_jars_name_entry(&scratch, descriptor) : NULL;
    VECTOR_FOR_EACH (input, &opened) {
        if (input->jar && jar_find_newest(input->jar, name)) return true;
    }
    return false;
}

bool class_path_jars_read(const Jar *jar, const JarEntry *entry, const char *descriptor, Buffer *class_file) {
    Error error;
    Bytes name;
    return !text_after(descriptor, "Ljava/") && entry->size_bytes <= CLASS_FILE_LIMIT_BYTES &&
           jar_read(jar, entry, class_file, &error) && translate_peek_name(buffer_bytes(class_file), &name, &error) &&
           name.size + strlen("L;") == strlen(descriptor) && memcmp(name.bytes, descriptor + 1, name.size) == 0;
}

bool class_path_jars_can_translate(Bytes class_file) {
    SCOPED_BUFFER(dex);
    Error error;
    return translate_class(class_file, &(TranslateOptions){0}, &dex, &error);
}
