#include "zygote/limits/survey.h"

#include "base/file.h"
#include "base/hash_table.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

enum {
    ENTRIES_PER_STEP = 512,
    DEPTH_LIMIT = 64,
    STAT_BLOCK_BYTES = 512,
    SMALLEST_ENTRY_BYTES = 4 * KIB,
    PIPE_BYTES = 64 * KIB,
    UNIX_SOCKET_BYTES = 208 * KIB,
    PROC_PATH_BYTES = 48,
};

typedef struct {
    uint64_t device, inode;
} FileId;

struct Survey {
    SurveyPlan plan;
    Arena arena;
    Pids threads;
    SurveyTotals totals;
    HashTable counted; /* of FileId: a file may be met twice, by a hard link, a rename or a descriptor */

    size_t next_root, next_thread;
    DIR *folders[DEPTH_LIMIT];
    size_t depth;
    DIR *descriptors;
    FILE *mappings;
    char *line;
    size_t line_capacity;
};

static bool is_same_file(const void *entry, const void *key) {
    return memcmp(entry, key, sizeof(FileId)) == 0;
}

static bool is_new(Survey *survey, dev_t device, ino_t inode) {
    FileId id = {device, inode};
    uint32_t hash = hash_word(inode ^ device << 32);
    if (hash_table_find(&survey->counted, hash, is_same_file, &id)) return false;
    hash_table_add(&survey->counted, NULL, hash, arena_copy(&survey->arena, &id, sizeof id));
    return true;
}

static uint64_t cost_bytes(const struct stat *status) {
    return MAX((uint64_t)status->st_blocks * STAT_BLOCK_BYTES, SMALLEST_ENTRY_BYTES);
}

/* The folders */

static void enter(Survey *survey, int parent, const char *name) {
    int descriptor =
        survey->depth < DEPTH_LIMIT ? openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC) : -1;
    DIR *folder = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (folder) {
        survey->folders[survey->depth++] = folder;
    } else if (survey->depth == DEPTH_LIMIT || errno == EACCES) {
        survey->totals.hidden_count++;
    }
}

static void count_entry(Survey *survey, int parent, const char *name) {
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        survey->totals.hidden_count += errno == EACCES;
        return;
    }
    if (!is_new(survey, status.st_dev, status.st_ino)) {
        if (status.st_nlink > 1 && S_ISREG(status.st_mode)) survey->totals.disk_bytes += SMALLEST_ENTRY_BYTES;
        return;
    }
    survey->totals.disk_bytes += cost_bytes(&status) - (survey->depth ? 0 : SMALLEST_ENTRY_BYTES);
    if (S_ISDIR(status.st_mode)) enter(survey, parent, name);
}

static void count_next_entry(Survey *survey) {
    DIR *folder = survey->folders[survey->depth - 1];
    const struct dirent *entry = readdir(folder);
    if (!entry) {
        closedir(survey->folders[--survey->depth]);
    } else if (!text_equals(entry->d_name, ".") && !text_equals(entry->d_name, "..")) {
        count_entry(survey, dirfd(folder), entry->d_name);
    }
}

/* The processes */

static bool is_below_a_root(const Survey *survey, const char *path) {
    VECTOR_FOR_EACH (root, &survey->plan.roots) {
        const char *rest = text_after(path, *root);
        /* /proc/PID/maps escapes a newline, so there such a root cannot be recognised. */
        if ((rest && *rest == '/') || strchr(*root, '\n')) return true;
    }
    return false;
}

/* A jar that its owner has replaced is deleted and open too, but not the app's doing. */
static void count_deleted_file(Survey *survey, const char *name, const struct stat *status) {
    char path[PATH_MAX] = "";
    bool is_too_long = readlinkat(dirfd(survey->descriptors), name, path, sizeof path - 1) < 0 && errno == ENAMETOOLONG;
    if (text_after(path, "/memfd:")) {
        survey->totals.memory_file_bytes += cost_bytes(status);
    } else if (is_too_long || is_below_a_root(survey, path)) {
        survey->totals.disk_bytes += cost_bytes(status);
    }
}

static bool is_unix_socket(const Survey *survey, const char *name) {
    AUTO_FREE char *path = memory_format("/proc/%d/fd/%s", survey->threads.items[survey->next_thread - 1], name);
    char protocol[PROC_PATH_BYTES] = "";
    return getxattr(path, "system.sockprotoname", protocol, sizeof protocol - 1) > 0 && text_after(protocol, "UNIX");
}

static void count_next_descriptor(Survey *survey) {
    const struct dirent *entry = readdir(survey->descriptors);
    if (!entry) {
        closedir(survey->descriptors);
        survey->descriptors = NULL;
        return;
    }
    struct stat status;
    if (fstatat(dirfd(survey->descriptors), entry->d_name, &status, 0) != 0) return;
    if (!survey_counts_descriptor(&status) || !is_new(survey, status.st_dev, status.st_ino)) return;
    if (S_ISREG(status.st_mode)) {
        count_deleted_file(survey, entry->d_name, &status);
    } else if (S_ISFIFO(status.st_mode)) {
        survey->totals.buffer_bytes += PIPE_BYTES;
    } else if (is_unix_socket(survey, entry->d_name)) {
        survey->totals.buffer_bytes += UNIX_SOCKET_BYTES;
    }
}

/* A line is START-END RIGHTS OFFSET MAJOR:MINOR INODE PATH. Only root may ask for such a file's size, so the mapping's
 * end stands for it. */
static void count_next_mapping(Survey *survey) {
    if (getline(&survey->line, &survey->line_capacity, survey->mappings) < 0) {
        fclose(survey->mappings);
        survey->mappings = NULL;
        return;
    }
    char *next = survey->line;
    if (!text_ends_with(next, " (deleted)\n")) return;
    uint64_t start = strtoull(next, &next, 16), end = strtoull(next + 1, &next, 16);
    uint64_t offset = strtoull(next + sizeof " rwxp", &next, 16);
    unsigned major = (unsigned)strtoul(next, &next, 16), minor = (unsigned)strtoul(next + 1, &next, 16);
    ino_t inode = strtoull(next, &next, 10);
    if (is_below_a_root(survey, next + strspn(next, " ")) && is_new(survey, makedev(major, minor), inode)) {
        survey->totals.disk_bytes += offset + (end - start);
    }
}

static void open_process(Survey *survey, pid_t thread) {
    char path[PROC_PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/fd", thread);
    survey->descriptors = opendir(path);
    snprintf(path, sizeof path, "/proc/%d/maps", thread);
    if (survey->plan.includes_mappings) survey->mappings = fopen(path, "re");
}

Survey *survey_new(const SurveyPlan *plan, const Pids *threads) {
    Survey *survey = memory_allocate(1, sizeof *survey);
    survey->plan = *plan;
    VECTOR_FOR_EACH (thread, threads) VECTOR_PUSH_IN(&survey->arena, &survey->threads, *thread);
    VECTOR_FOR_EACH (descriptor, &plan->given) {
        struct stat status;
        /* A closed stream's stand-in is the working directory, which may well be a root. */
        if (fstat(*descriptor, &status) == 0 && !S_ISDIR(status.st_mode)) is_new(survey, status.st_dev, status.st_ino);
    }
    return survey;
}

bool survey_step(Survey *survey) {
    for (int i = 0; i < ENTRIES_PER_STEP; i++) {
        if (survey->depth) {
            count_next_entry(survey);
        } else if (survey->next_root < survey->plan.roots.count) {
            count_entry(survey, AT_FDCWD, survey->plan.roots.items[survey->next_root++]);
        } else if (survey->descriptors) {
            count_next_descriptor(survey);
        } else if (survey->mappings) {
            count_next_mapping(survey);
        } else if (survey->next_thread < survey->threads.count) {
            open_process(survey, survey->threads.items[survey->next_thread++]);
        } else {
            return true;
        }
    }
    return false;
}

SurveyTotals survey_totals(const Survey *survey) {
    return survey->totals;
}

void survey_free(Survey *survey) {
    if (!survey) return;
    while (survey->depth) closedir(survey->folders[--survey->depth]);
    if (survey->descriptors) closedir(survey->descriptors);
    if (survey->mappings) fclose(survey->mappings);
    free(survey->line);
    hash_table_free(&survey->counted);
    arena_free(&survey->arena);
    free(survey);
}
