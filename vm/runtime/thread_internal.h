/* What the runtime's thread, monitor and collection files share. */
#pragma once

#include "runtime/thread.h"

/* The world lock guards the list of threads, and is held from world_stop to world_resume. `self` is NULL on a thread
 * that is not in the VM; otherwise taking the lock may collect. */
void world_lock(Thread *self);
void world_unlock(void);
/* With the world lock: a fresh record in the list, not yet runnable, or NULL when there are too many. */
Thread *world_add_thread(void);
void world_remove_thread(Thread *thread);
/* With the world lock: starts a thread of the VM's own, which takes no signals and has no peer. `run` is given its
 * record. Returns false if the system refuses. */
bool world_start_own_thread(void *(*run)(void *record), size_t stack_bytes);

/* thread_start_held_back, for a caller that holds the world lock. Never collects. */
void thread_start_held_back_locked(void);

/* For vm_discard: it is as if the only thread had never had a peer. */
void thread_drop_peer(Thread *self);

void thread_set_java_status(Thread *self, JavaThreadStatus status);
/* Clears the interrupt status, and throws InterruptedException if it was set. */
MUST_CHECK bool thread_check_interrupt(Thread *self, const char *message);
/* Blocks until the thread is notified or interrupted, or the time is up. May collect. */
void thread_await_notification(Thread *self, int64_t duration_ns);
void thread_notify(Thread *target);
