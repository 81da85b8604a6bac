#include "zygote/limits/usage.h"

#include "base/file.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Places among the fields of /proc/PID/stat, as proc(5) numbers them. */
enum {
    STAT_STATE = 3,
    STAT_FLAGS = 9,
    STAT_MINOR_FAULTS = 10,
    STAT_CHILD_USER_TICKS = 16,
    STAT_CHILD_SYSTEM_TICKS = 17
};
enum { FORKED_WITHOUT_EXEC = 0x40, PROC_PATH_BYTES = 48 };

/* Good until the next call, and empty if the file cannot be read. */
static const char *read_entry(pid_t pid, const char *name) {
    static Buffer text;
    char path[PROC_PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/%s", pid, name);
    AUTO_CLOSE int file = open(path, O_RDONLY | O_CLOEXEC);
    text.count = 0;
    return file >= 0 && file_read_descriptor(file, &text) ? buffer_text(&text) : "";
}

/* `label` starts with a newline, which the kernel escapes in the process's name. */
static uint64_t number_after(const char *text, const char *label) {
    const char *found = strstr(text, label);
    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

uint64_t usage_cpu_us(pid_t pid) {
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pid, &clock) != 0 || clock_gettime(clock, &used) != 0) return 0;
    return (uint64_t)used.tv_sec * 1000000 + (uint64_t)used.tv_nsec / 1000;
}

static bool read_footprint(pid_t thread, Footprint *footprint) {
    const char *status = read_entry(thread, "status");
    uint64_t private_kib =
        number_after(status, "\nRssAnon:") + number_after(status, "\nVmSwap:") + number_after(status, "\nVmPTE:");
    *footprint = (Footprint){.private_bytes = private_kib * KIB,
                             .shared_bytes = number_after(status, "\nRssShmem:") * KIB,
                             .thread_count = (uint32_t)number_after(status, "\nThreads:"),
                             .live_thread = thread};
    return strstr(status, "\nRssAnon:");
}

Footprint usage_footprint(pid_t pid) {
    Footprint footprint;
    if (read_footprint(pid, &footprint)) return footprint;
    char path[PROC_PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/task", pid);
    DIR *threads = footprint.thread_count > 1 ? opendir(path) : NULL;
    bool is_found = false;
    for (struct dirent *entry; !is_found && threads && (entry = readdir(threads));) {
        is_found = read_footprint((pid_t)strtol(entry->d_name, NULL, 10), &footprint);
    }
    if (threads) closedir(threads);
    return is_found ? footprint : (Footprint){.live_thread = pid};
}

Lineage usage_lineage(pid_t pid) {
    uint64_t fields[STAT_CHILD_SYSTEM_TICKS + 1] = {0};
    const char *next = strrchr(read_entry(pid, "stat"), ')'); /* the name before it may hold anything */
    for (size_t i = STAT_STATE; i < COUNT_OF(fields) && next && (next = strchr(next, ' ')); i++) {
        fields[i] = strtoull(++next, NULL, 10);
    }
    uint64_t ticks = fields[STAT_CHILD_USER_TICKS] + fields[STAT_CHILD_SYSTEM_TICKS];
    return (Lineage){.reaped_cpu_us = ticks * 1000000 / (uint64_t)sysconf(_SC_CLK_TCK),
                     .fault_count = fields[STAT_MINOR_FAULTS],
                     .is_copy = fields[STAT_FLAGS] & FORKED_WITHOUT_EXEC};
}

uint64_t usage_share_bytes(pid_t pid) {
    const char *totals = read_entry(pid, "smaps_rollup");
    return (number_after(totals, "\nPss_Anon:") + number_after(totals, "\nSwapPss:")) * KIB;
}

Writes usage_writes(pid_t pid) {
    const char *counters = read_entry(pid, "io");
    uint64_t dirtied_bytes = number_after(counters, "\nwrite_bytes:");
    uint64_t cancelled_bytes = number_after(counters, "\ncancelled_write_bytes:");
    return (Writes){.kept_bytes = dirtied_bytes - MIN(cancelled_bytes, dirtied_bytes),
                    .all_bytes = MAX(dirtied_bytes, number_after(counters, "\nwchar:"))};
}

bool usage_holds_one_descriptor(pid_t pid) {
    char path[PROC_PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/fd", pid);
    struct stat status;
    return stat(path, &status) == 0 && status.st_size == 1;
}
