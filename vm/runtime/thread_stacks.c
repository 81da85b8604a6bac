/*   THREAD_STACKS_BASE
 *   | gap | stack, which grows leftwards | gap | gap | stack ...
 *   |<------------- SLOT_BYTES --------------->|
 *
 * The gaps are not mapped, so they are the guards. They also leave no room for a huge page. */
#include "runtime/thread_stacks.h"

#include "base/address_space.h"
#include "runtime/thread_internal.h"

#include <pthread.h>
#include <sys/mman.h>

#define SLOT_BYTES (4 * MIB)
#define GAP_BYTES (64 * KIB)
#define STACK_BYTES (SLOT_BYTES - 2 * GAP_BYTES)
#define KEPT_BYTES (64 * KIB) /* at the top, between one thread and the next */

enum { SLOT_COUNT = THREAD_STACKS_RESERVED_BYTES / SLOT_BYTES };

typedef struct {
    enum { UNMAPPED, VACANT, OCCUPIED } state;
    pthread_t occupant; /* it may have ended, but has not been joined */
} Slot;

static Slot slots[SLOT_COUNT];
static int protection = PROT_READ | PROT_WRITE;

static void *stack_of(const Slot *slot) {
    return (void *)(THREAD_STACKS_BASE + (size_t)(slot - slots) * SLOT_BYTES + GAP_BYTES);
}

static Slot *find_slot_at(uintptr_t address) {
    size_t index = (address - THREAD_STACKS_BASE) / SLOT_BYTES;
    return index < SLOT_COUNT ? &slots[index] : NULL;
}

static bool vacate(Slot *slot) {
    if (slot->state == OCCUPIED && pthread_tryjoin_np(slot->occupant, NULL) == 0) slot->state = VACANT;
    if (slot->state == UNMAPPED &&
        mmap(stack_of(slot), STACK_BYTES, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_FIXED_NOREPLACE, -1,
             0) != MAP_FAILED) {
        slot->state = VACANT;
    }
    return slot->state == VACANT;
}

static Slot *find_vacant_slot(void) {
    for (Slot *slot = slots; slot < slots + SLOT_COUNT; slot++) {
        if (vacate(slot)) return slot;
    }
    return NULL;
}

bool thread_stacks_start(void *(*run)(void *context), void *context, size_t stack_bytes) {
    Slot *slot = stack_bytes <= STACK_BYTES ? find_vacant_slot() : NULL;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (slot) {
        pthread_attr_setstack(&attributes, stack_of(slot), STACK_BYTES);
    } else {
        pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
        pthread_attr_setstacksize(&attributes, stack_bytes);
    }
    pthread_t id = 0;
    bool is_started = pthread_create(&id, &attributes, run, context) == 0;
    pthread_attr_destroy(&attributes);
    if (is_started && slot) *slot = (Slot){OCCUPIED, id};
    return is_started;
}

void thread_stacks_trim_own(void) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    const Slot *slot = find_slot_at(here);
    if (slot)
        madvise(stack_of(slot), align_down(here, PAGE_BYTES) - KEPT_BYTES - (uintptr_t)stack_of(slot), MADV_DONTNEED);
}

void thread_stacks_allow_execution(Thread *self) {
    world_lock(self);
    protection |= PROT_EXEC;
    for (const Slot *slot = slots; slot < slots + SLOT_COUNT; slot++) {
        if (slot->state != UNMAPPED) mprotect(stack_of(slot), STACK_BYTES, protection);
    }
    world_unlock();
}

bool thread_stacks_expect_write(uintptr_t address) {
    Slot *slot = find_slot_at(address);
    return slot && vacate(slot);
}
