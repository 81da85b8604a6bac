/* The failures of speculation, in a table that belongs to one process. Nothing counts branches or types. */
#include "runtime/profile.h"

#include "base/hash_table.h"
#include "base/memory.h"

#include <pthread.h>
#include <string.h>

typedef struct {
    const Method *method;
    uint32_t pc_units;
    uint32_t failures; /* a bit for each Failure */
} FailedInstruction;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static HashTable failed;

static bool is_same_instruction(const void *entry, const void *key) {
    const FailedInstruction *one = entry, *other = key;
    return one->method == other->method && one->pc_units == other->pc_units;
}

/* Returns all the instruction's failures. */
static uint32_t add_failures(FailedInstruction key) {
    uint32_t hash = hash_word((uintptr_t)key.method + ((uint64_t)key.pc_units << 32));
    pthread_mutex_lock(&lock);
    FailedInstruction *entry = hash_table_find(&failed, hash, is_same_instruction, &key);
    if (entry) {
        key.failures = entry->failures |= key.failures;
    } else if (key.failures) {
        hash_table_add(&failed, NULL, hash, memcpy(memory_allocate(1, sizeof key), &key, sizeof key));
    }
    pthread_mutex_unlock(&lock);
    return key.failures;
}

void profile_note_failure(const Method *method, uint32_t pc_units, Failure failure) {
    add_failures((FailedInstruction){method, pc_units, 1U << failure});
}

bool profile_has_failed(const Method *method, uint32_t pc_units, Failure failure) {
    return add_failures((FailedInstruction){method, pc_units, 0}) >> failure & 1;
}

#define UNUSED __attribute__((unused))

bool profile_is_mature(UNUSED const Method *method) {
    return false;
}

uint32_t profile_entry_count(UNUSED const Method *method) {
    return 0;
}

BranchProfile profile_branch(UNUSED const Method *method, UNUSED uint32_t pc_units) {
    return (BranchProfile){0};
}

uint32_t profile_switch_count(UNUSED const Method *method, UNUSED uint32_t pc_units, UNUSED uint32_t position) {
    return 0;
}

TypeProfile profile_types(UNUSED const Method *method, UNUSED uint32_t pc_units) {
    return (TypeProfile){0};
}
