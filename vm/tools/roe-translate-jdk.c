/* roe-translate-jdk: makes the boot odex from a JDK, or writes out an odex's DEX files for other tools to read. */
#include "base/file.h"
#include "base/texts.h"
#include "cache/boot_odex.h"

static const char usage[] = "usage: roe-translate-jdk JAVA_HOME OUTPUT [MODULE=CLASS_FOLDER...]\n"
                            "            roe-translate-jdk --extract ODEX FOLDER";

static bool translate(const char *java_home, const char *output, char *const *rest, Arena *arena, Error *error) {
    VECTOR(ModulePatch) patches = {0};
    for (; *rest; rest++) {
        const char *equals = strchr(*rest, '=');
        if (!equals) return error_set(error, "%s", usage);
        VECTOR_PUSH_IN(arena, &patches,
                       (ModulePatch){arena_copy_text(arena, *rest, (size_t)(equals - *rest)), equals + 1});
    }
    SCOPED_BUFFER(odex);
    return boot_odex_build(java_home, patches.items, patches.count, &odex, error) &&
           file_replace(output, buffer_bytes(&odex), error);
}

static bool extract(const char *path, const char *folder, Arena *arena, Error *error) {
    CLEANUP(file_unmap) Bytes bytes = {0};
    Odex odex;
    if (!file_map(path, &bytes, error)) return false;
    if (!odex_open(bytes, &odex, error)) return error_prefix(error, "%s", path);
    if (!odex_is_intact(&odex)) return error_set(error, "%s: the file is damaged", path);
    for (uint32_t number = 0; number < odex.dex_count; number++) {
        OdexDex dex;
        odex_dex(&odex, number, &dex);
        const char *name = arena_format(arena, "%s/%03u-%s.dex", folder, number, basename(dex.origin));
        if (!file_replace(name, (Bytes){dex.file.bytes, dex.file.size_bytes}, error)) return false;
    }
    return true;
}

int main(int argument_count, char **arguments) {
    SCOPED_ARENA(arena);
    Error error;
    bool is_done;
    if (argument_count == 4 && text_equals(arguments[1], "--extract")) {
        is_done = extract(arguments[2], arguments[3], &arena, &error);
    } else if (argument_count >= 3 && arguments[1][0] != '-') {
        is_done = translate(arguments[1], arguments[2], arguments + 3, &arena, &error);
    } else {
        is_done = error_set(&error, "%s", usage);
    }
    if (!is_done) report("%s", error.message);
    return is_done ? EXIT_SUCCESS : EXIT_ROE_FAILED;
}
