/* What the runtime knows of x86-64. Beyond this, the interpreter relies on its memory order: every load acquires and
 * every store releases, so only a volatile store needs a fence. */
#pragma once

static inline void cpu_pause(void) {
    __builtin_ia32_pause();
}

/* A machine frame, at its frame pointer:  [1] return address,  [0] caller's frame pointer,  [-1] its Method. */

static inline const void *machine_frame_return_address(void *const *frame) {
    return frame[1];
}

static inline void *const *machine_frame_caller(void *const *frame) {
    return frame[0];
}

static inline void *machine_frame_method(void *const *frame) {
    return frame[-1];
}
