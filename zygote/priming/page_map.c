#include "zygote/priming/page_map.h"

#include "base/memory.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define PAGE_IS_PRESENT (1ULL << 63)

enum { MAPPING_LIMIT = 512, ENTRIES_PER_READ = 2048, PROC_PATH_BYTES = 48 };

/* A line is: start-end rights offset major:minor inode name. */
void page_map_visit_mappings(pid_t pid, void (*visit)(void *context, const Mapping *mapping), void *context) {
    char path[PROC_PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/maps", pid);
    FILE *mappings = fopen(path, "re");
    if (!mappings) return;
    AUTO_FREE char *line = NULL;
    size_t capacity = 0;
    for (int count = 0; count < MAPPING_LIMIT && getline(&line, &capacity, mappings) > 0; count++) {
        char *next;
        Mapping mapping = {.start = strtoull(line, &next, 16)};
        mapping.end = strtoull(next + 1, &next, 16);
        mapping.protection = PROT_READ | (next[2] == 'w' ? PROT_WRITE : 0) | (next[3] == 'x' ? PROT_EXEC : 0);
        mapping.is_of_file = strchr(next, '/');
        if (next[1] == 'r' && next[4] == 'p') visit(context, &mapping);
    }
    fclose(mappings);
}

int page_map_open(pid_t pid) {
    char path[PROC_PATH_BYTES];
    snprintf(path, sizeof path, "/proc/%d/pagemap", pid);
    return open(path, O_RDONLY | O_CLOEXEC);
}

void page_map_visit(int page_map, uintptr_t start, uintptr_t end,
                    void (*visit)(void *context, uintptr_t page, uint64_t entry), void *context) {
    for (uintptr_t page = start; page < end;) {
        uint64_t entries[ENTRIES_PER_READ];
        size_t wanted_bytes = MIN((end - page) / PAGE_BYTES, ENTRIES_PER_READ) * sizeof *entries;
        ssize_t got_bytes = pread(page_map, entries, wanted_bytes, (off_t)(page / PAGE_BYTES * sizeof *entries));
        if (got_bytes <= 0) return;
        for (size_t i = 0; i < (size_t)got_bytes / sizeof *entries; i++, page += PAGE_BYTES) {
            if (entries[i] & PAGE_IS_PRESENT) visit(context, page, entries[i]);
        }
    }
}
