#include "zygote/priming/working_set.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/vector.h"
#include "zygote/limits/usage.h"
#include "zygote/priming/page_map.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* These bound the supervisor's work, and what a waiting child holds, whatever the app has mapped. */
#define FILE_WINDOW_BYTES (128 * MIB)
#define ANONYMOUS_WINDOW_BYTES (32 * MIB) /* the VM fills each of its reservations from the start */
#define SCANNED_LIMIT_BYTES GIB
#define WRITTEN_LIMIT_BYTES (48 * MIB)

enum { LONGEST_GAP_RUNS = 1024 };
/* A longer run would gain too little for the memory that its child holds. */
enum { LONGEST_RUN_US = 500 * 1000 };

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
static void note_page(void *context, uintptr_t address, uint64_t entry) {
    Scan *scan = context;
    bool is_written = !(entry & PAGE_IS_OF_FILE);
    if (is_written && (!(entry & PAGE_IS_EXCLUSIVE) || !scan->writable_bytes)) return;
    if (is_written) scan->writable_bytes -= PAGE_BYTES;
    if (scan->ranges.count > scan->first_of_mapping) {
        PageRange *last = &scan->ranges.items[scan->ranges.count - 1];
        if (last->is_written == is_written && last->address + last->size_bytes == address) {
            last->size_bytes += PAGE_BYTES;
            return;
        }
    }
    VECTOR_PUSH(&scan->ranges, (PageRange){address, PAGE_BYTES, is_written});
}

static void scan_mapping(void *context, const Mapping *mapping) {
    Scan *scan = context;
    size_t window_bytes = MIN(mapping->is_of_file ? FILE_WINDOW_BYTES : ANONYMOUS_WINDOW_BYTES, scan->scannable_bytes);
    uintptr_t end = MIN(mapping->end, mapping->start + window_bytes);
    scan->scannable_bytes -= end - mapping->start;
    scan->first_of_mapping = scan->ranges.count;
    page_map_visit(scan->pagemap, mapping->start, end, note_page, scan);
}

static void scan_process(Scan *scan, pid_t pid) {
    AUTO_CLOSE int pagemap = scan->pagemap = page_map_open(pid);
    if (pagemap >= 0) page_map_visit_mappings(pid, scan_mapping, scan);
}

/* A child that was prepared has the pages of the earlier runs, so each record adds to the last. */
void working_set_note_run(WorkingSet *set, pid_t pid) {
    if (usage_cpu_us(pid) > LONGEST_RUN_US) return;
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
