/* The interpreter. Calls enter through interpreter_call (runtime/upcalls.h).
 *
 * Frames lie on the native stack, in chunks. Each entry from C takes one chunk, and calls between interpreted methods
 * push frames into it, downwards, without leaving the loop. When it is full, the next call enters again with a larger
 * one; that is also the only place where the stack's limit is checked. What is left of a chunk is lent to a compiled
 * callee, for the interpreted methods that it calls in turn. */
#pragma once

#include "runtime/stack.h"
