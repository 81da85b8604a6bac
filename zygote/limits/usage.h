/* What the kernel says that one process has used. Each figure is 0 for a process that is gone. */
#pragma once

#include "base/macros.h"

#include <sys/types.h>

typedef struct {
    uint64_t private_bytes; /* anonymous pages, resident or swapped, and page tables */
    uint64_t shared_bytes;  /* the resident pages of its shared memory */
    uint32_t thread_count;  /* 0 for a zombie */
    pid_t live_thread;      /* whose /proc folder shows the process; the first thread's is empty once that has exited */
} Footprint;

typedef struct {
    uint64_t reaped_cpu_us; /* of the children that it has waited for, to a clock tick */
    uint64_t fault_count;
    bool is_copy; /* it has not run a program since it was forked, so it shares pages with its parent */
} Lineage;

typedef struct {
    uint64_t kept_bytes; /* written to a disk's files, less what was deleted before it got there */
    uint64_t all_bytes;
} Writes;

/* Of all its threads, past and present. */
uint64_t usage_cpu_us(pid_t pid);
Footprint usage_footprint(pid_t pid);
Lineage usage_lineage(pid_t pid);
/* Its anonymous pages, each divided among the processes that share it. Takes time in step with their number. */
uint64_t usage_share_bytes(pid_t pid);
/* With those of the children that it has waited for. */
Writes usage_writes(pid_t pid);
/* Never true before Linux 6.2. */
bool usage_holds_one_descriptor(pid_t pid);
