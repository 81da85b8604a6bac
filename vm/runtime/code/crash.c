#include "runtime/code/crash.h"

#include "arch/x86_64/signal_context.h"
#include "base/error.h"
#include "runtime/code/space.h"

#include <signal.h>

/* The handler is reset on entry, and the signal waits until it returns. */
static void on_fault(int number, siginfo_t *information, void *context) {
    const uint8_t *pc = signal_context_pc(context);
    const Code *code = code_space_search(pc);
    if (code) {
        const Method *method = code_method(code);
        report("SIG%s for address %p in the compiled code of %s.%s, at 0x%tx", sigabbrev_np(number),
               information->si_addr, method->class->descriptor, method->name, pc - code_entry(code));
    }
    raise(number);
}

void code_name_crashes(void) {
    static const int numbers[] = {SIGSEGV, SIGILL, SIGFPE, SIGTRAP};
    static bool is_installed;
    if (is_installed) return;
    is_installed = true;
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = (int)(SA_SIGINFO | SA_RESETHAND)}, former;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (sigaction(numbers[i], &action, &former) == 0 && former.sa_handler != SIG_DFL) {
            sigaction(numbers[i], &former, NULL);
        }
    }
}
