#include "libcore/system/mapping_faults.h"

#include "arch/x86_64/signal_context.h"
#include "base/address_space.h"
#include "runtime/intrusion.h"

#include <signal.h>

static struct sigaction former;

/* Native code is on its own, and nothing can go on without one of roe's own files. */
static bool is_access_by_java(const Thread *self, const siginfo_t *information) {
    uintptr_t address = (uintptr_t)information->si_addr;
    return information->si_code == BUS_ADRERR && self && self->status & THREAD_RUNNABLE && !self->critical_depth &&
           (address < APP_ODEX_BASE || address >= HEAP_BASE + HEAP_RESERVED_BYTES);
}

static void on_bus_error(int number, siginfo_t *information, void *context) {
    Thread *self = thread_current();
    if (is_access_by_java(self, information)) {
        signal_context_skip_access(context);
        intrusion_note_fault(self);
    } else if (former.sa_handler == SIG_DFL || former.sa_handler == SIG_IGN) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (former.sa_flags & SA_SIGINFO) {
        former.sa_sigaction(number, information, context);
    } else {
        former.sa_handler(number);
    }
}

void mapping_faults_catch(void) {
    struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGBUS, &action, &former);
}
