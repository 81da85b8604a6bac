/* Runs a command once, and looks at the process that ran the app just as that exits, when it still has its memory.
 * ptrace stops it there. That is the same for java as for a zygote's child, and needs no help from either. */
#pragma once

#include "base/macros.h"
#include "bench/stopwatch.h"

typedef struct {
    uint64_t fault_count;       /* since the command was started */
    uint64_t early_fault_count; /* before that, while it waited in a pool */
    uint64_t private_bytes;     /* anonymous pages that no other process maps */
} ExitFigures;

typedef struct {
    const Process *process;
    pid_t supervisor; /* of the zygote that runs the app, or 0 if the command does so itself */
    int64_t limit_us; /* or 0 */

    int status;
    int failure; /* the error number, if the app could not be looked at; otherwise `figures` are good */
    ExitFigures figures;
} ExitProbe;

void exit_probe_run(ExitProbe *probe);
