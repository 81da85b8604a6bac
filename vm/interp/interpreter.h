/* The interpreter. Calls enter through interpreter_call (runtime/upcalls.h).
 *
 * Frames lie on the native stack, in chunks. Each entry from C takes one chunk, and calls between interpreted methods
 * push frames into it, downwards, without leaving the loop. When it is full, the next call enters again with a larger
 * one; that is also the only place where the stack's limit is checked. */
#pragma once

#include "runtime/stack.h"

/* Builds a frame from all its registers and runs it from `pc_units` to its end. A running frame's registers are simply
 * Frame.registers. May collect. */
Value interpreter_resume(Thread *self, Method *method, uint32_t pc_units, const uint32_t *registers);
