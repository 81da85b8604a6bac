/* The policy that moves methods among the interpreter, the profiling interpreter and compiled code.
 * docs/compiler.md describes it. */
#pragma once

#include "runtime/types.h"

typedef struct {
    uint64_t threshold; /* interpreted calls and taken branches before a method is compiled; 0 for the default */
    bool is_eager;      /* a tiny default, in the foreground */
    bool compiles_in_foreground;
    uint64_t first_compilation, last_compilation; /* for bisecting; a last one of 0 is none */
} TierOptions;

/* There is one thread, and the process will not fork. Nothing is allocated or started until code has run for a while.
 */
void tiers_start(Thread *self, TierOptions options);
