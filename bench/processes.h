/* The processes that `roe bench` starts, none of which may outlive it. It adopts their orphans, and an interrupting
 * signal only ends the run that is under way, so that the caller can unwind and clean up. */
#pragma once

#include "base/vector.h"
#include "bench/stopwatch.h"

enum { PROCESS_NAME_BYTES = 16 };

typedef struct {
    pid_t pid, parent;
    char name[PROCESS_NAME_BYTES];
} ProcessEntry;

typedef VECTOR(ProcessEntry) ProcessEntries;

void processes_take_charge(void);
/* The signal that asked us to stop, or 0. */
int processes_interruption(void);
/* Until processes_release, the group that `pid` leads is ended by an interruption, or after the limit if that is not 0.
 */
void processes_watch(pid_t pid, int64_t limit_us);
/* Returns whether the limit was passed. */
bool processes_release(void);
/* Returns early on an interruption. */
void processes_pause(int64_t time_us);

/* Starts one that gets SIGTERM if the calling thread ends. If `is_held`, it stops before it runs its program. */
pid_t processes_start_tied(const Process *process, bool is_held);
/* Kills and waits for all that is left of what we started. */
void processes_end_all(void);

/* Its parent is 0 if it is gone. */
ProcessEntry processes_describe(pid_t pid);
ProcessEntries processes_children(pid_t parent, Arena *arena);
