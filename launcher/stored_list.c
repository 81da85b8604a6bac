#include "launcher/stored_list.h"

#include "base/file.h"
#include "base/program.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

const char *stored_list_prepare(const char *path, const char *private_folder, const char *jdk, const char *cache_folder,
                                Arena *arena, Error *error) {
    const char *arguments[] = {
        arena_format(arena, "%s/roe-preloaded-classes", private_folder), "--store", jdk, cache_folder, path, NULL};
    AUTO_CLOSE int list = open(path, O_RDONLY | O_CLOEXEC); /* here, since it may be one of our own descriptors */
    int ends[2];
    if (list < 0 || pipe2(ends, O_CLOEXEC) != 0) {
        error_set_errno(error, "cannot read %s", path);
        return NULL;
    }
    AUTO_CLOSE int answer = ends[0];
    pid_t pid = program_start(&(Program){arguments, NULL, (const int[]){list, ends[1], STDERR_FILENO}, 3}, error);
    close(ends[1]);
    if (pid < 0) return NULL;
    SCOPED_BUFFER(stored);
    bool has_answer = file_read_descriptor(answer, &stored) && stored.count;
    waitpid(pid, NULL, 0);
    if (has_answer) return arena_format(arena, "%s", buffer_text(&stored));
    error_set(error, "no zygote was started with %s", path);
    return NULL;
}
