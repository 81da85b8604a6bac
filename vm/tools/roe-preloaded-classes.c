/* roe-preloaded-classes: the program behind `roe preloaded-classes`.
 *
 * `roe-preloaded-classes --store JAVA_HOME CACHE NAME` serves launcher/stored_list.h. It reads the list from its input,
 * and prints the stored list's path once that has a boot image. */
#include "base/file.h"
#include "libcore/preload/list_images.h"
#include "tools/lists/list_command.h"

#include <limits.h>
#include <unistd.h>

enum { MODE, JAVA_HOME, CACHE, NAME, STORE_WORD_COUNT };

static bool store(const char **words, Error *error) {
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(text);
    PreloadList list = {0};
    if (!file_read_descriptor(STDIN_FILENO, &text)) return error_set_errno(error, "cannot read %s", words[NAME]);
    if (!preload_list_parse(&text, words[NAME], &arena, &list, error)) return false;
    BootRequest request = {.java_home = words[JAVA_HOME],
                           .cache_folder = words[CACHE],
                           .stored_list = list_images_store(&list, words[CACHE], &arena, error)};
    BootFiles files;
    if (!request.stored_list || !boot_files_find(request.java_home, request.cache_folder, &arena, &files, error) ||
        !list_images_choose(&request, &files, error)) {
        return false;
    }
    char resolved[PATH_MAX];
    return (realpath(request.stored_list, resolved) && file_write_all(STDOUT_FILENO, resolved, strlen(resolved))) ||
           error_set_errno(error, "%s", request.stored_list);
}

int main(int count, char **arguments) {
    Error error;
    Texts words = texts_over(arguments + 1);
    bool stores = words.count == STORE_WORD_COUNT && text_equals(words.items[MODE], "--store");
    if (stores ? store(words.items, &error) : list_command(texts_over(arguments + MIN(count, 2)), &error))
        _exit(EXIT_SUCCESS);
    report("%s", error.message);
    _exit(EXIT_ROE_FAILED);
}
