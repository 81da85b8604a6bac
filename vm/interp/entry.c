/* Entering the interpreter from C, and the calls that leave it. */
#include "arch/x86_64/bridges.h"
#include "interp/internal.h"
#include "runtime/code/control.h"
#include "runtime/exception.h"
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

Value interpreter_call_other(Thread *self, Frame *frame) {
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
    case METHOD_IS_BYTECODE: /* its code was retired a moment ago */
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
    Value result = interpreter_loop(self, frame, chunk_start);
    self->spare_chunk = spare;
    self->top_frame = frame->caller;
    return result;
}

static ALWAYS_INLINE Value run(Thread *self, Method *method, const uint32_t *words, FrameChunk chunk) {
    Frame *frame = (Frame *)(chunk.end - method->frame_bytes);
    *frame = (Frame){.caller = self->top_frame, .method = method};
    uint32_t *arguments = frame_arguments(frame);
    for (size_t i = 0, end = method->argument_words; i < end; i++) arguments[i] = ((const volatile uint32_t *)words)[i];
    FrameChunk spare = self->spare_chunk;
    self->spare_chunk = (FrameChunk){0};
    if (method->kind == METHOD_IS_BYTECODE && UNLIKELY(--self->ticks < 0)) code_tick_at_entry(self, frame);
    frame->pc = method->instructions;
    Value result = method->kind == METHOD_IS_BYTECODE ? interpreter_loop(self, frame, chunk.start)
                                                      : interpreter_call_other(self, frame);
    self->spare_chunk = spare;
    self->top_frame = frame->caller;
    return result;
}

static NO_INLINE Value run_in_new_chunk(Thread *self, Method *method, const uint32_t *words, size_t spare_bytes) {
    size_t chunk_bytes = spare_bytes + method->frame_bytes;
    if (!stack_check_room(self, chunk_bytes)) return NO_VALUE;
    uintptr_t start = (uintptr_t)alloca(chunk_bytes + FRAME_READ_BEYOND_BYTES);
    return run(self, method, words, (FrameChunk){start, start + chunk_bytes});
}

Value interpreter_call(Thread *self, Method *method, const uint32_t *words) {
    if (method->kind == METHOD_IS_COMPILED && words) return bridge_call_entry_point(self, method, words);
    FrameChunk spare = self->spare_chunk;
    if (spare.end - spare.start >= method->frame_bytes + LEAST_SPARE_BYTES &&
        (uintptr_t)__builtin_frame_address(0) >= self->stack_limit) {
        return run(self, method, words, spare);
    }
    return run_in_new_chunk(self, method, words, self->top_frame ? NESTED_CHUNK_BYTES : LARGE_CHUNK_BYTES);
}

Value interpreter_call_in_new_chunk(Thread *self, Method *method, const uint32_t *words) {
    if (method->kind == METHOD_IS_COMPILED) return bridge_call_entry_point(self, method, words);
    /* Near the limit, use up what is left. */
    bool has_room = (uintptr_t)__builtin_frame_address(0) > self->stack_limit + 2 * (uintptr_t)LARGE_CHUNK_BYTES;
    return run_in_new_chunk(self, method, words, has_room ? LARGE_CHUNK_BYTES : NESTED_CHUNK_BYTES);
}
