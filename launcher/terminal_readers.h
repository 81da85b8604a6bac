/* Finds out whether anything waits for input on a pty, of which Linux gives no notice. Runs without libc. */
#pragma once

#include "base/macros.h"

/* Whether a thread is blocked in a read. `slave` is non-blocking. */
bool terminal_has_reader(int slave);
/* Whether a program that `app` started has a pty as its standard input, and waits in poll, select or epoll. It may be
 * waiting for something else. This walks /proc, so it is for occasional use. */
bool terminal_has_polling_program(int app);
