/* The list of threads, and stopping them all. A thread's state and the request to stop share one word, so that the
 * two sides always agree on which came first. */
#include "base/memory.h"
#include "runtime/futex.h"
#include "runtime/thread_internal.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>

enum { LOCK_ID_LIMIT = UINT16_MAX };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Thread *threads, *spare_records;
static uint32_t lock_ids_used;
static bool is_stopped;
static uint32_t still_running; /* futex: threads that a stop waits for */
static uint32_t resumptions;   /* futex */

void thread_leave_vm(Thread *self) {
    ASSERT(self->status & THREAD_RUNNABLE);
    uint32_t status = __atomic_sub_fetch(&self->status, THREAD_RUNNABLE, __ATOMIC_SEQ_CST);
    if (UNLIKELY(status & THREAD_MUST_STOP) && __atomic_sub_fetch(&still_running, 1, __ATOMIC_SEQ_CST) == 0) {
        int saved_errno = errno;
        futex_wake(&still_running, 1);
        errno = saved_errno;
    }
}

void thread_enter_vm(Thread *self) {
    for (;;) {
        uint32_t seen = __atomic_load_n(&resumptions, __ATOMIC_SEQ_CST);
        uint32_t status = __atomic_load_n(&self->status, __ATOMIC_RELAXED) & THREAD_MUST_THROW;
        if (__atomic_compare_exchange_n(&self->status, &status, status | THREAD_RUNNABLE, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST)) {
            return;
        }
        CHECK(!(status & THREAD_RUNNABLE));
        if (!(status & (THREAD_MUST_STOP | THREAD_IS_SUSPENDED))) continue;
        int saved_errno = errno;
        futex_wait(&resumptions, seen, FOREVER);
        errno = saved_errno;
    }
}

/* Only the thread lowers its limit, and it looks for a request afterwards, so that none is lost. */
void thread_renew_entry_limit(Thread *self) {
    __atomic_store_n(&self->entry_limit, self->stack_limit, __ATOMIC_SEQ_CST);
    if (__atomic_load_n(&self->status, __ATOMIC_SEQ_CST) & (THREAD_MUST_STOP | THREAD_MUST_THROW)) {
        __atomic_store_n(&self->entry_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
    }
}

void world_lock(Thread *self) {
    while (pthread_mutex_trylock(&lock) != 0) {
        if (self) thread_leave_vm(self);
        pthread_mutex_lock(&lock);
        /* A thread that was suspended meanwhile must wait without the lock, since resuming it takes that. */
        bool is_suspended = self && __atomic_load_n(&self->status, __ATOMIC_SEQ_CST) & THREAD_IS_SUSPENDED;
        if (is_suspended) pthread_mutex_unlock(&lock);
        if (self) thread_enter_vm(self);
        if (!is_suspended) return;
    }
}

void world_unlock(void) {
    pthread_mutex_unlock(&lock);
}

enum { REMINDER_NS = 2 * 1000 * 1000 };

/* A thread that counts its ticks down may have overwritten the request. */
static void remind_running_threads(const Thread *self) {
    for (Thread *thread = threads; thread; thread = thread->next) {
        if (thread != self && __atomic_load_n(&thread->status, __ATOMIC_RELAXED) & THREAD_RUNNABLE)
            __atomic_store_n(&thread->ticks, -1, __ATOMIC_SEQ_CST);
    }
}

void world_stop(Thread *self) {
    world_lock(self);
    is_stopped = true;
    for (Thread *thread = threads; thread; thread = thread->next) {
        if (thread == self) continue;
        __atomic_fetch_add(&still_running, 1, __ATOMIC_SEQ_CST);
        if (!(__atomic_fetch_or(&thread->status, THREAD_MUST_STOP, __ATOMIC_SEQ_CST) & THREAD_RUNNABLE)) {
            __atomic_fetch_sub(&still_running, 1, __ATOMIC_SEQ_CST);
        } else {
            __atomic_store_n(&thread->entry_limit, UINTPTR_MAX, __ATOMIC_SEQ_CST);
            __atomic_store_n(&thread->ticks, -1, __ATOMIC_SEQ_CST);
        }
    }
    for (uint32_t count; (count = __atomic_load_n(&still_running, __ATOMIC_SEQ_CST)) != 0;) {
        futex_wait(&still_running, count, deadline_after(REMINDER_NS));
        remind_running_threads(self);
    }
}

void world_resume(Thread *self) {
    is_stopped = false;
    for (Thread *thread = threads; thread; thread = thread->next) {
        __atomic_fetch_and(&thread->status, ~(uint32_t)THREAD_MUST_STOP, __ATOMIC_SEQ_CST);
    }
    if (self->next || threads != self) futex_announce(&resumptions);
    world_unlock();
}

Thread *world_threads(void) {
    return threads;
}

Thread *world_add_thread(void) {
    Thread *thread = spare_records;
    if (thread) {
        spare_records = thread->next;
    } else {
        if (lock_ids_used == LOCK_ID_LIMIT) return NULL;
        thread = memory_allocate(1, sizeof(Thread));
        thread->lock_id = ++lock_ids_used;
    }
    *thread = (Thread){
        .status = is_stopped ? THREAD_MUST_STOP : 0,
        .lock_id = thread->lock_id,
        .handles = {&thread->first_handles, thread->first_handles.slots},
        .next = threads,
        .first_handles.next = thread->first_handles.next,
    };
    threads = thread;
    return thread;
}

void world_remove_thread(Thread *thread) {
    Thread **link = &threads;
    while (*link != thread) link = &(*link)->next;
    *link = thread->next;
    thread->next = spare_records;
    spare_records = thread;
}

bool world_start_own_thread(void *(*run)(void *record), size_t stack_bytes) {
    Thread *thread = world_add_thread();
    if (!thread) return false;
    sigset_t all;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_attr_setsigmask_np(&attributes, &all);
    pthread_t id = 0;
    bool is_created = pthread_create(&id, &attributes, run, thread) == 0;
    pthread_attr_destroy(&attributes);
    if (!is_created) world_remove_thread(thread);
    return is_created;
}

void handle_stack_grow(HandleStack *stack) {
    if (!stack->block->next) {
        stack->block->next = memory_allocate(1, sizeof(HandleBlock));
        stack->block->next->previous = stack->block;
    }
    stack->block = stack->block->next;
    stack->top = stack->block->slots;
}
