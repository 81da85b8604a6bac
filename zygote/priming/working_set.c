#include "zygote/priming/working_set.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/vector.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* These bound the supervisor's work, and what a waiting child holds, whatever the app has mapped. */
#define FILE_WINDOW_BYTES (128 * MIB)
#define ANONYMOUS_WINDOW_BYTES (32 * MIB) /* the VM fills each of its reservations from the start */
#define SCANNED_LIMIT_BYTES GIB
#define WRITTEN_LIMIT_BYTES (40 * MIB)

/* In an entry of /proc/PID/pagemap. */
#define PAGE_IS_PRESENT (1ULL << 63)
#define PAGE_IS_OF_FILE (1ULL << 61)
#define PAGE_IS_EXCLUSIVE (1ULL << 56)

enum { MAPPING_LIMIT = 512, ENTRIES_PER_READ = 2048, LONGEST_GAP_RUNS = 1024, PROC_PATH_BYTES = 48 };

typedef struct {
    int pagemap;
    size_t scannable_bytes, writable_bytes;
    VECTOR(PageRange) ranges;
    size_t first_of_mapping;
} Scan;

WorkingSet *working_set_new(bool omits_writes) {
    WorkingSet *set = memory_allocate(1, sizeof *set);
    *set = (WorkingSet){.file = -1, .omits_writes = omits_writes, .holder_count = 1};
    return set;
}

WorkingSet *working_set_hold(WorkingSet *set) {
    set->holder_count++;
    return set;
}

void working_set_release(WorkingSet *set) {
    if (!set || --set->holder_count) return;
    file_close(&set->file);
    free(set);
}

/* An anonymous page that another process maps too is the template's, and came with the fork. */
static void note_page(Scan *scan, uint64_t address, uint64_t entry) {
    bool is_written = !(entry & PAGE_IS_OF_FILE);
    if (is_written && (!(entry & PAGE_IS_EXCLUSIVE) || !scan->writable_bytes)) return;
    if (is_written) scan->writable_bytes -= PAGE_BYTES;
    PageRange *last = scan->ranges.count > scan->first_of_mapping ? &scan->ranges.items[scan->ranges.count - 1] : NULL;
    if (last && last->is_written == is_written && last->address + last->size_bytes == address) {
        last->size_bytes += PAGE_BYTES;
    } else {
        VECTOR_PUSH(&scan->ranges, (PageRange){address, PAGE_BYTES, is_written});
    }
}

/* `line` is of /proc/PID/maps: start-end rights offset major:minor inode name. */
static void scan_mapping(Scan *scan, const char *line) {
    char *next;
    uint64_t start = strtoull(line, &next, 16), end = strtoull(next + 1, &next, 16);
    bool is_readable = next[1] == 'r', is_private = next[4] == 'p';
    if (!is_readable || !is_private) return;
    size_t window_bytes = MIN(strchr(next, '/') ? FILE_WINDOW_BYTES : ANONYMOUS_WINDOW_BYTES, scan->scannable_bytes);
    end = MIN(end, start + window_bytes);
    scan->scannable_bytes -= end - start;
    scan->first_of_mapping = scan->ranges.count;
    for (uint64_t address = start; address < end;) {
        uint64_t entries[ENTRIES_PER_READ];
        size_t wanted_bytes = MIN((end - address) / PAGE_BYTES, ENTRIES_PER_READ) * sizeof *entries;
        ssize_t got_bytes =
            pread(scan->pagemap, entries, wanted_bytes, (off_t)(address / PAGE_BYTES * sizeof *entries));
        if (got_bytes <= 0) return;
        for (size_t i = 0; i < (size_t)got_bytes / sizeof *entries; i++, address += PAGE_BYTES) {
            if (entries[i] & PAGE_IS_PRESENT) note_page(scan, address, entries[i]);
        }
    }
}

static void scan_process(Scan *scan, pid_t pid) {
    char path[PROC_PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/pagemap", pid);
    AUTO_CLOSE int pagemap = scan->pagemap = open(path, O_RDONLY | O_CLOEXEC);
    snprintf(path, sizeof path, "/proc/%d/maps", pid);
    FILE *mappings = pagemap >= 0 ? fopen(path, "re") : NULL;
    if (!mappings) return;
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    for (int count = 0; count < MAPPING_LIMIT && getline(&line, &capacity, mappings) > 0; count++)
        scan_mapping(scan, line);
    fclose(mappings);
}

/* A child that was prepared has the pages of the earlier runs, so each record adds to the last. */
void working_set_note_run(WorkingSet *set, pid_t pid) {
    uint64_t number = ++set->run_count;
    if (number & (number - 1) && number % LONGEST_GAP_RUNS) return;
    Scan scan = {.scannable_bytes = SCANNED_LIMIT_BYTES, .writable_bytes = set->omits_writes ? 0 : WRITTEN_LIMIT_BYTES};
    scan_process(&scan, pid);
    AUTO_FREE PageRange *ranges = scan.ranges.items;
    int file = ranges ? memfd_create("roe-working-set", MFD_CLOEXEC | MFD_ALLOW_SEALING) : -1;
    if (file >= 0 && file_write_all(file, ranges, scan.ranges.count * sizeof *ranges) &&
        fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) == 0) {
        file_close(&set->file);
        set->file = file;
    } else {
        file_close(&file);
    }
}
