/* Finds out which of a user's classes are safe to preload, by trying them in forks under the audit's strictest rules.
 * A fork ends at its first fault, before the deed, so what an unsafe class has half done affects no other verdict. */
#pragma once

#include "base/error.h"
#include "base/texts.h"
#include "runtime/types.h"

/* The fault of a class that cannot even be loaded starts so. */
#define LOADING_FAULT "loading it"

typedef struct {
    const char *descriptor;
    bool initializes;
    const char *fault; /* a sentence about it, such as "it makes a thread"; or NULL */
} Candidate;

typedef VECTOR(Candidate) Candidates;

/* Follows preload_begin, and leaves the VM as it is. Each is tried after the safe ones before it, and gets its fault,
 * if it has one, in the arena. */
MUST_CHECK bool preload_trial(Thread *self, Candidates *candidates, const Texts *reset, Arena *arena, Error *error);
