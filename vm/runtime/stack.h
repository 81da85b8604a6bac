/* Frames, and the one walker over them.
 *
 * All frames lie on the thread's native stack. Interpreted and native methods have a Frame, and these are linked from
 * Thread.top_frame. Compiled methods have machine frames, each of which stands for the methods inlined there too. Where
 * one calls out, the stub links a *marker*: a Frame with no method, from which the walker reaches that run of them. */
#pragma once

#include "gc/embedder.h"
#include "runtime/class.h"
#include "runtime/code/compiled_frame.h"

struct Frame {
    Frame *caller;
    Method *method;
    union {
        const uint16_t *pc; /* the instruction that is running; NULL before the first, and unused in a native method */
        MachineFrame *machine_frame; /* of a marker: the callee of the run's innermost frame, or NULL for no run */
    };
    uint32_t registers[]; /* a long or double takes two, low half first */
};

/* A call may copy this many words beyond its arguments, which spares it a loop. */
enum { FRAME_SPARE_WORDS = 2 };

/* A call reads a register for each of five places, used or not, and may name any of the first sixteen. */
enum { FRAME_READ_BEYOND_BYTES = 16 * sizeof(uint32_t) };

static inline uint32_t frame_bytes_for(uint32_t register_count) {
    return (uint32_t)align_up(sizeof(Frame) + (register_count + FRAME_SPARE_WORDS) * sizeof(uint32_t), sizeof(void *));
}

static inline uint32_t *frame_arguments(Frame *frame) {
    return frame->registers + frame->method->register_count - frame->method->argument_words;
}

/* Unlinks a stub's marker and all above it. Returns the machine frame from which the stub is to return. */
static inline MachineFrame *stack_leave_marker(Thread *self, const Frame *marker) {
    self->top_frame = marker->caller;
    return UNLIKELY(self->exception) ? compiled_frames_unwind(self, marker->machine_frame) : marker->machine_frame;
}

typedef struct {
    Method *method;
    uint32_t pc_units;
    Frame *frame;           /* NULL for a compiled method */
    CompiledFrame compiled; /* otherwise unset */
    /* The walker's own */
    Scope scope;
    bool is_innermost;
    Frame *next_frame;
    MachineFrame *next_callee;
} StackWalk;

/* `thread` is the calling one, or stopped:
 *     for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk);) ... */
StackWalk stack_walk_start(const Thread *thread);
bool stack_walk_next(StackWalk *walk);
/* Stops once at each machine frame, and sets neither `method` nor `pc_units` for it. */
bool stack_walk_next_physical(StackWalk *walk);
/* What a register holds now, or that of a word of the method's arguments. Compiled code gives 0 for one that it no
 * longer needs. */
uint32_t stack_walk_register(const StackWalk *walk, uint32_t number);
uint32_t stack_walk_argument(const StackWalk *walk, uint32_t word);

/* Of the class whose method lies that far below the top one; or "". */
const char *stack_class_descriptor_at(const Thread *thread, uint32_t depth);

/* Throws StackOverflowError unless `size_bytes` of stack are left above the limit. */
MUST_CHECK bool stack_check_room(Thread *self, size_t size_bytes);

/* For the collector: every reference in the thread's frames. */
void stack_visit_roots(Thread *thread, RootVisitor *visit, void *context);
/* Those of a compiled frame all count as its innermost method's. */
void stack_visit_frame_roots(const StackWalk *walk, RootVisitor *visit, void *context);
/* While marking: the classes and the code that are running. Their own slots are updated elsewhere, so it visits copies.
 */
void stack_keep_running_code_alive(const Thread *thread, RootVisitor *visit, void *context);
/* After classes are unloaded. */
void stack_forget_reference_maps(void);
