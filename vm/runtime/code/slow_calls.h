/* The functions behind the slow calls of compiled_calls.def. Each runs with the stub's marker as the top frame. */
#pragma once

#include "runtime/code/compiled_frame.h"
#include "runtime/compiled_calls.h"
#include "runtime/dynamic_link.h"

#define SLOW_CALL(name, function) void function(Thread *self);
#define LEAF_CALL(name, function)
#include "runtime/compiled_calls.def"
#undef SLOW_CALL
#undef LEAF_CALL

/* The frame that made the call. */
CompiledFrame slow_call_caller(const Thread *self);

/* For the stubs */

StubOutcome slow_call_run(Thread *self, MachineFrame *stub, SlowCall call);
/* `frame` holds a method's arguments. Returns NULL if the call is to go on, or else the frame to return from. */
MachineFrame *slow_call_enter(Thread *self, MachineFrame *stub, Frame *frame);

void leaf_fill_array(Array *array, MetadataId method, uint32_t pc_units);
MetadataId leaf_select_member(LinkKind kind, const Object *member_name, const Object *receiver);
