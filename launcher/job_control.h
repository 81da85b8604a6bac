/* Makes a launcher and its app one job of the shell: the app gets the launcher's signals, and stops and continues with
 * it. Runs without libc. */
#pragma once

#include "launcher/connection.h"
#include "launcher/terminal.h"

/* Waits for the reply, serving the terminal meanwhile, and closes the terminal. Returns what connection_receive does.
 * Once there is a reply, the signals stay blocked. Exits, if told to end before any zygote has read the request. */
MUST_CHECK int job_control_attend(int connection, Terminal *terminal, Reply *reply);
