/* Frames, and the one walker over them.
 *
 * All frames lie on the thread's native stack. Interpreted and native methods have a Frame, and these are linked from
 * Thread.top_frame. Compiled methods have machine frames linked by the frame pointer; where one calls out, the bridge
 * links a Frame with no method, from which the walker reaches that run of machine frames. */
#pragma once

#include "gc/embedder.h"
#include "runtime/class.h"

struct Frame {
    Frame *caller;
    Method *method;
    union {
        const uint16_t *pc;          /* the instruction that is running; unused in a native method */
        void *const *bridge_pointer; /* with no method: the bridge's frame pointer */
    };
    uint32_t registers[]; /* a long or double takes two, low half first */
};

/* A call may copy this many words beyond its arguments, which spares it a loop. */
enum { FRAME_SPARE_WORDS = 2 };

static inline uint32_t frame_bytes_for(uint32_t register_count) {
    return (uint32_t)align_up(sizeof(Frame) + (register_count + FRAME_SPARE_WORDS) * sizeof(uint32_t), sizeof(void *));
}

typedef struct {
    Method *method;
    uint32_t pc_units;
    Frame *frame; /* NULL for a compiled method */
    /* The walker's own */
    Frame *next_frame;
    void *const *machine_frame;
} StackWalk;

/* `thread` is the calling one, or stopped:
 *     for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk);) ... */
StackWalk stack_walk_start(const Thread *thread);
bool stack_walk_next(StackWalk *walk);

/* Throws StackOverflowError unless `size_bytes` of stack are left above the limit. */
MUST_CHECK bool stack_check_room(Thread *self, size_t size_bytes);

/* For the collector: every reference in the thread's frames. */
void stack_visit_roots(Thread *thread, RootVisitor *visit, void *context);
void stack_visit_frame_roots(const StackWalk *walk, RootVisitor *visit, void *context);
/* After classes are unloaded. */
void stack_forget_reference_maps(void);
