/* roe-build-image: boots the class library, preloads and compiles it, and writes the VM out as the boot image. */
#include "base/paths.h"
#include "base/texts.h"
#include "compiler/compiler.h"
#include "libcore/boot_files.h"
#include "libcore/preload.h"
#include "runtime/thread.h"
#include "runtime/vm.h"

#include <libgen.h>
#include <limits.h>
#include <unistd.h>

static bool build(char **arguments, Arena *arena, Error *error) {
    const char *inputs = paths_private_folder(arena, error);
    const char *java_home = realpath(arguments[1], arena_allocate(arena, PATH_MAX, 1));
    if (!java_home) return error_set_errno(error, "%s", arguments[1]);
    char *output_folder = dirname(arena_format(arena, "%s", arguments[3]));
    const char *scratch = realpath(output_folder, arena_allocate(arena, PATH_MAX, 1));
    if (!scratch) return error_set_errno(error, "%s", output_folder);
    if (!inputs || !vm_reserve(arguments[2], error)) return false;
    /* Nothing of the builder's surroundings should reach the image. In this locale the class library can name its
     * inputs, whatever letters their paths have. */
    static char *environment[] = {"LC_ALL=C.UTF-8", NULL};
    environ = environment;
    Thread *self = thread_attach(error);
    ImageContents contents;
    ImageKey key;
    return self && preload(self, &(TrainingFolders){java_home, inputs, scratch}, &contents, error) &&
           boot_image_key(java_home, VM->boot_odex.bytes.size, &key, error) &&
           image_write(arguments[3], &key, &contents, error);
}

int main(int argument_count, char **arguments) {
    static Arena arena;
    Error error;
    compiler_options.is_verbose = argument_count == 5 && text_equals(arguments[4], "-verbose:compiler");
    if (argument_count == 4 + compiler_options.is_verbose
            ? build(arguments, &arena, &error)
            : error_set(&error, "usage: roe-build-image JAVA_HOME BOOT_ODEX OUTPUT [-verbose:compiler]")) {
        _exit(EXIT_SUCCESS);
    }
    report("%s", error.message);
    _exit(EXIT_ROE_FAILED);
}
