/* roe-folder-job ALLOWANCE FOLDER...
 *
 * Writes each folder's digest as a StoreName, or nothing if together they have more entries than the allowance: see
 * cache/store_folder.h. Descriptor 3 is the directory for relative paths. A launch waits for this, so it is one small
 * process. It opens no file. */
#include "base/file.h"
#include "cache/store_folder.h"

#include <unistd.h>

enum { DIRECTORY_DESCRIPTOR = 3, FIRST_FOLDER_ARGUMENT = 2 };

static bool run(Texts arguments, Arena *arena, Error *error) {
    if (arguments.count <= FIRST_FOLDER_ARGUMENT) return error_set(error, "roe-folder-job is for roe's own use");
    size_t allowance = strtoul(arguments.items[1], NULL, 10);
    SCOPED_BUFFER(digests);
    for (size_t i = FIRST_FOLDER_ARGUMENT; i < arguments.count; i++) {
        FolderListing listing;
        if (!store_folder_list(DIRECTORY_DESCRIPTOR, arguments.items[i], &allowance, arena, &listing)) return true;
        buffer_append(&digests, &listing.digest, sizeof listing.digest);
    }
    return file_write_all(STDOUT_FILENO, digests.items, digests.count) ||
           error_set_errno(error, "cannot pass on a folder's digest");
}

int main(__attribute__((unused)) int argument_count, char **arguments) {
    static Arena arena; /* lasts as long as the process */
    Error error;
    if (run(texts_over(arguments), &arena, &error)) _exit(EXIT_SUCCESS);
    report("%s", error.message);
    _exit(EXIT_ROE_FAILED);
}
