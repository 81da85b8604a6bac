/* What befalls a thread from outside the code that it runs: Thread.stop, Thread.suspend, and a fault in a mapped file.
 *
 * An exception of that kind is only noted, as THREAD_MUST_THROW. The thread throws it where the verifier has allowed
 * for one: as compiled code is entered, at a branch in the interpreter, or as a native that may block returns. A
 * compiled loop deoptimises first. */
#pragma once

#include "runtime/thread.h"

static inline bool intrusion_is_due(const Thread *self) {
    return UNLIKELY(__atomic_load_n(&self->status, __ATOMIC_RELAXED) & THREAD_MUST_THROW);
}

/* Whether an access that this thread has made was left out. */
static inline bool intrusion_has_faulted(const Thread *self) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return intrusion_is_due(self) && !self->sent_exception;
}

/* Throws what is due, in place of what is pending, and returns false. May collect. */
COLD bool intrusion_throw(Thread *self);

/* Returns false if it has thrown. May collect. */
static inline bool intrusion_check(Thread *self) {
    return !intrusion_is_due(self) || intrusion_throw(self);
}

/* Forgets what is due. */
void intrusion_dismiss(Thread *self);
/* An InternalError is due. A signal handler may call this for its own thread. */
void intrusion_note_fault(Thread *self);

/* These take a java.lang.Thread, which need not be alive, and may collect. */

/* Thread.stop on another thread. */
void intrusion_send(Thread *self, Handle peer, Handle exception);
/* A suspended thread runs no more Java once this has returned. */
void intrusion_suspend(Thread *self, Handle peer, bool is_suspended);
