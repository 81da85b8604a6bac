/* Which frames are counted. */
#include "interp/profiling.h"

#include "runtime/code/control.h"

/* The compiler inlines nothing much larger than this. */
enum { PULLED_SIZE_LIMIT_UNITS = 400 };

static Tracking count_entry(Profile *profile, uint32_t reach) {
    profile->entry_count++;
    return (Tracking)profile | reach;
}

Tracking tracking_enter_slowly(uint32_t reach, const Method *callee) {
    MethodKind kind =
        __atomic_load_n(&callee->kind, __ATOMIC_ACQUIRE); /* it may have changed since the caller looked */
    if (kind == METHOD_IS_PROFILED) return count_entry(profile_find(callee), FULL_REACH);
    if (!reach || (kind != METHOD_IS_BYTECODE && kind != METHOD_IS_COMPILED)) return 0;
    Profile *profile = profile_find(callee);
    bool is_adapter = callee->forces_inlining || callee->class->is_hidden;
    if (!profile || !__atomic_load_n(&profile->table, __ATOMIC_ACQUIRE)) {
        if (!is_adapter && method_code(callee)->insns_size > PULLED_SIZE_LIMIT_UNITS) return 0;
        profile = profile_with_cells(callee);
    }
    if (kind == METHOD_IS_COMPILED && profile_has_long_loops(profile)) return 0;
    /* Adapters are shared by unrelated calls, so even a well-known one may lead to something new. */
    if (!profile_wants_more(profile) && !is_adapter) return 0;
    return count_entry(profile, reach - !is_adapter);
}

Tracking tracking_resume(const Method *method) {
    const Profile *profile = profile_find(method);
    bool counts = profile && (method->kind == METHOD_IS_PROFILED || profile_wants_more(profile));
    return counts ? (Tracking)profile | FULL_REACH : 0;
}

Tracking tracking_renew(const Method *method) {
    if (!code_hooks.on_branch_tick) return 0;
    Profile *profile = profile_with_cells(method);
    profile_want(profile, profiles.mature_experience);
    return (Tracking)profile | FULL_REACH;
}

void tracking_note_throw(Tracking tracking, const Frame *frame, Failure failure) {
    if (!tracking && !profiles.ran_bits) return;
    profile_note_failure(frame->method, (uint32_t)(frame->pc - frame->method->instructions), failure);
}
