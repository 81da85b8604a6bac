/* What the interpreter has seen a method do, and which of the compiler's speculations in it have failed.
 *
 * Threads count without locking, and a stored profile comes from an untrusted app. So the figures are only hints, and
 * need not agree with one another. Reading takes no lock and never collects. */
#pragma once

#include "runtime/types.h"

/* Why compiled code gave up at an instruction. */
typedef enum __attribute__((packed)) {
    FAILURE_NONE,          /* nothing to learn: the code was invalidated, or left so that it could be profiled */
    FAILURE_THROWS,        /* a null, bounds, cast, store, size or divisor check */
    FAILURE_BRANCH,        /* it went a way that the profile had not seen */
    FAILURE_TYPE,          /* a receiver or an operand was not of the profiled class */
    FAILURE_UNRESOLVED,    /* its pool entry was not resolved */
    FAILURE_UNINITIALIZED, /* its class was not initialised */
    FAILURE_HANDLER,       /* it threw, and a handler that covers it was not compiled */
    FAILURE_HOISTED,       /* at a loop's header: a check that was moved out of the loop, or stands for several */
    FAILURE_HOISTED_RARE,  /* the same, for a check that not every iteration makes */
    FAILURE_INTRINSIC,     /* at an invoke: an intrinsic met a case that it leaves to the method */
    FAILURE_COUNT,
} Failure;

enum { PROFILED_CLASS_LIMIT = 3 };

typedef struct {
    uint32_t taken, not_taken;
} BranchProfile;

/* Of a virtual or interface call's receiver, the operand of check-cast or instance-of, or the array of aput-object. */
typedef struct {
    uint32_t class_count;
    Class *classes[PROFILED_CLASS_LIMIT]; /* the most frequent first. Good until the next collection */
    uint32_t counts[PROFILED_CLASS_LIMIT];
    uint32_t other_count;
    bool has_seen_null;
} TypeProfile;

/* Whether it has run for long enough that a way never taken may be left out. */
bool profile_is_mature(const Method *method);
uint32_t profile_entry_count(const Method *method);
/* These give zeros if there is no profile. */
BranchProfile profile_branch(const Method *method, uint32_t pc_units);
/* `position` is a case's place in the payload, or the number of cases for the default. */
uint32_t profile_switch_count(const Method *method, uint32_t pc_units, uint32_t position);
TypeProfile profile_types(const Method *method, uint32_t pc_units);
/* Whether the instruction has failed often enough in this way that the compiler should not speculate again. The
 * interpreter notes FAILURE_THROWS and FAILURE_HANDLER too. */
bool profile_has_failed(const Method *method, uint32_t pc_units, Failure failure);
/* Never collects. */
void profile_note_failure(const Method *method, uint32_t pc_units, Failure failure);
