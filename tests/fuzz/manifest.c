/* A jar's manifest, alone or in its archive: the ZIP directory, from memory and from a file; the entries' names,
 * versions and sizes; the index; and the odex of a jar or an APK. */
#include "base/file.h"
#include "cache/app_odex.h"
#include "classfile/jar.h"
#include "tests/fuzz/support/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

/* Unpacking is zlib's work, and more of it would only slow the search. */
#define UNPACKED_LIMIT_BYTES (64 * KIB)

static void check_manifest(const Manifest *manifest) {
    fuzz_touch_text(manifest->main_class);
    VECTOR_FOR_EACH (path, &manifest->class_path) {
        CHECK(*path && **path);
        fuzz_touch_text(*path);
    }
}

/* Returns a sum of what could be read. */
static uint64_t read_archive(ZipSource source) {
    SCOPED_JAR(jar);
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(contents);
    Error error;
    if (!jar_open_source(source, &jar, &error)) return 0;
    uint64_t sum = 1 + jar.entries.count;
    check_manifest(&jar.manifest);
    VECTOR_FOR_EACH (place, &jar.entries) {
        const JarEntry *entry = *place;
        CHECK(jar_find(&jar, entry->name) == entry);
        const char *name = jar_lookup_name(&jar, entry, &arena);
        CHECK(!name || text_ends_with(entry->name, name));
        if (entry->size_bytes > UNPACKED_LIMIT_BYTES && entry->size_bytes <= JAR_ENTRY_LIMIT_BYTES) continue;
        if (!jar_read(&jar, entry, &contents, &error)) continue;
        CHECK(contents.count == entry->size_bytes);
        sum += contents.count;
    }
    return sum;
}

static void read_archive_both_ways(Bytes input) {
    AUTO_CLOSE int file = memfd_create("archive", MFD_CLOEXEC);
    CHECK(write(file, input.bytes, input.size) == (ssize_t)input.size);
    CHECK(read_archive((ZipSource){input.bytes, -1, input.size}) == read_archive((ZipSource){NULL, file, input.size}));
}

static void make_odex(Bytes input, const char *path) {
    SCOPED_BUFFER(bytes);
    Odex odex;
    Error error;
    if (!app_odex_translate(&(AppInput){PLACE_GIVEN_FILE, path, input}, 1, TRANSLATE_ALL, &bytes, &error)) return;
    CHECK(odex_open(buffer_bytes(&bytes), &odex, &error) && odex_is_intact(&odex));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size_bytes) {
    Bytes input = {bytes, size_bytes};
    if (zip_has_end_record(input)) {
        read_archive_both_ways(input);
        make_odex(input, size_bytes % 2 ? "app.apk" : "app.jar");
    } else {
        SCOPED_ARENA(arena);
        Manifest manifest = manifest_parse(input, &arena);
        check_manifest(&manifest);
    }
    return 0;
}
