#include "runtime/intrusion.h"

#include "runtime/exception.h"
#include "runtime/object.h"

/* Each tier has its own way to notice. */
static void make_due(Thread *thread) {
    __atomic_fetch_or(&thread->status, THREAD_MUST_THROW, __ATOMIC_SEQ_CST);
    __atomic_store_n(&thread->entry_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
    __atomic_store_n(&thread->ticks, -1, __ATOMIC_SEQ_CST);
}

void intrusion_dismiss(Thread *self) {
    self->sent_exception = 0;
    __atomic_fetch_and(&self->status, ~(uint32_t)THREAD_MUST_THROW, __ATOMIC_SEQ_CST);
    thread_renew_entry_limit(self);
}

bool intrusion_throw(Thread *self) {
    const Object *sent = ref_decode(self->sent_exception);
    intrusion_dismiss(self);
    if (sent) return throw_object(self, sent);
    return throw_new(self, CLASS_INTERNAL_ERROR, "a fault occurred in an unsafe memory access operation");
}

void intrusion_note_fault(Thread *self) {
    make_due(self);
}

void intrusion_send(Thread *self, Handle peer, Handle exception) {
    world_stop(self);
    Thread *target = thread_of_peer(handle_get(peer));
    if (!target) {
        OBJECT_FIELD(bool, handle_get(peer), FIELD_THREAD_STILLBORN) = true;
    } else if (!target->is_ending) {
        target->sent_exception = *exception.slot;
        make_due(target);
        /* As in HotSpot, it is woken by an interrupt, which stays set unless it was sleeping or waiting. */
        OBJECT_FIELD(bool, handle_get(peer), FIELD_THREAD_INTERRUPTED) = true;
        thread_interrupt(target);
    }
    world_resume(self);
}

void intrusion_suspend(Thread *self, Handle peer, bool is_suspended) {
    world_stop(self);
    Thread *target = thread_of_peer(handle_get(peer));
    if (target && is_suspended) __atomic_fetch_or(&target->status, THREAD_IS_SUSPENDED, __ATOMIC_SEQ_CST);
    if (target && !is_suspended) __atomic_fetch_and(&target->status, ~(uint32_t)THREAD_IS_SUSPENDED, __ATOMIC_SEQ_CST);
    world_resume(self);
    if (target != self) return;
    thread_leave_vm(self);
    thread_enter_vm(self);
}
