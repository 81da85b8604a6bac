/* A place at which a method can get just-in-time code: its entry, or the header of one of its loops.
 * Counts are hints, written with no lock. The runtime lock guards the rest. A target lasts as long as its profile. */
#pragma once

#include "runtime/code/control.h"
#include "runtime/profile/record.h"

typedef enum __attribute__((packed)) {
    TARGET_COLD,
    TARGET_PROFILED, /* an entry whose calls are counted */
    TARGET_QUEUED,
    TARGET_COMPILING,
    TARGET_COMPILED,
    TARGET_REFUSED,
} TargetState;

struct Target {
    Target *next; /* a profile's first is for its entry */
    Profile *profile;
    const Code *code;
    uint32_t osr_pc_units;
    uint32_t sample_count;     /* since its state last changed */
    uint32_t failure_count;    /* of its code */
    uint32_t heat, heat_epoch; /* recent samples: see queue.c */
    TargetState state;
    uint8_t compilation_count;
};
