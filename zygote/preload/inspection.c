#include "zygote/preload/inspection.h"

#include "base/memory.h"
#include "base/texts.h"
#include "zygote/limits/usage.h"

#include <dirent.h>
#include <limits.h>
#include <linux/major.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

static bool is_harmless(int descriptors, const char *number) {
    char target[PATH_MAX] = "";
    struct stat status;
    if (readlinkat(descriptors, number, target, sizeof target - 1) < 0) return false;
    if (*target != '/') return text_equals(target, "anon_inode:[landlock-ruleset]");
    return fstatat(descriptors, number, &status, 0) == 0 &&
           (S_ISREG(status.st_mode) || (S_ISCHR(status.st_mode) && major(status.st_rdev) == MEM_MAJOR));
}

bool inspection_passes(pid_t pid, uint64_t *footprint_bytes, Error *error) {
    Footprint footprint = usage_footprint(pid);
    *footprint_bytes = footprint.private_bytes;
    if (footprint.thread_count > 1) return error_set(error, "its zygote has more than one thread");
    AUTO_FREE char *path = memory_format("/proc/%d/fd", pid);
    DIR *descriptors = opendir(path);
    if (!descriptors) return error_set_errno(error, "cannot look at its zygote");
    bool is_clean = true;
    for (struct dirent *entry; is_clean && (entry = readdir(descriptors));) {
        is_clean = *entry->d_name == '.' || is_harmless(dirfd(descriptors), entry->d_name);
    }
    closedir(descriptors);
    /* A process that has just been killed loses its descriptors as they are read. */
    return is_clean || !usage_footprint(pid).private_bytes || error_set(error, "its zygote holds a socket or a pipe");
}
