#include "jit/compile_ahead.h"

#include "base/parallel.h"
#include "jit/compile.h"
#include "runtime/exception.h"

typedef struct {
    const CompileRequest *requests;
    uint32_t installed_count;
} Batch;

static void compile_one(void *context, size_t index) {
    Batch *batch = context;
    Thread *self = thread_current();
    Error error;
    if (self) {
        thread_enter_vm(self);
    } else if (!(self = thread_attach(&error))) {
        fatal("%s", error.message);
    }
    Code *code = NULL;
    if (jit_compile(self, batch->requests[index], &code) == CODE_INSTALLED)
        __atomic_fetch_add(&batch->installed_count, 1, __ATOMIC_RELAXED);
    exception_take(self);
    thread_leave_vm(self);
}

uint32_t compile_ahead(Thread *self, const CompileRequest *requests, size_t count) {
    Batch batch = {.requests = requests};
    thread_leave_vm(self);
    parallel_for(count, compile_one, &batch);
    thread_enter_vm(self);
    return batch.installed_count;
}
