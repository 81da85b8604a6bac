/* A process's private mappings, and which of their pages it has, from /proc. */
#pragma once

#include "base/macros.h"

#include <sys/types.h>

/* In a page's entry. */
#define PAGE_IS_OF_FILE (1ULL << 61)
#define PAGE_IS_EXCLUSIVE (1ULL << 56)

typedef struct {
    uintptr_t start, end;
    int protection;
    bool is_of_file;
} Mapping;

/* Visits those that are private and readable, among the first few hundred. */
void page_map_visit_mappings(pid_t pid, void (*visit)(void *context, const Mapping *mapping), void *context);
/* Returns a descriptor, or -1. */
MUST_CHECK int page_map_open(pid_t pid);
/* Visits the pages that are present. */
void page_map_visit(int page_map, uintptr_t start, uintptr_t end,
                    void (*visit)(void *context, uintptr_t page, uint64_t entry), void *context);
