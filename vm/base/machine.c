#include "base/machine.h"

#include "base/file.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

/* A file that is absent, or says "max", sets no bound. */
static size_t within_bounds(size_t amount, const char *const *paths, size_t path_count) {
    for (size_t i = 0; i < path_count; i++) {
        SCOPED_BUFFER(text);
        Error absent;
        size_t bound = file_read(paths[i], &text, &absent) ? strtoull(buffer_text(&text), NULL, 10) : 0;
        if (bound) amount = MIN(amount, bound);
    }
    return amount;
}

size_t machine_memory_bytes(void) {
    static const char *const bounds[] = {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"};
    struct sysinfo machine;
    return within_bounds(sysinfo(&machine) == 0 ? machine.totalram * machine.mem_unit : GIB, bounds, COUNT_OF(bounds));
}

size_t machine_task_count(void) {
    static const char *const bounds[] = {"/proc/sys/kernel/pid_max", "/proc/sys/kernel/threads-max",
                                         "/sys/fs/cgroup/pids.max", "/sys/fs/cgroup/pids/pids.max"};
    struct rlimit limit;
    return within_bounds(getrlimit(RLIMIT_NPROC, &limit) == 0 ? limit.rlim_max : SIZE_MAX, bounds, COUNT_OF(bounds));
}
