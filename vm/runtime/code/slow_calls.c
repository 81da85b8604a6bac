#include "runtime/code/slow_calls.h"

#include "dex/instruction.h"
#include "runtime/exception.h"
#include "runtime/intrusion.h"
#include "runtime/monitor.h"
#include "runtime/object.h"
#include "runtime/resolve.h"
#include "runtime/stack.h"

StubOutcome slow_call_run(Thread *self, MachineFrame *stub, SlowCall call) {
    static void (*const functions[])(Thread * self) = {
#define SLOW_CALL(name, function) function,
#define LEAF_CALL(name, function)
#include "runtime/compiled_calls.def"
#undef SLOW_CALL
#undef LEAF_CALL
    };
    Frame marker = {.caller = self->top_frame, .machine_frame = stub};
    self->top_frame = &marker;
    functions[call](self);
    return (StubOutcome){self->slow_values[0], stack_leave_marker(self, &marker)};
}

CompiledFrame slow_call_caller(const Thread *self) {
    CompiledFrame frame;
    CHECK(compiled_frame_find(self->top_frame->machine_frame, &frame));
    return frame;
}

/* Stops and ticks */

static void poll(Thread *self) {
    thread_poll(self);
    thread_renew_entry_limit(self);
}

void code_tick_at_entry(Thread *self, Frame *frame) {
    if (intrusion_is_due(self)) return; /* the ticks stay run out, for the next branch */
    if (!code_hooks.on_entry_tick) {
        self->ticks = UNSAMPLED_TICKS;
        return;
    }
    frame->pc = NULL;
    self->top_frame = frame;
    code_hooks.on_entry_tick(self, frame->method);
    self->top_frame = frame->caller;
}

static bool counts_ticks(const Method *method) {
    const Code *code = method_current_code(method);
    return code && code->is_ahead_of_time;
}

MachineFrame *slow_call_enter(Thread *self, MachineFrame *stub, Frame *frame) {
    Frame marker = {.caller = self->top_frame, .machine_frame = stub};
    frame->caller = &marker;
    frame->pc = NULL;
    self->top_frame = frame;
    const Code *code = method_current_code(frame->method);
    if (stack_check_room(self, code ? code->frame_bytes : 0)) {
        poll(self);
        if (intrusion_check(self) && self->ticks < 0 && counts_ticks(frame->method)) code_tick_at_entry(self, frame);
        /* The prologue runs again, and must get through. */
        if (counts_ticks(frame->method)) self->ticks = MAX(self->ticks, 1);
    }
    MachineFrame *returning = stack_leave_marker(self, &marker);
    return exception_is_pending(self) ? returning : NULL;
}

void slow_poll(Thread *self) {
    poll(self);
    if (intrusion_is_due(self)) {
        /* The interpreter throws it, at the end of the loop's next turn at the latest. */
        CompiledFrame polling = slow_call_caller(self);
        compiled_frame_redirect(&polling);
        self->ticks = -1;
        return;
    }
    if (self->ticks >= 0) return;
    CompiledFrame frame = slow_call_caller(self);
    if (!frame.code->is_ahead_of_time) return;
    Scope scope = site_scope(&frame.site, frame.site.scope);
    if (!code_hooks.on_loop_tick) {
        self->ticks = UNSAMPLED_TICKS;
    } else if (code_hooks.on_loop_tick(self, frame.code, scope.method, scope.pc_units)) {
        compiled_frame_redirect(&frame);
    }
}

/* Objects */

static Class *class_argument(const Thread *self, size_t position) {
    return metadata_at(self->slow_values[position].as_int);
}

static Object *object_argument(const Thread *self) {
    return value_as_object(self->slow_values[0]);
}

/* Compiled code takes it to be young. */
static void give_new_object(Thread *self, Object *object) {
    self->slow_values[0] = value_object(object);
    if (!object || heap_is_young(ref_encode(object)) || object_layout(object)->kind == LAYOUT_PRIMITIVE_ARRAY) return;
    barrier_mark_range((Ref *)object, object_size_bytes(object) / sizeof(Ref));
}

void slow_new(Thread *self) {
    const Class *class = class_argument(self, 0);
    give_new_object(self, object_allocate(self, class, class->layout.instance_bytes));
}

void slow_new_array(Thread *self) {
    give_new_object(self, array_new(self, class_argument(self, 0), self->slow_values[1].as_int));
}

void slow_initialize(Thread *self) {
    Class *class = class_argument(self, 0);
    if (class_initialize(self, class)) self->slow_values[0] = value_object(class_mirror(class));
}

void slow_string(Thread *self) {
    const Method *method = metadata_at(self->slow_values[0].as_int);
    self->slow_values[0] = value_object(resolve_string(self, method->unit, (uint32_t)self->slow_values[1].as_int));
}

void slow_link(Thread *self) {
    Method *method = metadata_at(self->slow_values[0].as_int);
    Instruction call;
    instruction_decode(method->instructions + self->slow_values[1].as_int, &call);
    const DynamicLink *link = opcode_has_proto(call.opcode)
                                  ? link_polymorphic_call(self, method, call.index, call.proto_index)
                                  : link_call_site(self, method, call.index);
    self->slow_values[0] = link ? value_int(metadata_id(link)) : NO_VALUE;
}

void slow_monitor_enter(Thread *self) {
    monitor_enter(self, object_argument(self));
}

void slow_monitor_exit(Thread *self) {
    if (monitor_exit(self, object_argument(self))) self->slow_values[0] = NO_VALUE;
}

void leaf_fill_array(Array *array, MetadataId method, uint32_t pc_units) {
    ArrayData data = payload_array_data(((const Method *)metadata_at(method))->instructions + pc_units);
    memcpy(array->elements, data.elements, (size_t)data.count * data.element_bytes);
}

MetadataId leaf_select_member(LinkKind kind, const Object *member_name, const Object *receiver) {
    Method *method = member_name_target(member_name);
    if (kind != LINK_TO_STATIC && kind != LINK_TO_INTERFACE && method_is_signature_polymorphic(method)) {
        method = method_handle_entry(receiver);
    } else if (kind == LINK_TO_VIRTUAL || kind == LINK_TO_INTERFACE) {
        method = method_select_quietly(object_class(receiver), method);
    }
    if (!method || (kind == LINK_TO_INTERFACE && !(method->access_flags & (ACC_PUBLIC | ACC_PRIVATE)))) return 0;
    return method_is_static(method) && !class_is_initialized(method->class) ? 0 : metadata_id(method);
}

/* Exceptions */

void slow_throw(Thread *self) {
    throw_object(self, object_argument(self));
}

static void give_exception(Thread *self, KnownClass expected) {
    if (exception_is(self, expected)) self->slow_values[0] = value_object(exception_take(self));
}

void slow_null_pointer(Thread *self) {
    throw_null_pointer(self);
    give_exception(self, CLASS_NULL_POINTER_EXCEPTION);
}

void slow_out_of_bounds(Thread *self) {
    throw_index_out_of_bounds(self, self->slow_values[0].as_int, self->slow_values[1].as_int);
    give_exception(self, CLASS_ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION);
}

void slow_class_cast(Thread *self) {
    throw_class_cast(self, object_class(object_argument(self)), class_argument(self, 1));
    give_exception(self, CLASS_CLASS_CAST_EXCEPTION);
}

void slow_divide_by_zero(Thread *self) {
    throw_new(self, CLASS_ARITHMETIC_EXCEPTION, "/ by zero");
    give_exception(self, CLASS_ARITHMETIC_EXCEPTION);
}
