/* What the policy that chooses among interpreting and compiling hears of compiled code, and may do about it.
 *
 * A `const Code *` is good until the first safepoint after it is retired, or for as long as a frame runs it. */
#pragma once

#include "runtime/code.h"

/* An entry or a loop's turn in ahead-of-time code takes one tick. The interpreter takes more for each entry and taken
 * branch, so that ticks pass at about the same rate in both. */
enum { INTERPRETED_EVENT_TICKS = 16, UNSAMPLED_TICKS = 4096 * INTERPRETED_EVENT_TICKS };

/* Each may be NULL. The first three set Thread.ticks again; without them, it is set to UNSAMPLED_TICKS. */
typedef struct {
    /* The method is about to start, in the interpreter or in ahead-of-time code. Its arguments are in the top frame,
     * and the call goes on into whatever its entry point is afterwards. May collect. */
    void (*on_entry_tick)(Thread *self, Method *method);
    /* At a loop's header in ahead-of-time code, in a method that may be inlined. Returns whether the frame should go on
     * in the interpreter. May collect. */
    bool (*on_loop_tick)(Thread *self, const Code *code, Method *method, uint32_t pc_units);
    /* After a branch in the interpreter. `header_pc_units` is its target if it went backwards, and otherwise NO_OSR_PC.
     * Returns code to replace the frame with there, or NULL. May collect. */
    const Code *(*on_branch_tick)(Thread *self, Method *method, uint32_t header_pc_units);
    /* A frame is about to deoptimise for a failure, which is in the profile already. Must not collect. */
    void (*on_failure)(Thread *self, const Code *code, Method *method, uint32_t pc_units, Failure failure);
    /* The code must not be entered again: it was retired, replaced or invalidated, or something that it names has died.
     * This comes once for each code, with the runtime lock held and perhaps in the middle of a collection. */
    void (*on_retired)(const Code *code);
} CodeHooks;

extern CodeHooks code_hooks;

Method *code_method(const Code *code);
uint32_t code_osr_pc_units(const Code *code);
uint32_t code_size_bytes(const Code *code);
bool code_is_ahead_of_time(const Code *code);
/* `entry_offset` is a Method's ahead_of_time_code. */
bool code_is_in_boot_layer(uint32_t entry_offset);
/* What a call of the method would run now, or NULL for the interpreter. */
const Code *method_current_code(const Method *method);

/* These take the runtime lock, and never collect. */

/* No call enters it again, and its frames go on. If it was the entry point, the method is interpreted. */
void code_retire(const Code *code);
/* Switches a method between its ahead-of-time code and the interpreter. Returns false, and does nothing, if it has no
 * such code that is still valid, or if it runs just-in-time code. */
bool method_use_ahead_of_time_code(Method *method, bool uses);

/* These two are for a caller that holds the runtime lock. */

/* code_retire. The caller may instead have stopped the world. */
void code_retire_locked(const Code *code);
/* Has calls run in the profiling interpreter, or no longer: then they run valid ahead-of-time code if there is any.
 * Does nothing if the method runs just-in-time code. Its profile has cells. */
void method_set_profiled_locked(Method *method, bool is_profiled);

/* Retires all code but the boot layer's, and has its frames deoptimise. May collect. */
void code_invalidate_app_code(Thread *self);

/* For the interpreter */

/* Calls on_entry_tick. `frame` is the callee's: it holds the arguments and names its caller, and is not linked before
 * or after. May collect. */
void code_tick_at_entry(Thread *self, Frame *frame);
/* Runs code for on-stack replacement in place of the top frame, which stands at that loop. Returns true when the method
 * has ended, with its `result` or an exception. Returns false when the code has deoptimised into that same frame, which
 * goes on at Frame.pc, or throws there if an exception is pending. Either way it is the top frame again. May collect.
 */
bool code_run_in_frame(Thread *self, const Code *code, Value *result);
