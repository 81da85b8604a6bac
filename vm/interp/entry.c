/* Entering the interpreter from C, and the calls that leave it. */
#include "arch/x86_64/bridges.h"
#include "dex/instruction.h"
#include "interp/internal.h"
#include "runtime/code/control.h"
#include "runtime/exception.h"
#include "runtime/intrusion.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/upcalls.h"

#include <alloca.h>

enum {
    /* Small for a call from C, since reflection and class loading may nest deeply. Untouched bytes cost nothing. */
    NESTED_CHUNK_BYTES = 1024,
    LARGE_CHUNK_BYTES = 16 * 1024,
    LEAST_SPARE_BYTES = 256,
};

static bool throw_cannot_run(Thread *self, const Frame *frame) {
    SCOPED_ARENA(arena);
    const Method *method = frame->method;
    if (method->kind == METHOD_IS_CONFLICT) {
        const Method *rival = metadata_at((MetadataId)method->native_index);
        return throw_new(self, CLASS_INCOMPATIBLE_CLASS_CHANGE_ERROR, "Conflicting default methods: %s.%s %s.%s",
                         class_name(&arena, method->class), method->name, class_name(&arena, rival->class),
                         rival->name);
    }
    return throw_new(self, CLASS_ABSTRACT_METHOD_ERROR,
                     "Receiver class %s does not define or inherit an implementation of the resolved method '%s'",
                     class_name(&arena, object_class(ref_decode(frame->registers[0]))),
                     method_full_name(&arena, method));
}

static Value run_tracked(Thread *self, Frame *frame, uintptr_t chunk_start, Tracking tracking) {
    frame_set_tracking(frame, tracking);
    return interpreter_profiling_loop(self, frame, chunk_start);
}

static Value start(Thread *self, Frame *frame, uintptr_t chunk_start, Tracking tracking) {
    profile_note_run(frame->method);
    frame->pc = frame->method->instructions;
    return tracking ? run_tracked(self, frame, chunk_start, tracking) : interpreter_loop(self, frame, chunk_start);
}

Value interpreter_call_other(Thread *self, Frame *frame, uintptr_t chunk_start) {
    Method *method = frame->method;
    const uint32_t *arguments = frame_arguments(frame);
    Value result = NO_VALUE;
    switch (method->kind) {
    case METHOD_IS_DIRECT_NATIVE:
        self->top_frame = frame;
        result = native_methods_start[method->native_index].function(self, frame->registers);
        break;
    case METHOD_IS_JNI:
        self->top_frame = frame;
        result = jni_call_native(self, frame);
        break;
    case METHOD_IS_BYTECODE: /* it was something else a moment ago */
    case METHOD_IS_PROFILED:
        if ((self->ticks -= INTERPRETED_EVENT_TICKS) < 0) code_tick_at_entry(self, frame);
        result = start(self, frame, chunk_start, tracking_enter(0, method));
        break;
    case METHOD_IS_COMPILED: return bridge_call_entry_point(self, method, arguments);
    case METHOD_IS_OBJECT_CONSTRUCTOR:
        if (object_class(ref_decode(*arguments))->has_finalizer) {
            return value_int(object_register_finalizer(self, ref_decode(*arguments)));
        }
        break;
    default: throw_cannot_run(self, frame);
    }
    self->top_frame = frame->caller;
    return result;
}

Value interpreter_resume(Thread *self, Frame *frame, uintptr_t chunk_start) {
    FrameChunk spare = self->spare_chunk;
    self->spare_chunk = (FrameChunk){0};
    Tracking tracking = tracking_renew(frame->method);
    Value result =
        tracking ? run_tracked(self, frame, chunk_start, tracking) : interpreter_loop(self, frame, chunk_start);
    self->spare_chunk = spare;
    self->top_frame = frame->caller;
    return result;
}

static const Code *find_code_for_loop(Thread *self, const Frame *frame, bool is_backward) {
    if (!code_hooks.on_branch_tick) {
        /* --compile-all keeps the ticks run out. */
        if (!code_hooks.on_entry_tick) self->ticks = UNSAMPLED_TICKS;
        return NULL;
    }
    uint32_t pc_units = is_backward ? (uint32_t)(frame->pc - frame->method->instructions) : NO_OSR_PC;
    return code_hooks.on_branch_tick(self, frame->method, pc_units);
}

/* Only a handler that was verified against the branch may be entered from there. */
static void throw_at_branch(Thread *self, Frame *frame, const uint16_t *branch) {
    const DexCode *code = method_code(frame->method);
    uint32_t pc_units = (uint32_t)(branch - code->insns);
    thread_poll(self);
    self->ticks = -1;
    bool is_covered = code->tries_size && dex_code_find_try(code, pc_units);
    if (is_covered ? dex_code_has_own_try(code, pc_units, instruction_size_units(branch))
                   : frame->pc <= branch || !code->tries_size) {
        frame->pc = branch;
        intrusion_throw(self);
    }
}

bool interpreter_tick_at_branch(Thread *self, ptrdiff_t distance_units, bool is_profiling, uintptr_t chunk_start,
                                Value *result) {
    Frame *frame = self->top_frame;
    if (intrusion_is_due(self)) {
        throw_at_branch(self, frame, frame->pc - distance_units);
        return false;
    }
    const Code *code = find_code_for_loop(self, frame, distance_units <= 0);
    Tracking tracking = 0;
    if (code && (uintptr_t)__builtin_frame_address(0) >= self->stack_limit) {
        self->spare_chunk = (FrameChunk){chunk_start, (uintptr_t)frame};
        bool has_ended = code_run_in_frame(self, code, result);
        self->spare_chunk = (FrameChunk){0};
        if (has_ended) return true;
        tracking = tracking_renew(frame->method);
    } else {
        thread_poll(self);
        tracking = tracking_resume(frame->method);
    }
    if (is_profiling) frame_set_tracking(frame, tracking);
    if (is_profiling || !tracking) return false;
    *result = run_tracked(self, frame, chunk_start, tracking);
    return true;
}

static inline bool runs_compiled(const Method *method) {
    return method->kind == METHOD_IS_COMPILED && !runtime_options.interprets_only;
}

static inline bool runs_plainly(const Method *method) {
    MethodKind kind = method->kind;
    return kind == METHOD_IS_BYTECODE || (kind == METHOD_IS_COMPILED && runtime_options.interprets_only);
}

static ALWAYS_INLINE Value run(Thread *self, Method *method, const uint32_t *words, FrameChunk chunk,
                               Tracking tracking) {
    Frame *frame = (Frame *)(chunk.end - method->frame_bytes);
    *frame = (Frame){.caller = self->top_frame, .method = method};
    uint32_t *arguments = frame_arguments(frame);
    for (size_t i = 0, end = method->argument_words; i < end; i++) arguments[i] = ((const volatile uint32_t *)words)[i];
    FrameChunk spare = self->spare_chunk;
    self->spare_chunk = (FrameChunk){0};
    if (runs_plainly(method) && UNLIKELY((self->ticks -= INTERPRETED_EVENT_TICKS) < 0)) code_tick_at_entry(self, frame);
    Value result = tracking || runs_plainly(method) ? start(self, frame, chunk.start, tracking)
                                                    : interpreter_call_other(self, frame, chunk.start);
    self->spare_chunk = spare;
    self->top_frame = frame->caller;
    return result;
}

static NO_INLINE Value run_in_new_chunk(Thread *self, Method *method, const uint32_t *words, size_t spare_bytes,
                                        Tracking tracking) {
    size_t chunk_bytes = spare_bytes + method->frame_bytes;
    if (!stack_check_room(self, chunk_bytes)) return NO_VALUE;
    uintptr_t lowest = (uintptr_t)alloca(chunk_bytes + FRAME_READ_BEYOND_BYTES);
    return run(self, method, words, (FrameChunk){lowest, lowest + chunk_bytes}, tracking);
}

Value interpreter_call(Thread *self, Method *method, const uint32_t *words) {
    if (runs_compiled(method) && words) return bridge_call_entry_point(self, method, words);
    FrameChunk spare = self->spare_chunk;
    if (spare.end - spare.start >= method->frame_bytes + LEAST_SPARE_BYTES &&
        (uintptr_t)__builtin_frame_address(0) >= self->stack_limit) {
        return run(self, method, words, spare, 0);
    }
    return run_in_new_chunk(self, method, words, self->top_frame ? NESTED_CHUNK_BYTES : LARGE_CHUNK_BYTES, 0);
}

Value interpreter_call_in_new_chunk(Thread *self, Method *method, const uint32_t *words, Tracking caller) {
    Tracking tracking = tracking_enter(caller, method);
    if (!tracking && runs_compiled(method)) return bridge_call_entry_point(self, method, words);
    /* Near the limit, use up what is left. */
    bool has_room = (uintptr_t)__builtin_frame_address(0) > self->stack_limit + 2 * (uintptr_t)LARGE_CHUNK_BYTES;
    return run_in_new_chunk(self, method, words, has_room ? LARGE_CHUNK_BYTES : NESTED_CHUNK_BYTES, tracking);
}
