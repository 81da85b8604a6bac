/* The table through which compiled code calls C. Code and metadata hold no address of a C function, so each process
 * writes this table, which ends at HEAP_BASE. */
#pragma once

#include "base/address_space.h"

typedef enum {
#define SLOW_CALL(name, function) SLOW_##name,
#define LEAF_CALL(name, function)
#include "runtime/compiled_calls.def"
#undef SLOW_CALL
#undef LEAF_CALL
    SLOW_CALL_COUNT
} SlowCall;

typedef enum {
#define SLOW_CALL(name, function)
#define LEAF_CALL(name, function) LEAF_##name,
#include "runtime/compiled_calls.def"
#undef SLOW_CALL
#undef LEAF_CALL
    LEAF_CALL_COUNT
} LeafCall;

/* Each of these is an entry's distance from HEAP_BASE. */

/* Where a method's prologue jumps, with its arguments as it got them and no frame yet, when the stack pointer is below
 * Thread.entry_limit or the thread's ticks have run out. */
enum { ENTER_SLOWLY_ENTRY = -(int)sizeof(void *) };

static inline int32_t slow_call_entry(SlowCall call) {
    return ENTER_SLOWLY_ENTRY - (int32_t)((1 + call) * sizeof(void *));
}

static inline int32_t leaf_call_entry(LeafCall call) {
    return slow_call_entry(SLOW_CALL_COUNT) - (int32_t)(call * sizeof(void *));
}
