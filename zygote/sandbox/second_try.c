#include "zygote/sandbox/second_try.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/texts.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_outer_rules;

void second_try_expect_outer_rules(void) {
    has_outer_rules = true;
}

static bool is_stream(int stream, int folder, const char *path) {
    struct stat named;
    if (text_equals(path, "/dev/tty")) return isatty(stream) && tcgetpgrp(stream) >= 0;
    return fstatat(folder, path, &named, 0) == 0 && file_is_open_as(stream, &named);
}

static int copy_stream(int folder, const char *path, int flags) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        int mode = fcntl(stream, F_GETFL) & O_ACCMODE;
        if ((mode != O_RDWR && mode != (flags & O_ACCMODE)) || !is_stream(stream, folder, path)) continue;
        if (flags & O_TRUNC && ftruncate(stream, 0) == 0) lseek(stream, 0, SEEK_SET);
        return fcntl(stream, flags & O_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
    }
    return -1;
}

/* To the supervisor, /proc/self would be its own entry, and /proc/net is a link into that. */
static int ask_supervisor(int folder, const char *path, int flags) {
    const char *own = text_after(path, text_after(path, "/proc/net/") ? "/proc" : "/proc/self");
    AUTO_FREE char *numbered = own ? memory_format("/proc/%d%s", getpid(), own) : NULL;
    struct open_how how = {.flags = (unsigned)flags & (O_DIRECTORY | O_CLOEXEC)};
    return (int)syscall(SYS_openat2, folder, numbered ? numbered : path, &how, sizeof how);
}

int second_try_open(int folder, const char *path, int flags) {
    int descriptor = has_outer_rules ? copy_stream(folder, path, flags) : -1;
    if (descriptor < 0 && !(flags & (O_ACCMODE | O_CREAT | O_TRUNC))) descriptor = ask_supervisor(folder, path, flags);
    if (descriptor < 0) errno = EACCES;
    return descriptor;
}
