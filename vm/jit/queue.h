/* The targets that wait to be compiled, and the thread that compiles them. */
#pragma once

#include "jit/target.h"

/* Takes no lock. `clock` counts the samples of the whole process. */
void queue_add_heat(Target *target, uint32_t clock);
/* The caller holds the runtime lock for these two. */
void queue_add(Target *target);
void queue_remove(const Target *target);

typedef struct {
    /* Is given a target that has left the queue, with no safepoint since. It holds no lock, and may collect. */
    void (*compile)(Thread *self, Target *target, bool has_own_stack);
    bool is_in_foreground;
    bool is_unsparing; /* the thread takes all the processor time that it can use */
} QueueOptions;

extern QueueOptions queue_options;

/* Sees that what is queued gets compiled: by the compiler's thread, which it starts if need be, or else here and now.
 * May collect. */
void queue_serve(Thread *self);
/* Returns when nothing is queued, and the compiler's thread has left the VM for good. May collect. */
void queue_drain(Thread *self);
