/* What SIGQUIT prints: each thread's state and stack. */
#pragma once

#include "runtime/thread.h"

/* To standard output. May collect. */
void thread_dump_print(Thread *self);
