/* Starting the system's threads for Java's.
 *
 * A few stacks lie at fixed addresses, and are used again and again. One costs a single system call at most, where each
 * of libc's costs three, and its pages can be faulted in before the app starts. Any further thread gets a stack of
 * libc's. */
#pragma once

#include "base/macros.h"
#include "runtime/thread.h"

/* The stack has at least `stack_bytes`, and libc's record of the thread lies in its top page. The caller holds the
 * world lock. Returns false if the system refuses. */
MUST_CHECK bool thread_stacks_start(void *(*run)(void *context), void *context, size_t stack_bytes);
/* The calling thread is about to end, so it gives back the pages that its deep calls have used. */
void thread_stacks_trim_own(void);
/* Does for these stacks what libc has done for its own. May collect. */
void thread_stacks_allow_execution(Thread *self);
/* The page at `address` is about to be faulted in for the app. Returns whether it is in one of the stacks, which is
 * then mapped. There is one thread. */
bool thread_stacks_expect_write(uintptr_t address);
