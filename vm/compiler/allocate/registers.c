/* The registers' contents where the scan stands, with the choice of one to use or to empty. */
#include "compiler/allocate/allocator.h"

enum { PARTNER_CHAIN_LIMIT = 8 };

void registers_take(Allocator *allocator, int number, Lifetime *value) {
    ASSERT(!allocator->holders[number] && value->home == NO_REGISTER);
    allocator->holders[number] = value;
    allocator->occupied |= register_bit(number);
    value->home = (int8_t)number;
}

void registers_release(Allocator *allocator, RegisterSet set) {
    REGISTERS_FOR_EACH (number, set & allocator->occupied) {
        allocator->holders[number]->home = NO_REGISTER;
        allocator->holders[number] = NULL;
    }
    allocator->occupied &= ~set;
}

int registers_wanted(const Lifetime *value) {
    for (int i = 0; value && i < PARTNER_CHAIN_LIMIT; i++, value = value->partner) {
        if (value->preferred != NO_REGISTER) return value->preferred;
    }
    return NO_REGISTER;
}

static RegisterSet without_if_possible(RegisterSet set, RegisterSet unwelcome) {
    return set & ~unwelcome ? set & ~unwelcome : set;
}

int registers_find_free(const Allocator *allocator, RegisterSet allowed, const Lifetime *value) {
    RegisterSet free = allowed & allocator->allocatable & ~allocator->occupied;
    if (value) free &= bank_registers(type_bank(value->node->type));
    if (!free) return NO_REGISTER;
    int wanted = registers_wanted(value);
    if (free & register_bit(wanted)) return wanted;
    const Loop *loop = allocator->block->loop;
    if (loop) {
        /* The back edge will want the header's registers again. */
        const BlockPlan *header = allocator_plan(allocator, loop->header);
        free = without_if_possible(without_if_possible(free, header->entry.occupied), header->contested);
    } else {
        free = without_if_possible(free, allocator->contested);
    }
    return __builtin_ctz(free);
}

uint64_t registers_idleness(const Allocator *allocator, const Lifetime *value) {
    uint64_t distance =
        value->next_use > allocator->next_call ? DISTANCE_NEVER : value->next_use - allocator->position + 1;
    if (value->is_constant) return 4 * distance;
    const Loop *loop = allocator->block->loop;
    bool needs_no_store_here =
        value->was_evicted || value->spill == SPILL_FROM_BIRTH || (loop && !loop_contains(loop, value->node->block));
    return needs_no_store_here ? 2 * distance : distance;
}

int registers_find_victim(const Allocator *allocator, RegisterSet allowed) {
    int victim = NO_REGISTER;
    uint64_t most = 0;
    REGISTERS_FOR_EACH (number, allowed & allocator->allocatable & allocator->occupied) {
        uint64_t idleness = registers_idleness(allocator, allocator->holders[number]);
        if (idleness < most) continue;
        most = idleness;
        victim = (int)number;
    }
    return victim;
}

Snapshot snapshot_new(Arena *arena, Lifetime *const *holders, RegisterSet occupied) {
    Snapshot snapshot = {occupied, ARENA_ARRAY(arena, Lifetime *, (size_t)__builtin_popcount(occupied))};
    Lifetime **next = snapshot.values;
    REGISTERS_FOR_EACH (number, occupied) *next++ = holders[number];
    return snapshot;
}

Lifetime *snapshot_holder(Snapshot snapshot, int number) {
    return snapshot.values[__builtin_popcount(snapshot.occupied & (register_bit(number) - 1))];
}

int snapshot_find(Snapshot snapshot, const Lifetime *value) {
    Lifetime **next = snapshot.values;
    REGISTERS_FOR_EACH (number, snapshot.occupied) {
        if (*next++ == value) return (int)number;
    }
    return NO_REGISTER;
}
