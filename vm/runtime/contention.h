/* How long each thread has been blocked and has waited. The clock is read only while a program asks for this. */
#pragma once

#include "runtime/thread.h"

/* The bit that every JavaThreadStatus of sleeping, waiting or parking has. */
enum { JAVA_THREAD_ANY_WAIT = 0x80 };

/* Both are -1 while nothing is measured. */
typedef struct {
    int64_t blocked_ms, waited_ms;
} ContentionTimes;

/* Starting counts from zero again. May collect. */
void contention_measure(Thread *self, bool is_wanted);
bool contention_is_measured(void);
/* Called before the thread's status changes. */
void contention_note_change(const Thread *thread);
/* The thread is stopped. */
ContentionTimes contention_times(const Thread *thread);
