/* Signals, as a Java program sees them. A C handler only counts the signal and wakes the dispatcher thread, which runs
 * the Java handlers. That thread is made by the first signal, so a VM that gets none has one thread. */
#pragma once

#include "runtime/thread.h"

/* Gives this process the handlers that Java code has registered so far, in this process or in the one that made the
 * image, and the VM's own: SIGPIPE and SIGXFSZ are survived, and SIGQUIT prints the threads. Until it is called,
 * registering a handler only records it, so a template keeps the default actions. Calling it again does nothing:
 * launch_run calls it, and a waiting child may do so earlier. */
void signals_install(void);
