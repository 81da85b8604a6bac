/* What the interpreter's loop leaves to ordinary functions. Each works on the instruction at which the thread's top
 * frame stands. Any may collect, and reports an exception by returning false or NULL. */
#pragma once

#include "interp/interpreter.h"
#include "interp/profiling.h"

/* Runs from the frame's pc until the frame returns or throws. Frames that it pushes go no lower than `chunk_start`. */
Value interpreter_loop(Thread *self, Frame *frame, uintptr_t chunk_start);
/* The same, for a frame whose tracking is set. */
Value interpreter_profiling_loop(Thread *self, Frame *frame, uintptr_t chunk_start);
/* The ticks have run out at a branch, and the frame stands at its target. The rest of the method may run in compiled
 * code or in the profiling loop; then this returns true, with the method's `result` or exception. Otherwise the frame
 * goes on at its pc, which may have changed, or throws there if an exception is pending. */
bool interpreter_tick_at_branch(Thread *self, ptrdiff_t distance_units, bool is_profiling, uintptr_t chunk_start,
                                Value *result);
/* interpreter_call, for a callee that does not fit its caller's chunk. */
Value interpreter_call_in_new_chunk(Thread *self, Method *method, const uint32_t *words, Tracking caller);
/* Runs the method of a frame that holds its arguments and is not linked yet, other than in this loop. */
Value interpreter_call_other(Thread *self, Frame *frame, uintptr_t chunk_start);

/* Carries out an instruction whose slot is empty or whose case is rare: field accesses, constants, type tests and
 * allocation. The result of filled-new-array goes to `result`. */
MUST_CHECK bool slow_execute(Thread *self, Frame *frame, Value *result);
/* Resolves an ordinary invoke, and chooses the method that it runs. */
MUST_CHECK Method *slow_select_callee(Thread *self, Frame *frame);
/* The same for invoke-polymorphic and invoke-custom, leaving the arguments in Thread.call_words. For a dynamic
 * constant it returns NULL with no exception pending, and the value in `result`. */
MUST_CHECK Method *slow_select_dynamic_callee(Thread *self, Frame *frame, Value *result);
/* Copies the arguments of any invoke, and returns their number of words. Never collects. */
uint32_t gather_arguments(const Frame *frame, uint32_t *words);
/* The handler in this frame for the pending exception, or NULL. */
const uint16_t *slow_find_handler(Thread *self, Frame *frame);
/* The place of a sparse-switch's case, or the number of cases for the default. Never collects. */
uint32_t sparse_switch_position(const uint16_t *payload, int32_t key);
/* Throws ArrayStoreException unless the value, which is not null, fits the array. */
MUST_CHECK bool check_array_store(Thread *self, const Object *array, const Object *value);
