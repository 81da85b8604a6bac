/* The policy that moves methods among the interpreter, the profiling interpreter and compiled code.
 * docs/compiler.md describes it. */
#pragma once

#include "runtime/types.h"

typedef struct {
    uint64_t threshold; /* interpreted calls and taken branches before a method is compiled; 0 for the default */
    bool is_eager;      /* a tiny default, in the foreground */
    bool compiles_in_foreground;
    bool will_fork; /* the code is for many launches to come, so it is worth more and must suit them all */
    uint64_t first_compilation, last_compilation; /* for bisecting; a last one of 0 is none */
} TierOptions;

/* There is one thread. Nothing is allocated or started until code has run for a while. */
void tiers_start(Thread *self, TierOptions options);
/* Compiles all that has been profiled, ends the compiler's thread, and takes no more samples. May collect. Both of
 * these do nothing unless the tiers have been started. */
void tiers_prepare_fork(Thread *self);
/* In the child, as its launch begins. */
void tiers_after_fork(Thread *self);
