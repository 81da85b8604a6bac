#include "zygote/installed/hold.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "base/memory.h"
#include "base/texts.h"

#include <fcntl.h>

/* All the runs of one version share a lock, since the kernel goes through a file's locks to add one. */
struct CodeHold {
    char *folder;
    int lock;
    size_t count;
};

static HashTable holds;

static bool is_of_folder(const void *hold, const void *folder) {
    return text_equals(((const CodeHold *)hold)->folder, folder);
}

/* A folder cannot be opened for writing, so no one can have the write lock that would keep a hold out. */
CodeHold *code_hold_take(const char *code_folder) {
    CodeHold *hold = hash_table_find(&holds, hash_text(code_folder), is_of_folder, code_folder);
    if (!hold) {
        int lock = open(code_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (lock < 0 || fcntl(lock, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK}) != 0) {
            file_close(&lock);
            return NULL;
        }
        hold = memory_allocate(1, sizeof *hold);
        *hold = (CodeHold){.folder = memory_format("%s", code_folder), .lock = lock};
        hash_table_add(&holds, NULL, hash_text(code_folder), hold);
    }
    hold->count++;
    return hold;
}

void code_hold_release(CodeHold *hold) {
    if (--hold->count) return;
    hash_table_remove(&holds, hash_text(hold->folder), hold);
    file_close(&hold->lock);
    free(hold->folder);
    free(hold);
}

bool code_hold_exists(const char *code_folder) {
    AUTO_CLOSE int folder = open(code_folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct flock rival = {.l_type = F_WRLCK};
    return folder >= 0 && fcntl(folder, F_OFD_GETLK, &rival) == 0 && rival.l_type != F_UNLCK;
}
