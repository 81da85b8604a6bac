/* The app's side of the pty that a launcher gives it in place of the caller's terminal: see launcher/terminal.h. */
#pragma once

/* If a standard stream is such a pty, makes it the controlling terminal, for /dev/tty and SIGWINCH. */
void terminal_adopt(void);
/* Before the app exits, if its programs are to outlive it. */
void terminal_spare_programs(void);
