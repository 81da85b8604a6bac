/* The bridges between C and compiled code, and the convention that compiled code follows.
 *
 *   rdi                        the Method being called, whose entry_point is the target
 *   rsi, rdx, rcx, r8, r9      the receiver, then integer and reference parameters; a reference is its 32-bit Ref
 *   xmm0 to xmm7               float and double parameters
 *   [rsp + 8], [rsp + 16], ... the rest, eight bytes each, in order
 *   rax or xmm0                the result
 *   r14, r15                   HEAP_BASE and the Thread, at all times
 *
 * A callee keeps no other register but rbp. A frame is `push rbp; mov rbp, rsp; sub rsp, frame_bytes`. In sites,
 * registers are numbered by their encoding, and then 16 + xmm. */
#pragma once

/* ArgumentRegisters */
#define BRIDGE_INTEGERS 0
#define BRIDGE_FLOATS 40
#define BRIDGE_METHOD 104
#define BRIDGE_REGISTERS_BYTES 112

/* A bit of Method.call_shape: some argument word does not get an integer register to itself. */
#define METHOD_CALL_SHAPE 52
#define SHAPE_IS_MIXED 4

/* For allocating */
#define THREAD_ALLOCATION 16
#define THREAD_SLOW_VALUES 72
#define LAYOUT_ELEMENT_SHIFT 1
#define LAYOUT_INSTANCE_BYTES 4
#define ARRAY_LENGTH_OFFSET 8
#define ARRAY_ELEMENTS_OFFSET 16

/* Where a slow call's stub keeps the registers, from its frame pointer. */
#define SAVED_INTEGERS (-16 * 8)
#define SAVED_VECTOR_BYTES 32
#define SAVED_VECTORS (SAVED_INTEGERS - 16 * SAVED_VECTOR_BYTES)

#ifndef __ASSEMBLER__
#include "runtime/types.h"

/* What a frame pointer points to. A redirected frame returns to bridge_redirected_return, and keeps its true return
 * address in place of its caller's frame pointer, which follows from that code's frame_bytes. */
typedef struct MachineFrame {
    const void *saved_pointer;
    const void *return_address;
} MachineFrame;

/* What C tells a stub, in rax and rdx: to return this result from that frame. */
typedef struct {
    Value result;
    MachineFrame *returning;
} StubOutcome;

extern const char bridge_redirected_return[] __attribute__((visibility("hidden")));

static inline const void *machine_frame_return_address(const MachineFrame *frame) {
    return frame->return_address == bridge_redirected_return ? frame->saved_pointer : frame->return_address;
}

/* Its return then makes the slow call LEAVE_CODE, as if from the same site. */
static inline void machine_frame_redirect(MachineFrame *frame) {
    *frame = (MachineFrame){machine_frame_return_address(frame), bridge_redirected_return};
}

/* These two are for the frame of a slow call's stub. */

static inline void *machine_frame_saved_register(MachineFrame *stub, unsigned number) {
    ptrdiff_t position = number % 16;
    return (uint8_t *)stub +
           (number < 16 ? SAVED_INTEGERS + position * 8 : SAVED_VECTORS + position * SAVED_VECTOR_BYTES);
}

static inline Value machine_frame_saved_result(MachineFrame *stub, bool is_floating) {
    return *(Value *)machine_frame_saved_register(stub, is_floating ? 16 : 0);
}

/* For Method.call_shape, which spares the bridges the shorty. The method has its argument_words. */
uint32_t bridges_call_shape(const Method *method);
/* Calls a method at its entry point, with its argument words. It may read a few words beyond them. */
Value bridge_call_entry_point(Thread *self, Method *method, const uint32_t *words);
/* Calls code of the method that takes one long. */
Value bridge_call_with_address(Thread *self, Method *method, const void *entry, const void *address);
#endif
