/* What the runtime knows of x86-64. Beyond this, the interpreter relies on its memory order: every load acquires and
 * every store releases, so only a volatile store needs a fence. */
#pragma once

static inline void cpu_pause(void) {
    __builtin_ia32_pause();
}
