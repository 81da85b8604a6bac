#include "zygote/limits/family.h"

#include <signal.h>

/* A child of vfork, which shows its parent's memory as its own until it runs a program, stays below both. */
enum { NEWBORN_FAULT_COUNT = 32, NEWBORN_CPU_US = 2000 };

static void find_others(Family *family, bool must_be_fresh) {
    Pids found = {0};
    census_list(family->census, family->leader, must_be_fresh, &found);
    Relatives before = family->others;
    family->others = (Relatives){0};
    size_t next = 0;
    VECTOR_FOR_EACH (pid, &found) {
        for (; next < before.count && before.items[next].pid < *pid; next++)
            family->departed_cpu_us += before.items[next].cpu_us;
        uint64_t seen_us = next < before.count && before.items[next].pid == *pid ? before.items[next++].cpu_us : 0;
        uint64_t used_us = usage_cpu_us(*pid);
        VECTOR_PUSH(&family->others, (Relative){*pid, MAX(used_us, seen_us)});
    }
    for (; next < before.count; next++) family->departed_cpu_us += before.items[next].cpu_us;
    VECTOR_FREE(&before);
    VECTOR_FREE(&found);
}

static uint64_t present_cpu_us(const Family *family) {
    uint64_t cpu_us = family->leader_cpu_us;
    VECTOR_FOR_EACH (other, &family->others) cpu_us += other->cpu_us;
    return cpu_us;
}

uint64_t family_find(Family *family, bool must_be_fresh) {
    family->leader_cpu_us = usage_cpu_us(family->leader);
    if (family->may_have_others) find_others(family, must_be_fresh);
    return present_cpu_us(family) + family->departed_cpu_us;
}

static uint64_t bytes_of_copy(const Relative *copy, const Lineage *lineage, const Footprint *footprint) {
    if (lineage->fault_count < NEWBORN_FAULT_COUNT && copy->cpu_us < NEWBORN_CPU_US)
        return lineage->fault_count * PAGE_BYTES;
    return usage_share_bytes(footprint->live_thread);
}

FamilyUsage family_measure(Family *family) {
    Footprint leader = usage_footprint(family->leader);
    FamilyUsage usage = {.private_bytes = leader.private_bytes,
                         .shared_bytes = leader.shared_bytes,
                         .leader_thread_count = leader.thread_count};
    family->live_threads.count = 0;
    VECTOR_PUSH(&family->live_threads, leader.live_thread);
    uint64_t reaped_us = family->may_have_others ? usage_lineage(family->leader).reaped_cpu_us : 0;
    uint64_t present_us = family->leader_cpu_us;
    VECTOR_FOR_EACH (other, &family->others) {
        Lineage lineage = usage_lineage(other->pid); /* first, so that an exec in between can only lower the count */
        Footprint footprint = usage_footprint(other->pid);
        /* One that has been reaped since it was found may be in its parent's figure already. */
        present_us += usage_cpu_us(other->pid);
        reaped_us += lineage.reaped_cpu_us;
        usage.private_bytes += lineage.is_copy ? bytes_of_copy(other, &lineage, &footprint) : footprint.private_bytes;
        usage.shared_bytes += footprint.shared_bytes;
        usage.other_thread_count += MAX(footprint.thread_count, 1); /* a zombie holds a pid too */
        VECTOR_PUSH(&family->live_threads, footprint.live_thread);
    }
    /* The kernel's sums miss a process that nobody here waited for, and ours one that lived between two looks. */
    usage.cpu_us = MAX(present_us + reaped_us, present_cpu_us(family) + family->departed_cpu_us);
    return usage;
}

Writes family_writes(const Family *family) {
    Writes sum = usage_writes(family->leader);
    VECTOR_FOR_EACH (other, &family->others) {
        Writes writes = usage_writes(other->pid);
        sum.kept_bytes += writes.kept_bytes;
        sum.all_bytes += writes.all_bytes;
    }
    return sum;
}

bool family_kill_others(Family *family) {
    if (!family->may_have_others) return false;
    find_others(family, true);
    bool is_any_running = false;
    VECTOR_FOR_EACH (other, &family->others) {
        is_any_running |= usage_footprint(other->pid).thread_count > 0; /* first: it may die at once */
        kill(other->pid, SIGKILL);
    }
    return is_any_running;
}

void family_free(Family *family) {
    VECTOR_FREE(&family->others);
    VECTOR_FREE(&family->live_threads);
}
