#include "arch/x86_64/signal_context.h"

#include "arch/x86_64/access_length.h"

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

const void *signal_context_pc(const void *context) {
    return (const void *)((const ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
}

static bool is_system_call(const uint8_t *instruction) {
    return instruction[0] == 0x0f && instruction[1] == 0x05;
}

long signal_context_system_call(const void *context) {
    const uint8_t *pc = signal_context_pc(context);
    long rax = ((const ucontext_t *)context)->uc_mcontext.gregs[REG_RAX];
    if (is_system_call(pc)) return rax;
    return rax == -EINTR && is_system_call(pc - 2) ? BROKEN_OFF_SYSTEM_CALL : NO_SYSTEM_CALL;
}

void signal_context_set_stepping(void *context, bool is_stepping) {
    enum { TRAP_FLAG = 0x100 };
    greg_t *flags = &((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL];
    *flags = is_stepping ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}

void signal_context_skip_access(void *context) {
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] += (greg_t)access_length_bytes(signal_context_pc(context));
}
