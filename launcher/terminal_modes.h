/* Lends the caller's terminal the modes that an app asks for, and sees that it gets its own back. Runs without libc.
 * SIGTTOU must be blocked. */
#pragma once

#include "base/macros.h"

#include <asm/termbits.h>

typedef struct termios TerminalModes; /* the kernel's, which is shorter than libc's */

/* Zeroed, it is no loan. */
typedef struct {
    bool is_active;
    TerminalModes own, lent;
    int keeper, lifeline; /* a process that ends the loan if this one is killed, and the pipe that tells it so */
} ModeLoan;

/* Compares what a loan can change. That leaves out EXTPROC and the settings of the line, such as its speed. */
bool terminal_modes_equal(const TerminalModes *first, const TerminalModes *second);
/* Starts a loan, or changes it. */
void terminal_modes_lend(ModeLoan *loan, int terminal, const TerminalModes *wanted);
/* Leaves the terminal alone if another program has set its modes since. */
void terminal_modes_put_back(ModeLoan *loan, int terminal);
