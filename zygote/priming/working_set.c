#include "zygote/priming/working_set.h"

#include "base/address_space.h"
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
/* Less would save no more time than counting it takes. */
#define SMALLEST_LOAN_BYTES (512 * KIB)
/* The survivor spaces and the old space share eden's mapping. They start at multiples of this, in the first GiB. */
#define SPACE_STEP_BYTES (64 * MIB)

enum { LONGEST_GAP_RUNS = 1024 };
/* A longer run would gain too little for the memory that its child holds. */
enum { LONGEST_RUN_US = 500 * 1000 };

typedef struct {
    int pagemap;
    size_t scannable_bytes, writable_bytes;
    bool lends, is_in_heap;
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
    if (is_written && (!(entry & PAGE_IS_EXCLUSIVE) || !scan->writable_bytes || (scan->lends && !scan->is_in_heap)))
        return;
    if (is_written) scan->writable_bytes -= PAGE_BYTES;
    PageUse use = !is_written ? PAGES_READ : scan->lends ? PAGES_LENT : PAGES_WRITTEN;
    if (scan->ranges.count > scan->first_of_mapping) {
        PageRange *last = &scan->ranges.items[scan->ranges.count - 1];
        if (last->use == use && last->address + last->size_bytes == address) {
            last->size_bytes += PAGE_BYTES;
            return;
        }
    }
    VECTOR_PUSH(&scan->ranges, (PageRange){address, PAGE_BYTES, use});
}

static void scan_window(Scan *scan, uintptr_t start, uintptr_t limit, size_t window_bytes) {
    uintptr_t end = MIN(limit, start + MIN(window_bytes, scan->scannable_bytes));
    scan->scannable_bytes -= end - start;
    page_map_visit(scan->pagemap, start, end, note_page, scan);
}

static void scan_later_spaces(Scan *scan, const Mapping *mapping) {
    for (uintptr_t start = HEAP_BASE; start < MIN(mapping->end, HEAP_BASE + GIB); start += SPACE_STEP_BYTES) {
        if (start < mapping->start + ANONYMOUS_WINDOW_BYTES) continue;
        size_t former_bytes = scan->writable_bytes;
        scan_window(scan, start, mapping->end, PAGE_BYTES);
        if (scan->writable_bytes < former_bytes)
            scan_window(scan, start + PAGE_BYTES, mapping->end, scan->writable_bytes);
    }
}

static void scan_mapping(void *context, const Mapping *mapping) {
    Scan *scan = context;
    scan->first_of_mapping = scan->ranges.count;
    scan->is_in_heap = !mapping->is_of_file && mapping->start - HEAP_BASE < HEAP_RESERVED_BYTES;
    scan_window(scan, mapping->start, mapping->end, mapping->is_of_file ? FILE_WINDOW_BYTES : ANONYMOUS_WINDOW_BYTES);
    if (scan->lends && scan->is_in_heap) scan_later_spaces(scan, mapping);
}

static void drop_loan(Scan *scan) {
    size_t kept = 0;
    VECTOR_FOR_EACH (range, &scan->ranges) {
        if (range->use != PAGES_LENT) scan->ranges.items[kept++] = *range;
    }
    scan->ranges.count = kept;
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
    Scan scan = {.scannable_bytes = SCANNED_LIMIT_BYTES,
                 .writable_bytes = set->omits_writes ? set->loan_bytes : WRITTEN_LIMIT_BYTES,
                 .lends = set->omits_writes};
    scan_process(&scan, pid);
    if (scan.lends && set->loan_bytes - scan.writable_bytes < SMALLEST_LOAN_BYTES) drop_loan(&scan);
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
