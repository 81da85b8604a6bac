/* roe-build-image: boots the class library, preloads and compiles it, and writes the VM out as the boot image. */
#include "base/paths.h"
#include "base/texts.h"
#include "compiler/compiler.h"
#include "libcore/boot/boot_files.h"
#include "libcore/preload/preload.h"
#include "runtime/vm.h"

#include <libgen.h>
#include <unistd.h>

#define USAGE "usage: roe-build-image JAVA_HOME BOOT_ODEX OUTPUT [LIST] [-verbose:compiler]"

enum { JAVA_HOME, BOOT_ODEX, OUTPUT, LIST };

static const char *resolve(const char *path, Arena *arena, Error *error) {
    const char *resolved = paths_resolve(path, arena);
    if (!resolved) error_set_errno(error, "%s", path);
    return resolved;
}

static bool build(Texts words, Error *error) {
    static Preloader preloader;
    Arena *arena = &preloader.arena;
    TrainingFolders *folders = &preloader.folders;
    compiler_options.is_verbose = words.count && text_equals(words.items[words.count - 1], "-verbose:compiler");
    words.count -= compiler_options.is_verbose;
    if (words.count != LIST && words.count != LIST + 1) return error_set(error, USAGE);
    PreloadList list = {0};
    if (!(folders->inputs = paths_private_folder(arena, error)) ||
        !(folders->java_home = resolve(words.items[JAVA_HOME], arena, error)) ||
        !(folders->scratch = resolve(dirname(arena_format(arena, "%s", words.items[OUTPUT])), arena, error)) ||
        (words.count > LIST && !preload_list_read(words.items[LIST], arena, &list, error))) {
        return false;
    }
    Thread *self = preload_begin(&preloader, words.items[BOOT_ODEX], list.replaces_built_in, error);
    ImageContents contents;
    ImageKey key;
    return self && preload_finish(self, &preloader, &list, &contents, error) &&
           boot_image_key(folders->java_home, VM->boot_odex.bytes.size, &key, error) &&
           image_write(words.items[OUTPUT], &key, &contents, error);
}

int main(__attribute__((unused)) int argument_count, char **arguments) {
    Error error;
    if (build(texts_over(arguments + 1), &error)) _exit(EXIT_SUCCESS);
    report("%s", error.message);
    _exit(EXIT_ROE_FAILED);
}
