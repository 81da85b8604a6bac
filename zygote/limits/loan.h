/* Empty pages of heap that a primed child holds ready for a measured app, which pays for each when it first writes it.
 *
 * The child faults them in and gives them MADV_FREE. They stay mapped, so a write takes no fault, but the processor
 * marks the page dirty. The kernel counts those that are still clean, and takes them back if memory is short. So the
 * app's charge is what it would be without them, whatever the earlier runs touched. */
#pragma once

#include "launcher/limits.h"

#include <sys/types.h>

/* A zeroed one is no loan. */
typedef struct {
    bool is_open;
    uint64_t own_bytes;    /* all else that the child had before its app */
    uint64_t unused_bytes; /* as of the last review */
    int64_t review_due_us;
} Loan;

/* The most that an app with these limits may be lent. Native code can pass its own pages off as unused ones. */
uint64_t loan_allowance_bytes(const Limits *limits);
/* The child has its pages, and is waiting. */
MUST_CHECK bool loan_open(Loan *loan, pid_t pid);
/* Counts the unused pages again, if that is due or `is_last`. Measure the app afterwards, so that a page that the
 * kernel takes back in between is not charged. */
void loan_review(Loan *loan, pid_t pid, uint64_t peak_memory_bytes, bool is_last);
