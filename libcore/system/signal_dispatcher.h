/* The thread on which signals are acted on. It is made by the first signal. */
#pragma once

#include <signal.h>

/* A handler for sigaction, with SA_SIGINFO and SA_NODEFER. SIGQUIT prints the threads or, from sigqueue, announces a
 * request for a heap dump. Any other goes to Java. */
void signal_dispatcher_post(int number, siginfo_t *information, void *context);
/* The signal that the dispatcher keeps for itself. libnio has the one below it. */
#define SIGNAL_RETRY (SIGRTMAX - 1)
