/* roe-manifest-job confined|unconfined PLACE...
 *
 * Writes the note of each file, as cache/store_jobs.h describes. Descriptor 3 is the directory for relative paths.
 * The launch of a new jar waits for this, so it is one small process, and it stores nothing. */
#include "base/file.h"
#include "cache/jar_note.h"
#include "zygote/sandbox/pure_job.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { DIRECTORY_DESCRIPTOR = 3, FIRST_PLACE_ARGUMENT = 2 };

static const char *path_of(Texts arguments, size_t index) {
    return arguments.items[index] + 1; /* after its PlaceMark */
}

static bool map_file(const char *path, Bytes *contents, Error *error) {
    AUTO_CLOSE int descriptor = openat(DIRECTORY_DESCRIPTOR, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0) return file_map_descriptor(descriptor, path, contents, error);
    /* To the class library, a file that it may not read is an empty place. */
    return errno == EACCES || error_set_errno(error, "%s", path);
}

static bool run(Texts arguments, Arena *arena, Error *error) {
    if (arguments.count <= FIRST_PLACE_ARGUMENT) return error_set(error, "roe-manifest-job is for roe's own use");
    Bytes *contents = ARENA_ARRAY(arena, Bytes, arguments.count);
    size_t input_bytes = 0;
    for (size_t i = FIRST_PLACE_ARGUMENT; i < arguments.count; i++) {
        if (!map_file(path_of(arguments, i), &contents[i], error)) return false;
        input_bytes += contents[i].size;
    }
    if (!pure_job_confine(input_bytes, !text_equals(arguments.items[1], "unconfined"), error)) return false;
    for (size_t i = FIRST_PLACE_ARGUMENT; i < arguments.count; i++) {
        SCOPED_BUFFER(note);
        jar_note_write(path_of(arguments, i), contents[i], &note);
        uint32_t size_bytes = (uint32_t)note.count;
        if (!file_write_all(STDOUT_FILENO, &size_bytes, sizeof size_bytes) ||
            !file_write_all(STDOUT_FILENO, note.items, note.count)) {
            return error_set_errno(error, "cannot pass on a manifest");
        }
    }
    return true;
}

int main(__attribute__((unused)) int argument_count, char **arguments) {
    static Arena arena; /* lasts as long as the process */
    Error error;
    if (run(texts_over(arguments), &arena, &error)) _exit(EXIT_SUCCESS);
    report("%s", error.message);
    _exit(EXIT_ROE_FAILED);
}
