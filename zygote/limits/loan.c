#include "zygote/limits/loan.h"

#include "zygote/event_loop.h"
#include "zygote/limits/usage.h"

#define LARGEST_LOAN_BYTES (8 * MIB)
/* A review goes through all of the app's pages, and beyond this would hold the supervisor up for milliseconds. */
#define LARGEST_REVIEWED_BYTES (512 * MIB)

enum { LIMIT_PER_LOAN = 16, REST_PER_REVIEW_COST = 10 };

uint64_t loan_allowance_bytes(const Limits *limits) {
    if (!limits->is_set[LIMIT_MEMORY]) return LARGEST_LOAN_BYTES;
    return align_down(MIN(limits->amounts[LIMIT_MEMORY] / LIMIT_PER_LOAN, LARGEST_LOAN_BYTES), PAGE_BYTES);
}

bool loan_open(Loan *loan, pid_t pid) {
    uint64_t private_bytes = usage_footprint(pid).private_bytes;
    loan->is_open = usage_read_freeable_bytes(pid, &loan->unused_bytes) && loan->unused_bytes < private_bytes;
    loan->own_bytes = private_bytes - loan->unused_bytes;
    return loan->is_open;
}

void loan_review(Loan *loan, pid_t pid, uint64_t peak_memory_bytes, bool is_last) {
    if (!loan->unused_bytes || peak_memory_bytes > LARGEST_REVIEWED_BYTES) return;
    if (!is_last && event_loop_now_us() < loan->review_due_us) return;
    int64_t start_us = event_loop_thread_cpu_us();
    uint64_t freeable_bytes;
    if (usage_read_freeable_bytes(pid, &freeable_bytes)) loan->unused_bytes = MIN(loan->unused_bytes, freeable_bytes);
    loan->review_due_us = event_loop_now_us() + (event_loop_thread_cpu_us() - start_us) * REST_PER_REVIEW_COST;
}
