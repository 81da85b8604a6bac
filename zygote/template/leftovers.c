#include "zygote/template/leftovers.h"

#include "base/texts.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* More would take long in any case, and could hide from the supervisor that the app had passed its cap. */
enum { ENTRY_LIMIT = 32, SIZE_LIMIT_BYTES = 256 * KIB };

typedef struct {
    int64_t entries, size_bytes;
} Allowance;

static const char *watched_folder;
static _Atomic bool has_created;

void leftovers_watch(const char *temporary_folder) {
    watched_folder = temporary_folder;
}

void leftovers_note_creation(const char *path) {
    if (watched_folder && text_after(path, watched_folder)) has_created = true;
}

static bool empty_folder(int parent, const char *name, Allowance *left);

static bool remove_entry(int folder, const char *name, Allowance *left) {
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return false;
    left->size_bytes -= status.st_blocks * S_BLKSIZE;
    if (--left->entries < 0 || left->size_bytes < 0) return false;
    if (!S_ISDIR(status.st_mode)) return unlinkat(folder, name, 0) == 0;
    return empty_folder(folder, name, left) && unlinkat(folder, name, AT_REMOVEDIR) == 0;
}

static bool empty_folder(int parent, const char *name, Allowance *left) {
    int descriptor = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (!folder) return false;
    bool is_removed = true;
    for (const struct dirent *entry; is_removed && (entry = readdir(folder));) {
        is_removed = text_equals(entry->d_name, ".") || text_equals(entry->d_name, "..") ||
                     remove_entry(descriptor, entry->d_name, left);
    }
    closedir(folder);
    return is_removed;
}

void leftovers_remove(void) {
    if (has_created) empty_folder(AT_FDCWD, watched_folder, &(Allowance){ENTRY_LIMIT, SIZE_LIMIT_BYTES});
}
