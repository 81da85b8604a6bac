#include "jit/compile.h"

#include "runtime/class_trace.h"
#include "runtime/futex.h"

#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
/* ASan cannot follow a change of stacks without a warning. Its builds have a larger reserve instead. */
enum { CAN_SWITCH_STACKS = false };
#else
enum { CAN_SWITCH_STACKS = true };
#endif

static int64_t total_time_ns;
static uint8_t *spare_stack;

int64_t jit_total_time_ns(void) {
    return __atomic_load_n(&total_time_ns, __ATOMIC_RELAXED);
}

void jit_report_failure(const Method *method, uint32_t pc_units, Failure failure) {
    static const char *const names[FAILURE_COUNT] = {
        [FAILURE_NONE] = "no reason",
        [FAILURE_THROWS] = "a throw",
        [FAILURE_BRANCH] = "a branch",
        [FAILURE_TYPE] = "a class",
        [FAILURE_UNRESOLVED] = "an unresolved name",
        [FAILURE_UNINITIALIZED] = "an uninitialised class",
        [FAILURE_HANDLER] = "a handler",
        [FAILURE_HOISTED] = "a hoisted check",
        [FAILURE_HOISTED_RARE] = "a rare hoisted check",
        [FAILURE_INTRINSIC] = "an intrinsic",
    };
    if (!compiler_options.is_verbose) return;
    SCOPED_ARENA(arena);
    fprintf(stderr, "[compiler] deoptimising for %s at %s.%s@%u\n", names[failure], class_name(&arena, method->class),
            method->name, pc_units);
}

void jit_report_loss(const Method *method) {
    if (!compiler_options.is_verbose) return;
    SCOPED_ARENA(arena);
    fprintf(stderr, "[compiler] dropping the ahead-of-time code of %s.%s\n", class_name(&arena, method->class),
            method->name);
}

CodeOutcome jit_compile_here(Thread *self, CompileRequest request, Code **code) {
    int64_t start_ns = monotonic_now_ns();
    TraceRecord *traced =
        trace_is_on() ? class_trace_begin_compilation(self, request.method, request.osr_pc_units != NO_OSR_PC) : NULL;
    CodeOutcome outcome = compiler_compile(self, request, code);
    trace_end(traced, outcome == CODE_INSTALLED);
    __atomic_fetch_add(&total_time_ns, monotonic_now_ns() - start_ns, __ATOMIC_RELAXED);
    return outcome;
}

/* Its lowest page is a guard. */
static uint8_t *take_stack(void) {
    uint8_t *stack = __atomic_exchange_n(&spare_stack, NULL, __ATOMIC_ACQUIRE);
    if (stack) return stack;
    stack = mmap(NULL, COMPILER_STACK_BYTES, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED) return NULL;
    mprotect(stack, PAGE_BYTES, PROT_NONE);
    return stack;
}

static void return_stack(uint8_t *stack) {
    uint8_t *other = __atomic_exchange_n(&spare_stack, stack, __ATOMIC_ACQ_REL);
    if (other) munmap(other, COMPILER_STACK_BYTES);
}

typedef struct {
    Thread *self;
    CompileRequest request;
    Code **code;
    CodeOutcome outcome;
} Job;

static void run_job(Job *job) {
    job->outcome = jit_compile_here(job->self, job->request, job->code);
}

static NO_INLINE void run_on_stack(Job *job, void *stack) {
    ucontext_t caller, compiler;
    CHECK(getcontext(&compiler) == 0);
    compiler.uc_stack = (stack_t){.ss_sp = stack, .ss_size = COMPILER_STACK_BYTES};
    compiler.uc_link = &caller;
    makecontext(&compiler, (void (*)(void))run_job, 1, job); /* glibc passes whole pointers */
    CHECK(swapcontext(&caller, &compiler) == 0);
}

CodeOutcome jit_compile(Thread *self, CompileRequest request, Code **code) {
    if (!CAN_SWITCH_STACKS) return jit_compile_here(self, request, code);
    uint8_t *stack = take_stack();
    if (!stack) return CODE_REFUSED;
    Job job = {self, request, code, CODE_REFUSED};
    run_on_stack(&job, stack);
    return_stack(stack);
    return job.outcome;
}
