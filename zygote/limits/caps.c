#include "zygote/limits/caps.h"

#include "base/machine.h"

#include <sys/statvfs.h>

#define LARGEST_DISK_CAP_BYTES (16 * GIB)
enum { LARGEST_THREAD_CAP = 16384 };

static uint64_t disk_cap_bytes(const char *folder) {
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || !disk.f_blocks) return LARGEST_DISK_CAP_BYTES;
    return MIN(align_up(disk.f_blocks * disk.f_frsize / 4, MIB), LARGEST_DISK_CAP_BYTES);
}

void caps_complete(Limits *caps, const char *cache_folder) {
    if (!caps->is_set[LIMIT_MEMORY]) limits_set(caps, LIMIT_MEMORY, align_up(machine_memory_bytes() / 2, MIB));
    if (!caps->is_set[LIMIT_THREADS])
        limits_set(caps, LIMIT_THREADS, MIN(machine_task_count() / 2, LARGEST_THREAD_CAP));
    if (!caps->is_set[LIMIT_DISK]) limits_set(caps, LIMIT_DISK, disk_cap_bytes(cache_folder));
}

static uint64_t asked_heap_bytes(const JavaOptions *java) {
    if (java->maximum_heap_bytes) return java->maximum_heap_bytes;
    uint64_t share_bytes = java->maximum_heap_percent > 0
                               ? (uint64_t)((double)machine_memory_bytes() * java->maximum_heap_percent / 100)
                               : 0;
    return MAX(share_bytes, java->initial_heap_bytes);
}

Limits caps_apply(const Limits *caps, const RunOptions *options) {
    Limits limits = *caps;
    /* A caller who asks for a large heap means to use it, and the collector needs room beside it. */
    uint64_t heap_bytes = MIN(asked_heap_bytes(&options->java), 1024 * GIB);
    limits.amounts[LIMIT_MEMORY] = MAX(limits.amounts[LIMIT_MEMORY], align_up(heap_bytes + heap_bytes / 2, MIB));
    if (options->allow_all) limits.is_set[LIMIT_DISK] = false; /* the cap is on a temporary folder, and it has none */
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (options->limits.is_set[limit]) limits_set(&limits, limit, options->limits.amounts[limit]);
    }
    return limits;
}
