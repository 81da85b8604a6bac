#include "launcher/terminal_modes.h"

#include "launcher/x86_64/system_call.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>

bool terminal_modes_equal(const TerminalModes *first, const TerminalModes *second) {
    for (int i = 0; i < NCCS; i++) {
        if (first->c_cc[i] != second->c_cc[i]) return false;
    }
    return first->c_iflag == second->c_iflag && first->c_oflag == second->c_oflag &&
           (first->c_lflag | EXTPROC) == (second->c_lflag | EXTPROC);
}

static void restore(const ModeLoan *loan, int terminal) {
    TerminalModes now = {0};
    SYSTEM_CALL(ioctl, terminal, TCGETS, &now);
    if (terminal_modes_equal(&now, &loan->lent)) SYSTEM_CALL(ioctl, terminal, TCSETS, &loan->own);
}

/* Holds nothing else open, least of all the connection, whose closing ends the app. */
static NO_RETURN void keep(const ModeLoan *loan, int terminal, int lifeline) {
    SYSTEM_CALL(dup2, terminal, 0);
    SYSTEM_CALL(dup2, lifeline, 1);
    SYSTEM_CALL(close_range, 2, ~0U);
    while (SYSTEM_CALL(read, 1, &(char){0}, 1) == -EINTR) continue;
    restore(loan, 0);
    for (;;) SYSTEM_CALL(exit_group, 0);
}

static void start_keeper(ModeLoan *loan, int terminal) {
    int ends[2] = {-1, -1};
    loan->keeper = SYSTEM_CALL(pipe2, ends, O_CLOEXEC) == 0 ? (int)SYSTEM_CALL(fork) : -1;
    if (loan->keeper == 0) keep(loan, terminal, ends[0]);
    if (loan->keeper > 0) SYSTEM_CALL(setpgid, loan->keeper, loan->keeper); /* so that `kill -9 %1` misses it */
    SYSTEM_CALL(close, ends[0]);
    loan->lifeline = ends[1];
}

static void dismiss_keeper(const ModeLoan *loan) {
    if (loan->keeper > 0) {
        SYSTEM_CALL(kill, loan->keeper, SIGKILL);
        SYSTEM_CALL(wait4, loan->keeper);
    }
    SYSTEM_CALL(close, loan->lifeline);
}

/* Each set of modes has a keeper of its own, from before it is in force until after. */
void terminal_modes_lend(ModeLoan *loan, int terminal, const TerminalModes *wanted) {
    ModeLoan before = *loan;
    if (!loan->is_active && SYSTEM_CALL(ioctl, terminal, TCGETS, &loan->own) != 0) return;
    loan->is_active = true;
    loan->lent = *wanted;
    loan->lent.c_lflag = (wanted->c_lflag & ~EXTPROC) | (loan->own.c_lflag & EXTPROC);
    loan->lent.c_cflag = loan->own.c_cflag;
    loan->lent.c_line = loan->own.c_line;
    start_keeper(loan, terminal);
    SYSTEM_CALL(ioctl, terminal, TCSETS, &loan->lent);
    if (before.is_active) dismiss_keeper(&before);
}

void terminal_modes_put_back(ModeLoan *loan, int terminal) {
    if (!loan->is_active) return;
    restore(loan, terminal);
    dismiss_keeper(loan);
    loan->is_active = false;
}
