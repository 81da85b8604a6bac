#include "tests/fuzz/support/folder.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/texts.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <grp.h>
#include <libgen.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char *folder;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

const char *fuzz_folder(void) {
    if (folder) return folder;
    const char *parent = getenv("TMPDIR");
    folder = memory_format("%s/roe-fuzz.XXXXXX", parent ? parent : P_tmpdir);
    CHECK(mkdtemp(folder));
    atexit(remove_folder);
    return folder;
}

static char *confine(const char *path) {
    return memory_format("%s/%s", fuzz_folder(), strstr(path, "..") ? "absent" : path);
}

void fuzz_folder_write(const char *name, Bytes contents) {
    AUTO_FREE char *path = confine(name);
    AUTO_FREE char *parent = confine(name);
    mkdir(dirname(parent), S_IRWXU);
    /* Some file systems flush a file that was emptied and written again, so it is cut afterwards instead. */
    AUTO_CLOSE int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    CHECK(file >= 0 && file_write_all(file, contents.bytes, contents.size));
    CHECK(ftruncate(file, (off_t)contents.size) == 0);
}

int confined_open(const char *path, int flags) {
    CHECK((flags & O_ACCMODE) == O_RDONLY && !(flags & O_CREAT));
    AUTO_FREE char *real = confine(path);
    return open(real, flags);
}

int confined_access(const char *path, int mode) {
    AUTO_FREE char *real = confine(path);
    return access(real, mode);
}

int confined_stat(const char *path, struct stat *status) {
    AUTO_FREE char *real = confine(path);
    return stat(real, status);
}

int confined_scandir(const char *path, struct dirent ***entries, int (*is_wanted)(const struct dirent *),
                     int (*compare)(const struct dirent **, const struct dirent **)) {
    AUTO_FREE char *real = confine(path);
    return scandir(real, entries, is_wanted, compare);
}

struct passwd *confined_getpwnam(const char *name) {
    static struct passwd root;
    return text_equals(name, "root") ? &root : NULL;
}

struct group *confined_getgrnam(const char *name) {
    static struct group root;
    return text_equals(name, "root") ? &root : NULL;
}
