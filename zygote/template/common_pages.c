#include "zygote/template/common_pages.h"

#include "base/address_space.h"
#include "base/file.h"
#include "base/memory.h"
#include "libcore/launch.h"
#include "zygote/priming/page_map.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAPPING_LIMIT = 16, PAGE_LIMIT = 1023, SCOUT_SECONDS = 2 };

typedef struct {
    size_t count;
    uintptr_t addresses[PAGE_LIMIT];
} Pages;

typedef struct {
    uintptr_t start, end;
} AddressRun;

static Mapping mappings[MAPPING_LIMIT];
static size_t mapping_count;
static Pages *touched; /* shared with the scout */

static void note_mapping(void *unused, const Mapping *mapping) {
    (void)unused;
    bool is_of_boot_file =
        mapping->is_of_file && mapping->start >= BOOT_ODEX_BASE && mapping->end <= HEAP_BASE + IMAGE_LIMIT_BYTES;
    if (is_of_boot_file && mapping_count < MAPPING_LIMIT) mappings[mapping_count++] = *mapping;
}

static void on_first_touch(int signal, siginfo_t *fault, void *context) {
    (void)signal, (void)context;
    uintptr_t page = align_down((uintptr_t)fault->si_addr, PAGE_BYTES);
    for (const Mapping *mapping = mappings; mapping < mappings + mapping_count; mapping++) {
        if (page < mapping->start || page >= mapping->end || touched->count == PAGE_LIMIT) continue;
        touched->addresses[touched->count++] = page;
        mprotect((void *)page, PAGE_BYTES, mapping->protection);
        return;
    }
    _exit(EXIT_FAILURE);
}

/* A fork that rehearses a launch with the mappings closed. It has seen no request. */
static bool send_scout(Thread *self) {
    pid_t scout = fork();
    if (scout == 0) {
        alarm(SCOUT_SECONDS);
        sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_first_touch, .sa_flags = SA_SIGINFO}, NULL);
        for (const Mapping *mapping = mappings; mapping < mappings + mapping_count; mapping++) {
            mprotect((void *)mapping->start, mapping->end - mapping->start, PROT_NONE);
        }
        launch_prepare_child(self, true);
        _exit(EXIT_SUCCESS);
    }
    int status = -1;
    return scout > 0 && TEMP_FAILURE_RETRY(waitpid(scout, &status, 0)) == scout && status == 0;
}

static int compare_addresses(const void *left, const void *right) {
    return (*(const uintptr_t *)left > *(const uintptr_t *)right) -
           (*(const uintptr_t *)left < *(const uintptr_t *)right);
}

static void drop(const AddressRun *run) {
    if (run->end) madvise((void *)run->start, run->end - run->start, MADV_DONTNEED);
}

/* A page that the template has written is no longer the file's, and stays. */
static void drop_if_unneeded(void *context, uintptr_t page, uint64_t entry) {
    AddressRun *run = context;
    if (!(entry & PAGE_IS_OF_FILE) ||
        bsearch(&page, touched->addresses, touched->count, sizeof page, compare_addresses))
        return;
    if (page != run->end) {
        drop(run);
        run->start = page;
    }
    run->end = page + PAGE_BYTES;
}

/* fork copies the page table of a file's mapping only if the process has a page of its own there. */
static void make_inherited(int memory, const Mapping *mapping) {
    ssize_t written_bytes = pwrite(memory, (const void *)mapping->start, 1, (off_t)mapping->start);
    (void)written_bytes;
}

static void keep_only_touched(void) {
    AUTO_CLOSE int page_map = page_map_open(getpid());
    AUTO_CLOSE int memory = open("/proc/self/mem", O_WRONLY | O_CLOEXEC);
    if (page_map < 0) return;
    qsort(touched->addresses, touched->count, sizeof *touched->addresses, compare_addresses);
    for (size_t i = 0; i < touched->count; i++) madvise((void *)touched->addresses[i], PAGE_BYTES, MADV_POPULATE_READ);
    for (const Mapping *mapping = mappings; mapping < mappings + mapping_count; mapping++) {
        make_inherited(memory, mapping);
        AddressRun unneeded = {0};
        page_map_visit(page_map, mapping->start, mapping->end, drop_if_unneeded, &unneeded);
        drop(&unneeded);
    }
}

void common_pages_settle(Thread *self) {
    touched = mmap(NULL, sizeof *touched, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (touched == MAP_FAILED) return;
    page_map_visit_mappings(getpid(), note_mapping, NULL);
    if (send_scout(self)) keep_only_touched();
    munmap(touched, sizeof *touched);
}
