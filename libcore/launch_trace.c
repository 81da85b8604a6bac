/* The fork closes the heap's pages. Each access faults, is noted, and is let through for one instruction. */
#include "libcore/launch_trace.h"

#include "arch/x86_64/signal_context.h"
#include "gc/heap.h"
#include "libcore/rehearsal.h"
#include "libcore/repairs.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT_SECONDS = 10, OPEN_PAGE_LIMIT = 8 };

static struct {
    uintptr_t start;
    size_t size_bytes;
    bool *is_touched; /* for each word of the heap; shared with the fork */
    void *open_pages[OPEN_PAGE_LIMIT];
    size_t open_count;
    void (*visit)(Object *object, void *context);
} trace;

static void on_access(int signal, siginfo_t *fault, void *context) {
    (void)signal;
    uintptr_t offset_bytes = (uintptr_t)fault->si_addr - trace.start;
    if (offset_bytes >= trace.size_bytes) _exit(EXIT_FAILURE);
    trace.is_touched[offset_bytes / OBJECT_ALIGNMENT] = true;
    void *page = (void *)align_down((uintptr_t)fault->si_addr, PAGE_BYTES);
    mprotect(page, PAGE_BYTES, PROT_READ | PROT_WRITE);
    if (trace.open_count < OPEN_PAGE_LIMIT) trace.open_pages[trace.open_count++] = page;
    signal_context_set_stepping(context, true);
}

static void on_step(int signal, siginfo_t *unused, void *context) {
    (void)signal, (void)unused;
    while (trace.open_count) mprotect(trace.open_pages[--trace.open_count], PAGE_BYTES, PROT_NONE);
    signal_context_set_stepping(context, false);
}

static NO_RETURN void run_traced(Thread *self, const char *java_home) {
    alarm(TIME_LIMIT_SECONDS);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_access, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
    mprotect((void *)trace.start, trace.size_bytes, PROT_NONE);
    _exit(repairs_fit_platform(self, java_home) && rehearse_launch(self, java_home) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void visit_if_touched(Object *object, void *context) {
    uintptr_t offset_bytes = (uintptr_t)object - trace.start;
    if (offset_bytes < trace.size_bytes && memchr(trace.is_touched + offset_bytes / OBJECT_ALIGNMENT, true,
                                                  object_size_bytes(object) / OBJECT_ALIGNMENT)) {
        trace.visit(object, context);
    }
}

void launch_trace(Thread *self, const char *java_home, void (*visit)(Object *object, void *context), void *context) {
    HeapSpace old = heap_space(SPACE_OLD);
    trace.start = old.start;
    trace.size_bytes = align_up(old.used_bytes, PAGE_BYTES);
    trace.visit = visit;
    size_t word_count = trace.size_bytes / OBJECT_ALIGNMENT;
    trace.is_touched = mmap(NULL, word_count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (trace.is_touched == MAP_FAILED) return;
    pid_t launch = fork();
    if (launch == 0) run_traced(self, java_home);
    if (launch > 0) TEMP_FAILURE_RETRY(waitpid(launch, NULL, 0));
    heap_visit_objects(visit_if_touched, context);
    munmap(trace.is_touched, word_count);
}
