/* Has the kernel kill a process group when this process ends, however it ends. The parent-death signal cannot do
 * that, since a fork clears it.
 *
 * A tether is a pipe whose ends are both held here. Each is set to send its owner, the group, SIGKILL in place of
 * SIGIO, so whichever is closed first sets off the other. The group can reach neither. */
#pragma once

#include "base/macros.h"

#include <sys/types.h>

/* A zeroed one is not tied. */
typedef struct {
    bool is_tied;
    int ends[2];
} Tether;

/* Does nothing if it is tied already. */
MUST_CHECK bool tether_tie(Tether *tether, pid_t group);
/* Kills what is left of the group. */
void tether_cut(Tether *tether);
