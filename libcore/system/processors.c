#include "libcore/system/processors.h"

#include "base/file.h"
#include "base/texts.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

static int64_t quota_processors = INT32_MAX;

/* Empty if the file cannot be read. */
static const char *read_text(Arena *arena, const char *folder, const char *name) {
    SCOPED_BUFFER(contents);
    Error unread;
    if (!file_read(arena_format(arena, "%s/%s", folder, name), &contents, &unread)) return "";
    return arena_copy_text(arena, buffer_text(&contents), contents.count);
}

/* With no quota, version 2 says "max" and version 1 says -1. */
static void apply_quota(Arena *arena, const char *folder, bool is_version_2) {
    char *rest;
    int64_t quota = strtoll(read_text(arena, folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us"), &rest, 10);
    if (quota <= 0) return;
    int64_t period = strtoll(is_version_2 ? rest : read_text(arena, folder, "cpu.cfs_period_us"), NULL, 10);
    if (period > 0) quota_processors = MIN(quota_processors, (quota + period - 1) / period);
}

/* Each line is NUMBER:CONTROLLERS:PATH. A group is bound by its ancestors, and a container may see only the last. */
static void read_quota(void) {
    SCOPED_ARENA(arena);
    Texts lines = {0};
    texts_split(&lines, &arena, read_text(&arena, "/proc/self", "cgroup"), '\n');
    VECTOR_FOR_EACH (line, &lines) {
        bool is_version_2 = text_after(*line, "0::") != NULL;
        const char *path = strstr(*line, ":/");
        if (!path || !(is_version_2 || strstr(*line, ":cpu:") || strstr(*line, ":cpu,"))) continue;
        const char *root = is_version_2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
        char *folder = arena_format(&arena, "%s%s", root, path[2] ? path + 1 : "");
        for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = 0) apply_quota(&arena, folder, is_version_2);
    }
}

int32_t processors_available(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_quota);
    cpu_set_t allowed;
    int64_t count =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int32_t)MIN(count, quota_processors);
}
