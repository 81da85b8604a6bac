/* The two bridges between C and compiled code, and the convention that compiled code follows.
 *
 *   rdi                        the Method being called, whose entry_point is the target
 *   rsi, rdx, rcx, r8, r9      the receiver, then integer and reference parameters; a reference is its 32-bit Ref
 *   xmm0 to xmm7               float and double parameters
 *   [rsp + 8], [rsp + 16], ... the rest, eight bytes each, in order
 *   rax or xmm0                the result, which means nothing if an exception is pending on the thread
 *   r14, r15                   HEAP_BASE and the Thread, at all times
 *   rbx, rbp, r12, r13         kept by the callee
 *
 * A compiled method starts with `push rbp; mov rbp, rsp; push rdi`, which is the frame that cpu.h describes. */
#pragma once

#define BRIDGE_INTEGERS 0
#define BRIDGE_FLOATS 40
#define BRIDGE_REGISTERS_BYTES 112

#ifndef __ASSEMBLER__
#include "runtime/types.h"

/* Calls a method at its entry point, with its argument words. */
Value bridge_call_entry_point(Thread *self, Method *method, const uint32_t *words);
#endif
