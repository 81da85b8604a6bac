/* The speculations that have failed in a method. Counts only grow, so compiling again and again comes to an end. */
#include "base/memory.h"
#include "runtime/loader.h"
#include "runtime/profile/record.h"

/* The list is searched for each check that the compiler makes. */
enum { FAILED_INSTRUCTION_LIMIT = 200 };

static FailedInstruction *find_failed(const Profile *profile, uint32_t pc_units) {
    FailedInstruction *failed = __atomic_load_n(&profile->failures, __ATOMIC_ACQUIRE);
    while (failed && failed->pc_units != pc_units) failed = failed->next;
    return failed;
}

static FailedInstruction *add_failed(Profile *profile, uint32_t pc_units) {
    RUNTIME_LOCK_SCOPE();
    size_t count = 0;
    for (FailedInstruction *other = profile->failures; other; other = other->next, count++) {
        if (other->pc_units == pc_units) return other;
    }
    if (count == FAILED_INSTRUCTION_LIMIT) {
        profile->has_too_many_failures = true;
        return NULL;
    }
    FailedInstruction *failed = memory_allocate(1, sizeof *failed);
    *failed = (FailedInstruction){.next = profile->failures, .pc_units = pc_units};
    __atomic_store_n(&profile->failures, failed, __ATOMIC_RELEASE);
    return failed;
}

void profile_add_failures(Profile *profile, uint32_t pc_units, Failure failure, uint8_t count) {
    if (profile->has_too_many_failures) return;
    FailedInstruction *failed = find_failed(profile, pc_units);
    if (!failed) failed = add_failed(profile, pc_units);
    if (failed) failed->counts[failure] = (uint8_t)MIN(failed->counts[failure] + count, UINT8_MAX);
}

void profile_note_failure(const Method *method, uint32_t pc_units, Failure failure) {
    profile_add_failures(profile_of(method), pc_units, failure, 1);
}

bool profile_has_failed(const Method *method, uint32_t pc_units, Failure failure) {
    const Profile *profile = profile_find(method);
    if (!profile) return false;
    if (profile->has_too_many_failures) return true;
    const FailedInstruction *failed = find_failed(profile, pc_units);
    bool is_throw = failure == FAILURE_THROWS || failure == FAILURE_HANDLER;
    return failed && failed->counts[failure] > (is_throw ? profiles.tolerated_throws : 0);
}
