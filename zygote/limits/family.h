/* An app's process and the programs that it has started, measured as one. */
#pragma once

#include "zygote/limits/census.h"
#include "zygote/limits/usage.h"

typedef struct {
    pid_t pid;
    uint64_t cpu_us;
} Relative;

typedef VECTOR(Relative) Relatives;

/* Its owner sets the first three fields, and zeroes the rest. */
typedef struct {
    Census *census;
    pid_t leader;
    bool may_have_others;

    Relatives others; /* by rising pid, as of the last family_find */
    uint64_t leader_cpu_us;
    uint64_t departed_cpu_us; /* what those that are gone had used when last seen */
    Pids live_threads;        /* one of each process, as of the last family_measure */
} Family;

typedef struct {
    uint64_t cpu_us;
    uint64_t private_bytes, shared_bytes;
    uint32_t leader_thread_count, other_thread_count;
} FamilyUsage;

/* Finds the members, and returns the processor time that they have been seen to use. Costs little. */
uint64_t family_find(Family *family, bool must_be_fresh);
/* Measures the members that were last found. */
FamilyUsage family_measure(Family *family);
Writes family_writes(const Family *family);
/* Kills all but the leader, and returns whether any was still running. */
bool family_kill_others(Family *family);
void family_free(Family *family);
