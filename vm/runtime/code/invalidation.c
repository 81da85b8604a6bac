/* Invalidating code: no call enters it again, and each of its frames deoptimises when it is returned to. */
#include "runtime/code/dependents.h"
#include "runtime/code/space.h"
#include "runtime/loader.h"
#include "runtime/stack.h"

static int compare_addresses(const void *left, const void *right) {
    uintptr_t one = *(const uintptr_t *)left, other = *(const uintptr_t *)right;
    return (one > other) - (one < other);
}

void codes_invalidate(Codes *codes) {
    if (!codes->count) return;
    VECTOR_FOR_EACH (code, codes) code_retire_locked(*code);
    qsort(codes->items, codes->count, sizeof(Code *), compare_addresses);
    for (const Thread *thread = world_threads(); thread; thread = thread->next) {
        for (StackWalk walk = stack_walk_start(thread); stack_walk_next_physical(&walk);) {
            if (!walk.frame &&
                bsearch(&walk.compiled.code, codes->items, codes->count, sizeof(Code *), compare_addresses)) {
                compiled_frame_redirect(&walk.compiled);
            }
        }
    }
}

static void add_unless_boot_code(const Code *code, void *list) {
    Codes *codes = list;
    if (code_entry(code) >= code_space_origin(CODE_LAYER_APP)) VECTOR_PUSH(codes, code);
}

void code_invalidate_app_code(Thread *self) {
    world_stop(self);
    runtime_lock();
    Codes codes = {0};
    code_space_for_each(add_unless_boot_code, &codes);
    codes_invalidate(&codes);
    VECTOR_FREE(&codes);
    runtime_unlock();
    world_resume(self);
}
