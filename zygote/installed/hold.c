#include "zygote/installed/hold.h"

#include "base/file.h"

#include <fcntl.h>

/* A folder cannot be opened for writing, so no one can have the write lock that would keep a hold out. */
int code_hold_take(const char *code_folder) {
    int folder = open(code_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || fcntl(folder, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0) return folder;
    file_close(&folder);
    return -1;
}

bool code_hold_exists(const char *code_folder) {
    AUTO_CLOSE int folder = open(code_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct flock rival = {.l_type = F_WRLCK};
    return folder >= 0 && fcntl(folder, F_OFD_GETLK, &rival) == 0 && rival.l_type != F_UNLCK;
}
