/* Ticks are kept run out, so every entry of a method that has no just-in-time code comes here. */
#include "jit/compile_all.h"

#include "base/memory.h"
#include "jit/compile.h"
#include "runtime/code/control.h"
#include "runtime/profile/record.h"

#include <pthread.h>

/* After this many compilations of a method, each next one waits for twice as many calls as the last. */
enum { EAGER_COMPILATIONS = 3, WAIT_LOG2_LIMIT = 30, NEVER = INT32_MAX };

typedef struct {
    const Method *method;
    uint32_t compilation_count, calls_to_wait;
} History;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static HashTable histories;
static uint64_t last_number, first_wanted, last_wanted;

static bool is_history_of(const void *entry, const void *method) {
    return ((const History *)entry)->method == method;
}

static History *history_of(const Method *method) {
    uint32_t hash = hash_word((uintptr_t)method);
    History *history = hash_table_find(&histories, hash, is_history_of, method);
    if (history) return history;
    history = memory_allocate(1, sizeof *history);
    history->method = method;
    hash_table_add(&histories, NULL, hash, history);
    return history;
}

/* Returns the number of the compilation that is due, or 0. */
static uint64_t count_call(History *history) {
    if (history->calls_to_wait) {
        history->calls_to_wait--;
        return 0;
    }
    uint32_t count = ++history->compilation_count;
    if (count > EAGER_COMPILATIONS) history->calls_to_wait = 1U << MIN(count - EAGER_COMPILATIONS, WAIT_LOG2_LIMIT);
    return ++last_number;
}

static void on_entry(Thread *self, Method *method) {
    self->ticks = 0;
    method_use_ahead_of_time_code(method, false);
    pthread_mutex_lock(&lock);
    History *history = history_of(method);
    uint64_t number = count_call(history);
    pthread_mutex_unlock(&lock);
    if (!number) return;
    bool is_wanted = number >= first_wanted && number <= last_wanted;
    if (is_wanted && compiler_options.is_verbose) {
        SCOPED_ARENA(arena);
        report("compilation %lu: %s", number, method_full_name(&arena, method));
    }
    Code *code = NULL;
    if (!is_wanted ||
        jit_compile(self, (CompileRequest){.method = method, .osr_pc_units = NO_OSR_PC}, &code) == CODE_REFUSED) {
        pthread_mutex_lock(&lock);
        history->calls_to_wait = NEVER;
        pthread_mutex_unlock(&lock);
    }
}

static void on_failure(Thread *self, const Code *code, Method *method, uint32_t pc_units, Failure failure) {
    (void)self;
    jit_report_failure(method, pc_units, failure);
    if (failure != FAILURE_NONE) code_retire(code);
}

void compile_all_start(Thread *self, uint64_t first, uint64_t last) {
    profiles.tolerated_throws = 0;
    first_wanted = first;
    last_wanted = last;
    compiler_options.compiles_handlers = true;
    code_hooks = (CodeHooks){.on_entry_tick = on_entry, .on_failure = on_failure};
    self->ticks = 0;
}
