/* Stands between an app and the caller's controlling terminal. Runs without libc.
 *
 * The kernel applies job control only within the terminal's session, which an app cannot join. So the app gets a pty
 * in place of the terminal, and the launcher, which is part of the job, acts for it. The pty is in EXTPROC mode: it
 * neither echoes nor edits, and it reports each change of its modes. The caller's terminal goes on doing that work, is
 * given other modes only when the app asks, and is read only when the app waits for input.
 *
 * SIGTTIN and SIGTTOU must be blocked from the first terminal_serve. */
#pragma once

#include "launcher/terminal_modes.h"

#include <poll.h>

enum { TERMINAL_WATCH_COUNT = 2, TERMINAL_CHUNK_BYTES = 4096 };

typedef struct {
    bool is_open;
    int outer;         /* the caller's terminal, non-blocking */
    int master, slave; /* the app's */
    int probe;         /* the slave again, non-blocking; -1 until needed */
    int group;         /* the launcher's job */
    bool is_foreground;

    TerminalModes inherited, modes; /* the pty's, as it got them and as last seen */
    ModeLoan loan;
    bool must_lend;    /* `modes` are yet to be given to the outer terminal */
    bool is_new_wish;  /* and the app has set them since the job was last stopped */
    bool was_asked;    /* the app has just asked how much input there is */
    bool holds_end;    /* Ctrl-D has been read, and not yet passed on */
    int look_again_ms; /* not 0 while there is input that the app has not wanted */

    size_t output_start, output_end;
    char output[TERMINAL_CHUNK_BYTES + 2];
} Terminal;

/* Replaces each of the three standard descriptors that is the controlling terminal with the pty. If none is, the
 * terminal stays closed, and the other functions do nothing. Returns 0, or an errno negated. */
MUST_CHECK int terminal_open(Terminal *terminal, int *descriptors);
/* Passes on the last output, and puts the modes back. */
void terminal_close(Terminal *terminal);

/* Fills in what to poll, and returns the timeout. */
int terminal_watch(const Terminal *terminal, struct pollfd *watches);
/* After each poll. It may send the job SIGTTIN or SIGTTOU. */
void terminal_serve(Terminal *terminal, const struct pollfd *watches, bool has_timed_out);
void terminal_resize(const Terminal *terminal);
/* The job is about to stop. */
void terminal_suspend(Terminal *terminal);
