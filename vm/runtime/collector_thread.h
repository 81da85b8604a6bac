/* The thread that marks beside the app, and trims the heap when the app is idle. It is started only for a heap that
 * is large enough to need it. It has no java.lang.Thread, so the app neither sees it nor waits for it. */
#pragma once

#include "runtime/thread.h"

/* Until this is called the VM keeps to the threads that it has, so it can still fork or be discarded. */
void collector_thread_allow(void);
/* After every collection, with the world stopped: starts or wakes the thread if it has work. */
void collector_thread_notify(void);

/* From collection.c. Stops the world around a collection. */
void collect_with(Thread *self, void (*collect)(CollectionCause cause), CollectionCause cause);
