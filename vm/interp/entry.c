/* Entering the interpreter from C, and the calls that leave it. */
#include "arch/x86_64/bridges.h"
#include "interp/internal.h"
#include "runtime/exception.h"
#include "runtime/natives.h"
#include "runtime/object.h"
#include "runtime/upcalls.h"

#include <alloca.h>

enum {
    /* Small for a call from C, since reflection and class loading may nest deeply. Untouched bytes cost nothing. */
    NESTED_CHUNK_BYTES = 1024,
    LARGE_CHUNK_BYTES = 16 * 1024,
    /* A call reads a register for each of five places, used or not, and may name any of the first sixteen. */
    READ_BEYOND_BYTES = 16 * sizeof(uint32_t),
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
    const uint32_t *arguments = frame->registers + method->register_count - method->argument_words;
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

/* With a `pc`, `words` are all the registers. Without one, they are the arguments of a call. */
static Value run(Thread *self, Method *method, const uint16_t *pc, const uint32_t *words, size_t spare_bytes) {
    uint32_t word_count = pc ? method->register_count : method->argument_words;
    size_t chunk_bytes = spare_bytes + method->frame_bytes + READ_BEYOND_BYTES;
    if (!stack_check_room(self, chunk_bytes)) return NO_VALUE;
    uint8_t *chunk = alloca(chunk_bytes);
    Frame *frame = (Frame *)(chunk + spare_bytes);
    *frame = (Frame){.caller = self->top_frame, .method = method};
    uint32_t *destination = frame->registers + method->register_count - word_count;
    for (uint32_t i = 0; i < word_count; i++) destination[i] = words[i];
    if (!pc && method->kind != METHOD_IS_BYTECODE) return interpreter_call_other(self, frame);
    frame->pc = pc ? pc : method->instructions;
    Value result = interpreter_loop(self, frame, (uintptr_t)chunk);
    self->top_frame = frame->caller;
    return result;
}

Value interpreter_call(Thread *self, Method *method, const uint32_t *words) {
    return run(self, method, NULL, words, self->top_frame ? NESTED_CHUNK_BYTES : LARGE_CHUNK_BYTES);
}

Value interpreter_call_in_new_chunk(Thread *self, Method *method, const uint32_t *words) {
    /* Near the limit, use up what is left. */
    bool has_room = (uintptr_t)__builtin_frame_address(0) > self->stack_limit + 2 * (uintptr_t)LARGE_CHUNK_BYTES;
    return run(self, method, NULL, words, has_room ? LARGE_CHUNK_BYTES : NESTED_CHUNK_BYTES);
}

Value interpreter_resume(Thread *self, Method *method, uint32_t pc_units, const uint32_t *registers) {
    return run(self, method, method->instructions + pc_units, registers, LARGE_CHUNK_BYTES);
}
