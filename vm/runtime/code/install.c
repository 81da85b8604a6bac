/* Installing and retiring code: all that changes a method's entry point.
 *
 * Threads read a method's kind and its entry point without a lock. The entry point is right at every moment, and the
 * kind only tells the interpreter whether to use it. */
#include "runtime/code/dependents.h"
#include "runtime/code/jit_code.h"
#include "runtime/code/perf_map.h"
#include "runtime/code/sites.h"
#include "runtime/code/space.h"
#include "runtime/loader.h"

CodeHooks code_hooks;

Method *code_method(const Code *code) {
    return metadata_at(code->method);
}

uint32_t code_osr_pc_units(const Code *code) {
    return code->osr_pc_units;
}

uint32_t code_size_bytes(const Code *code) {
    return code->size_bytes;
}

bool code_is_ahead_of_time(const Code *code) {
    return code->is_ahead_of_time;
}

bool code_is_in_boot_layer(uint32_t entry_offset) {
    return CODE_BASE + entry_offset < (uintptr_t)code_space_origin(CODE_LAYER_APP);
}

const Code *method_current_code(const Method *method) {
    const void *entry = __atomic_load_n(&method->entry_point, __ATOMIC_ACQUIRE);
    return code_space_contains(entry) ? code_of_entry(entry) : NULL;
}

static bool is_plain_bytecode(const Method *method) {
    return method->kind == METHOD_IS_BYTECODE || method->kind == METHOD_IS_COMPILED ||
           method->kind == METHOD_IS_PROFILED;
}

static void enter_at(Method *method, const void *entry) {
    __atomic_store_n(&method->entry_point, entry, __ATOMIC_RELEASE);
    __atomic_store_n(&method->kind, METHOD_IS_COMPILED, __ATOMIC_RELEASE);
}

static void interpret(Method *method) {
    __atomic_store_n(&method->kind, METHOD_IS_BYTECODE, __ATOMIC_RELEASE);
    __atomic_store_n(&method->entry_point, (const void *)STUBS_BASE, __ATOMIC_RELEASE);
}

void code_retire_locked(const Code *code) {
    Method *method = code_method(code);
    if (code->is_ahead_of_time) {
        if (!is_plain_bytecode(method) || method->ahead_of_time_code != code->entry_offset) return;
        method->ahead_of_time_code = 0;
    } else if (!jit_code_retire(code)) {
        return;
    }
    if (method->entry_point == code_entry(code)) interpret(method);
    if (code_hooks.on_retired) code_hooks.on_retired(code);
}

void code_retire(const Code *code) {
    RUNTIME_LOCK_SCOPE();
    code_retire_locked(code);
}

bool method_use_ahead_of_time_code(Method *method, bool uses) {
    RUNTIME_LOCK_SCOPE();
    const Code *current = method_current_code(method);
    if (!is_plain_bytecode(method) || !method->ahead_of_time_code || (current && !current->is_ahead_of_time))
        return false;
    if (uses && !current) enter_at(method, (const void *)(CODE_BASE + method->ahead_of_time_code));
    if (!uses && current) interpret(method);
    return true;
}

void method_set_profiled_locked(Method *method, bool is_profiled) {
    const Code *current = method_current_code(method);
    if (!is_plain_bytecode(method) || (current && !current->is_ahead_of_time)) return;
    if (is_profiled) {
        __atomic_store_n(&method->kind, METHOD_IS_PROFILED, __ATOMIC_RELEASE);
        __atomic_store_n(&method->entry_point, (const void *)STUBS_BASE, __ATOMIC_RELEASE);
    } else if (method->ahead_of_time_code) {
        enter_at(method, (const void *)(CODE_BASE + method->ahead_of_time_code));
    } else {
        interpret(method);
    }
}

void code_draft_reserve_roots(CodeDraft *draft, uint32_t count) {
    RUNTIME_LOCK_SCOPE();
    draft->roots = count ? code_roots_take(count) : NULL;
    draft->root_count = count;
}

static void hand_roots_to_group(const CodeDraft *draft) {
    for (uint32_t i = 0; i < draft->root_count; i++) {
        const Object *object = ref_decode(draft->roots[i]);
        draft->roots[i] = 0;
        group_store_root(draft->method->class->group, &draft->roots[i], object);
    }
}

static void make_entry_point(const Code *code) {
    Method *method = code_method(code);
    const Code *former = method_current_code(method);
    enter_at(method, code_entry(code));
    if (code->is_ahead_of_time) method->ahead_of_time_code = code->entry_offset;
    if (former && !former->is_ahead_of_time) code_retire_locked(former);
}

/* The marks change only under the lock, so an assumption cannot break between this test and the code's being found. */
static CodeOutcome install_locked(const CodeDraft *draft, Bytes record, const Code **code) {
    bool is_osr = draft->osr_pc_units != NO_OSR_PC;
    if (!is_plain_bytecode(draft->method) || draft->frame_bytes > UINT16_MAX || (is_osr && draft->is_ahead_of_time)) {
        return CODE_REFUSED;
    }
    for (uint32_t i = 0; i < draft->assumption_count; i++) {
        if (!assumption_holds(draft->assumptions[i])) return CODE_IS_STALE;
    }
    *code = draft->is_ahead_of_time ? layers_add(draft, record) : jit_code_add(draft, record);
    if (!*code) return CODE_REFUSED;
    if (draft->is_ahead_of_time) hand_roots_to_group(draft);
    perf_map_note(*code);
    if (!is_osr) make_entry_point(*code);
    return CODE_INSTALLED;
}

CodeOutcome code_install(Thread *self, CodeDraft *draft, Code **code) {
    CHECK(self->status & THREAD_RUNNABLE);
    SCOPED_BUFFER(record);
    site_writer_finish(draft, &record);
    const Code *installed = NULL;
    runtime_lock();
    CodeOutcome outcome = install_locked(draft, buffer_bytes(&record), &installed);
    if (!installed) code_roots_return(draft->roots, draft->root_count);
    runtime_unlock();
    site_writer_free(draft->sites);
    buffer_free(&draft->instructions);
    *draft = (CodeDraft){0};
    if (code) *code = (Code *)installed;
    return outcome;
}

void code_discard(void) {
    jit_code_discard();
    layers_discard();
    code_space_discard();
}
