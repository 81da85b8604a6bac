#include "zygote/template/common_pages.h"

#include "base/address_space.h"
#include "base/file.h"
#include "launcher/x86_64/system_call.h"
#include "zygote/priming/page_map.h"
#include "zygote/template/stand_in.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAPPING_LIMIT = 64, PAGE_LIMIT = 2048, RUN_LIMIT = 2048, SCOUT_SECONDS = 2, HANDLER_PAGE_COUNT = 2 };

typedef struct {
    uintptr_t start, end;
} AddressRun;

typedef struct {
    Mapping mappings[MAPPING_LIMIT];
    uintptr_t touched[PAGE_LIMIT];
    AddressRun unneeded[RUN_LIMIT];
    size_t mapping_count, touched_count, unneeded_count;
    int pipe; /* from the scout */
} Plan;

static Plan *plan;

static void note_mapping(void *unused, const Mapping *mapping) {
    (void)unused;
    bool is_of_boot_file = mapping->start >= BOOT_ODEX_BASE && mapping->end <= HEAP_BASE + IMAGE_LIMIT_BYTES;
    if (mapping->is_of_file && (is_of_boot_file || mapping->protection & PROT_EXEC) &&
        plan->mapping_count < MAPPING_LIMIT) {
        plan->mappings[plan->mapping_count++] = *mapping;
    }
}

/* The scout: a fork that closes the mappings, and reports each page as a launch first touches it. */

/* It calls nothing, since all other code may be closed. */
static __attribute__((no_sanitize("address", "undefined"))) void on_first_touch(int signal, siginfo_t *fault,
                                                                                void *context) {
    (void)signal, (void)context;
    uintptr_t page = (uintptr_t)fault->si_addr & ~(PAGE_BYTES - 1);
    for (const Mapping *mapping = plan->mappings; mapping < plan->mappings + plan->mapping_count; mapping++) {
        if (page < mapping->start || page >= mapping->end || plan->touched_count++ == PAGE_LIMIT) continue;
        SYSTEM_CALL(write, plan->pipe, &page, sizeof page);
        SYSTEM_CALL(mprotect, page, PAGE_BYTES, mapping->protection);
        return;
    }
    SYSTEM_CALL(exit_group, EXIT_FAILURE);
}

static void close_pages(uintptr_t start, uintptr_t end) {
    if (start < end) SYSTEM_CALL(mprotect, start, end - start, PROT_NONE);
}

static NO_RETURN void scout(const Heritage *heritage) {
    alarm(SCOUT_SECONDS);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_first_touch, .sa_flags = SA_SIGINFO | SA_NODEFER}, NULL);
    uintptr_t open_start = align_down((uintptr_t)on_first_touch, PAGE_BYTES), open_end = open_start;
    for (int i = 0; i < HANDLER_PAGE_COUNT; i++, open_end += PAGE_BYTES)
        SYSTEM_CALL(write, plan->pipe, &open_end, sizeof open_end);
    for (const Mapping *mapping = plan->mappings; mapping < plan->mappings + plan->mapping_count; mapping++) {
        close_pages(mapping->start, MIN(mapping->end, open_start));
        close_pages(MAX(mapping->start, open_end), mapping->end);
    }
    stand_in_launch(heritage);
}

/* The pipe has room for all that the scout can say. */
static bool send_scout(const Heritage *heritage) {
    int ends[2], status = -1;
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) return false;
    AUTO_CLOSE int reports = ends[0];
    plan->pipe = ends[1];
    pid_t pid = fork();
    if (pid == 0) scout(heritage);
    close(plan->pipe);
    if (pid < 0 || TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) != pid || status != 0) return false;
    ssize_t got_bytes = read(reports, plan->touched, sizeof plan->touched);
    plan->touched_count = (size_t)MAX(got_bytes, 0) / sizeof *plan->touched;
    return got_bytes > 0;
}

/* The template */

static int compare_addresses(const void *left_address, const void *right_address) {
    uintptr_t left = *(const uintptr_t *)left_address, right = *(const uintptr_t *)right_address;
    return (left > right) - (left < right);
}

/* A page that the template has written is no longer the file's, and stays. */
static void note_if_unneeded(void *unused, uintptr_t page, uint64_t entry) {
    (void)unused;
    if (!(entry & PAGE_IS_OF_FILE) ||
        bsearch(&page, plan->touched, plan->touched_count, sizeof page, compare_addresses))
        return;
    if (plan->unneeded_count && plan->unneeded[plan->unneeded_count - 1].end == page) {
        plan->unneeded[plan->unneeded_count - 1].end += PAGE_BYTES;
    } else if (plan->unneeded_count < RUN_LIMIT) {
        plan->unneeded[plan->unneeded_count++] = (AddressRun){page, page + PAGE_BYTES};
    }
}

/* fork copies the page table of a file's mapping only if the process has a page of its own there. Writing a byte over
 * itself makes one. */
static bool make_inherited(int memory, uintptr_t page) {
    return pwrite(memory, (const void *)page, 1, (off_t)page) == 1;
}

static void map_touched_pages(void) {
    AUTO_CLOSE int page_map = page_map_open(getpid());
    AUTO_CLOSE int memory = open("/proc/self/mem", O_WRONLY | O_CLOEXEC);
    qsort(plan->touched, plan->touched_count, sizeof *plan->touched, compare_addresses);
    const uintptr_t *next = plan->touched, *end = next + plan->touched_count;
    for (const Mapping *mapping = plan->mappings; mapping < plan->mappings + plan->mapping_count; mapping++) {
        const uintptr_t *first = next;
        for (; next < end && *next < mapping->end; next++) madvise((void *)*next, PAGE_BYTES, MADV_POPULATE_READ);
        if (next > first && make_inherited(memory, *first)) {
            page_map_visit(page_map, mapping->start, mapping->end, note_if_unneeded, NULL);
        }
    }
}

void common_pages_settle(const Heritage *heritage) {
    plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (plan == MAP_FAILED) return;
    page_map_visit_mappings(getpid(), note_mapping, NULL);
    if (send_scout(heritage)) map_touched_pages();
    /* Last, and without libc, or the code that did it would be mapped again with its neighbours. */
    for (const AddressRun *run = plan->unneeded; run < plan->unneeded + plan->unneeded_count; run++) {
        SYSTEM_CALL(madvise, run->start, run->end - run->start, MADV_DONTNEED);
    }
    SYSTEM_CALL(munmap, plan, sizeof *plan);
}
