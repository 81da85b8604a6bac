/* Moves a running method from compiled code to the interpreter, and the other way.
 *
 * A frame deoptimises inside a slow call. Its methods get interpreter frames, which run to their end there, innermost
 * first, and the stub then returns from the compiled frame. Code that replaced an interpreter's frame gives its
 * outermost method back to that frame instead, so that going to and fro takes no stack. */
#include "dex/instruction.h"
#include "runtime/code/slow_calls.h"
#include "runtime/code/virtual_objects.h"
#include "runtime/exception.h"
#include "runtime/stack.h"
#include "runtime/upcalls.h"

#include <alloca.h>

/* For the calls that the new frames make. Deoptimising cannot fail for lack of stack, so this comes from the reserve.
 */
enum { SPARE_BYTES = 1024 };

/* Its marker stands in the list of frames while the code runs. */
typedef struct {
    Frame *replaced;
    bool is_given_back;
    Frame marker;
} Replacement;

static Replacement *replacement_of(Frame *marker) {
    return (Replacement *)((uint8_t *)marker - offsetof(Replacement, marker));
}

bool code_run_in_frame(Thread *self, const Code *code, Value *result) {
    Frame *frame = self->top_frame;
    Replacement replacement = {.replaced = frame, .marker.caller = frame->caller};
    self->top_frame = &replacement.marker;
    *result = bridge_call_with_address(self, frame->method, code_entry(code), frame->registers);
    self->top_frame = frame;
    return !replacement.is_given_back;
}

void compiled_frame_note_failure(Thread *self, const CompiledFrame *frame, Failure failure) {
    Scope scope = site_scope(&frame->site, frame->site.scope);
    if (failure != FAILURE_NONE) profile_note_failure(scope.method, scope.pc_units, failure);
    if (code_hooks.on_failure) code_hooks.on_failure(self, frame->code, scope.method, scope.pc_units, failure);
}

static const uint16_t *after(const uint16_t *pc) {
    return pc + instruction_size_units(pc);
}

/* Moves a frame past the instruction that has given this result, and past the move-result that takes it. */
static void complete_instruction(Frame *frame, Value result) {
    frame->pc = after(frame->pc);
    Opcode next = instruction_opcode(frame->pc);
    if (next != OP_MOVE_RESULT && next != OP_MOVE_RESULT_WIDE && next != OP_MOVE_RESULT_OBJECT) return;
    memcpy(&frame->registers[*frame->pc++ >> 8], &result,
           next == OP_MOVE_RESULT_WIDE ? sizeof result : sizeof(uint32_t));
}

static void fill_frame(Frame *frame, const CompiledFrame *compiled, const Scope *scope, const Handle *objects) {
    frame->method = scope->method;
    frame->pc = scope->method->instructions + scope->pc_units;
    memset(frame->registers, 0, scope->method->register_count * sizeof *frame->registers);
    SiteValues values = site_values(&compiled->site, scope->registers);
    for (SiteValue value; site_values_next(&values, &value);) {
        if (value.kind == SITE_VALUE_DEAD) continue;
        Value read = virtual_objects_read(compiled, objects, value);
        uint32_t *words = &frame->registers[values.position];
        words[0] = (uint32_t)read.bits;
        if (value.type == SITE_WIDE) words[1] = (uint32_t)(read.bits >> 32);
    }
}

static size_t bytes_of_frames(const Site *site) {
    size_t size_bytes = 0;
    for (uint32_t place = site->scope; place;) {
        Scope scope = site_scope(site, place);
        size_bytes += scope.method->frame_bytes;
        place = scope.caller;
    }
    return size_bytes;
}

/* Lays the frames out upwards from `room`, as the interpreter would have. The outermost is `replaced` if there is one,
 * and otherwise is called by `marker`. Returns the innermost. */
static Frame *fill_frames(const CompiledFrame *compiled, const Handle *objects, uint8_t *room, Frame *replaced,
                          Frame *marker) {
    Frame *innermost = NULL, **link = &innermost;
    for (uint32_t place = compiled->site.scope; place;) {
        Scope scope = site_scope(&compiled->site, place);
        Frame *frame = *link = replaced && !scope.caller ? replaced : (Frame *)room;
        fill_frame(frame, compiled, &scope, objects);
        room += scope.method->frame_bytes;
        link = &frame->caller;
        place = scope.caller;
    }
    if (!replaced) *link = marker;
    return innermost;
}

/* Returns the innermost of the new frames. `result` is that of the instruction, if it is over. */
static NO_INLINE Frame *rebuild(Thread *self, const CompiledFrame *compiled, const Value *result, uint8_t *room,
                                Frame *replaced) {
    HANDLE_SCOPE(self);
    Scope scope = site_scope(&compiled->site, compiled->site.scope);
    bool is_object =
        result && instruction_opcode(after(scope.method->instructions + scope.pc_units)) == OP_MOVE_RESULT_OBJECT;
    Handle held_result = handle_new(self, is_object ? value_as_object(*result) : NULL);
    Handle exception = handle_new(self, exception_take(self));
    Handle objects[virtual_objects_count(&compiled->site) + 1];
    virtual_objects_make(self, compiled, objects);
    Frame *innermost = fill_frames(compiled, objects, room, replaced, self->top_frame);
    if (result) complete_instruction(innermost, is_object ? value_object(handle_get(held_result)) : *result);
    throw_object(self, handle_get(exception));
    return innermost;
}

/* Runs each frame to its end, but for `last`. Returns the result of the outermost that it runs. */
static Value run_frames(Thread *self, Frame *frame, const Frame *last, uintptr_t chunk_start) {
    Value result = NO_VALUE;
    while (frame != last) {
        result = interpreter_resume(self, frame, chunk_start);
        frame = frame->caller;
        if (frame->method && !exception_is_pending(self)) complete_instruction(frame, result);
    }
    return result;
}

static void deoptimize(Thread *self, const CompiledFrame *compiled, const Value *result) {
    Frame *marker = self->top_frame;
    Replacement *replacement = compiled->code->osr_pc_units == NO_OSR_PC ? NULL : replacement_of(marker->caller);
    Frame *replaced = replacement ? replacement->replaced : NULL;
    uint8_t *chunk = alloca(SPARE_BYTES + bytes_of_frames(&compiled->site) + FRAME_READ_BEYOND_BYTES);
    Frame *innermost = rebuild(self, compiled, result, chunk + SPARE_BYTES, replaced);
    marker->machine_frame = compiled->own;
    self->slow_values[0] = run_frames(self, innermost, replaced ? replaced : marker, (uintptr_t)chunk);
    if (replacement) replacement->is_given_back = true;
}

void slow_deoptimize(Thread *self) {
    CompiledFrame frame = slow_call_caller(self);
    compiled_frame_note_failure(self, &frame, frame.site.failure);
    deoptimize(self, &frame, NULL);
}

void slow_leave_code(Thread *self) {
    CompiledFrame frame = slow_call_caller(self);
    uint8_t flags = frame.site.flags;
    Value result = flags & SITE_SAVES_REGISTERS
                       ? self->slow_values[0]
                       : machine_frame_saved_result(frame.callee, flags & SITE_HAS_FLOATING_RESULT);
    deoptimize(self, &frame, flags & SITE_RESUMES_AFTER && !exception_is_pending(self) ? &result : NULL);
}
