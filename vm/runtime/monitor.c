#include "runtime/monitor.h"

#include "arch/x86_64/cpu.h"
#include "base/memory.h"
#include "runtime/exception.h"
#include "runtime/futex.h"
#include "runtime/thread_internal.h"

#include <pthread.h>

#define WORD_HASHED 0x80000000U
enum { OWNER_MASK = 0xffff };
enum { CHUNK_MONITORS = 1024, CHUNK_LIMIT = 1 << 16, SPIN_LIMIT = 64 };
enum { UNLOCKED, LOCKED, CONTENDED }; /* Monitor.lock */

struct Monitor {
    uint32_t lock;       /* futex */
    uint32_t owner;      /* a lock_id, or 0 */
    uint64_t recursions; /* entries beyond the first */
    uint32_t hash_word;  /* the lock word to restore: 0, or a hash */
    uint32_t users;      /* threads that are entering or waiting, which rules out deflation */
    Ref object;
    uint32_t index;
    Thread *first_waiter, *last_waiter; /* guarded by holding the monitor */
};

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;
static SPARSE Monitor *chunks[CHUNK_LIMIT];
static uint32_t made_count;
static VECTOR(Monitor *) in_use, spare;

static uint32_t load_word(const Object *object) {
    return __atomic_load_n(&object->lock_word, __ATOMIC_ACQUIRE);
}

static bool is_thin(uint32_t word) {
    return word < LOCK_WORD_FAT;
}

static bool is_fat(uint32_t word) {
    return (word & (WORD_HASHED | LOCK_WORD_FAT)) == LOCK_WORD_FAT;
}

static Monitor *monitor_at(uint32_t index) {
    return &chunks[index / CHUNK_MONITORS][index % CHUNK_MONITORS];
}

static Monitor *take_monitor(void) {
    if (spare.count) return spare.items[--spare.count];
    if (made_count == CHUNK_LIMIT * CHUNK_MONITORS) memory_exhausted("monitors");
    if (made_count % CHUNK_MONITORS == 0) {
        chunks[made_count / CHUNK_MONITORS] = memory_resize(NULL, CHUNK_MONITORS, sizeof(Monitor));
    }
    Monitor *monitor = monitor_at(made_count);
    monitor->index = made_count++;
    return monitor;
}

/* Gives the object a monitor that carries on whatever its lock word said. */
static Monitor *inflate(Object *object) {
    uint32_t word = load_word(object);
    if (is_fat(word)) return monitor_at(word - LOCK_WORD_FAT);
    pthread_mutex_lock(&table_lock);
    for (; !is_fat(word); word = load_word(object)) {
        Monitor *monitor = take_monitor();
        *monitor = (Monitor){.object = ref_encode(object), .index = monitor->index};
        if (!is_thin(word)) {
            monitor->hash_word = word;
        } else if (word) {
            monitor->lock = LOCKED;
            monitor->owner = word & OWNER_MASK;
            monitor->recursions = word >> LOCK_RECURSION_SHIFT;
        }
        if (lock_word_swap(object, word, LOCK_WORD_FAT + monitor->index)) {
            VECTOR_PUSH(&in_use, monitor);
        } else {
            VECTOR_PUSH(&spare, monitor);
        }
    }
    pthread_mutex_unlock(&table_lock);
    return monitor_at(word - LOCK_WORD_FAT);
}

static uint32_t owner_of(const Monitor *monitor) {
    return __atomic_load_n(&monitor->owner, __ATOMIC_RELAXED);
}

static bool try_acquire(Monitor *monitor) {
    uint32_t expected = UNLOCKED;
    return __atomic_load_n(&monitor->lock, __ATOMIC_RELAXED) == UNLOCKED &&
           __atomic_compare_exchange_n(&monitor->lock, &expected, LOCKED, false, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static void block_until_acquired(Thread *self, Monitor *monitor) {
    __atomic_fetch_add(&monitor->users, 1, __ATOMIC_RELAXED);
    self->awaited = monitor;
    thread_set_java_status(self, JAVA_THREAD_BLOCKED);
    thread_leave_vm(self);
    while (__atomic_exchange_n(&monitor->lock, CONTENDED, __ATOMIC_ACQUIRE) != UNLOCKED) {
        futex_wait(&monitor->lock, CONTENDED, FOREVER);
    }
    thread_enter_vm(self);
    thread_set_java_status(self, JAVA_THREAD_RUNNABLE);
    self->awaited = NULL;
    __atomic_fetch_sub(&monitor->users, 1, __ATOMIC_RELAXED);
}

static void acquire(Thread *self, Monitor *monitor) {
    for (int spins = 0; !try_acquire(monitor); spins++) {
        if (spins == SPIN_LIMIT) {
            block_until_acquired(self, monitor);
            break;
        }
        cpu_pause();
    }
    __atomic_store_n(&monitor->owner, self->lock_id, __ATOMIC_RELAXED);
}

static void release(Monitor *monitor) {
    __atomic_store_n(&monitor->owner, 0, __ATOMIC_RELAXED);
    if (__atomic_exchange_n(&monitor->lock, UNLOCKED, __ATOMIC_RELEASE) == CONTENDED) futex_wake(&monitor->lock, 1);
}

bool monitor_enter_at_once(const Thread *self, Object *object) {
    uint32_t word = load_word(object);
    if (is_thin(word)) {
        return (word & OWNER_MASK) == self->lock_id && is_thin(word + LOCK_ONE_RECURSION) &&
               lock_word_swap(object, word, word + LOCK_ONE_RECURSION);
    }
    if (!is_fat(word)) return false;
    Monitor *monitor = monitor_at(word - LOCK_WORD_FAT);
    if (owner_of(monitor) == self->lock_id) {
        monitor->recursions++;
        return true;
    }
    if (!try_acquire(monitor)) return false;
    __atomic_store_n(&monitor->owner, self->lock_id, __ATOMIC_RELAXED);
    return true;
}

void monitor_enter_slowly(Thread *self, Object *object) {
    if (monitor_enter_at_once(self, object)) return;
    Monitor *monitor = inflate(object);
    if (!monitor_enter_at_once(self, object)) acquire(self, monitor);
}

uint32_t monitor_owner(const Object *object) {
    uint32_t word = load_word(object);
    if (is_thin(word)) return word & OWNER_MASK;
    return is_fat(word) ? owner_of(monitor_at(word - LOCK_WORD_FAT)) : 0;
}

bool monitor_is_held(const Thread *self, const Object *object) {
    return monitor_owner(object) == self->lock_id;
}

Object *monitor_object(const Monitor *monitor) {
    return ref_decode(monitor->object);
}

static bool check_held(Thread *self, const Object *object) {
    return monitor_is_held(self, object) ||
           throw_new(self, CLASS_ILLEGAL_MONITOR_STATE_EXCEPTION, "current thread is not owner");
}

bool monitor_exit_at_once(const Thread *self, Object *object) {
    if (!monitor_is_held(self, object)) return false;
    uint32_t word = load_word(object);
    if (is_thin(word)) return lock_word_swap(object, word, word < LOCK_ONE_RECURSION ? 0 : word - LOCK_ONE_RECURSION);
    Monitor *monitor = monitor_at(word - LOCK_WORD_FAT);
    if (monitor->recursions) {
        monitor->recursions--;
        return true;
    }
    uint32_t expected = LOCKED;
    if (__atomic_load_n(&monitor->lock, __ATOMIC_RELAXED) != expected) return false;
    __atomic_store_n(&monitor->owner, 0, __ATOMIC_RELAXED);
    if (__atomic_compare_exchange_n(&monitor->lock, &expected, UNLOCKED, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED))
        return true;
    __atomic_store_n(&monitor->owner, self->lock_id, __ATOMIC_RELAXED);
    return false;
}

bool monitor_exit_slowly(Thread *self, Object *object) {
    if (monitor_exit_at_once(self, object)) return true;
    if (!check_held(self, object)) return false;
    Monitor *monitor = inflate(object);
    if (!monitor_exit_at_once(self, object)) release(monitor);
    return true;
}

static void add_waiter(Monitor *monitor, Thread *thread) {
    thread->next_waiter = NULL;
    *(monitor->first_waiter ? &monitor->last_waiter->next_waiter : &monitor->first_waiter) = thread;
    monitor->last_waiter = thread;
}

static void remove_waiter(Monitor *monitor, const Thread *thread) {
    Thread *previous = NULL;
    Thread **link = &monitor->first_waiter;
    for (; *link != thread; link = &previous->next_waiter) previous = *link;
    *link = thread->next_waiter;
    if (monitor->last_waiter == thread) monitor->last_waiter = previous;
}

bool monitor_wait(Thread *self, Object *object, int64_t duration_ns) {
    if (!check_held(self, object) || !thread_check_interrupt(self, NULL)) return false;
    Monitor *monitor = inflate(object);
    __atomic_fetch_add(&monitor->users, 1, __ATOMIC_RELAXED);
    add_waiter(monitor, self);
    uint64_t recursions = monitor->recursions;
    monitor->recursions = 0;
    self->awaited = monitor;
    thread_set_java_status(self, duration_ns == FOREVER ? JAVA_THREAD_WAITING : JAVA_THREAD_WAITING_TIMED);
    release(monitor);

    thread_await_notification(self, duration_ns);

    acquire(self, monitor);
    thread_set_java_status(self, JAVA_THREAD_RUNNABLE);
    self->awaited = NULL;
    monitor->recursions = recursions;
    __atomic_fetch_sub(&monitor->users, 1, __ATOMIC_RELAXED);
    /* A notified thread returns normally, so that the notification is not lost to an interrupt. */
    if (__atomic_exchange_n(&self->is_notified, false, __ATOMIC_SEQ_CST)) return true;
    remove_waiter(monitor, self);
    return thread_check_interrupt(self, NULL);
}

bool monitor_notify(Thread *self, Object *object, bool all) {
    if (!check_held(self, object)) return false;
    uint32_t word = load_word(object);
    if (is_thin(word)) return true;
    Monitor *monitor = monitor_at(word - LOCK_WORD_FAT);
    while (monitor->first_waiter) {
        Thread *waiter = monitor->first_waiter;
        remove_waiter(monitor, waiter);
        thread_set_java_status(waiter, JAVA_THREAD_BLOCKED);
        thread_notify(waiter);
        if (!all) break;
    }
    return true;
}

static uint32_t next_hash_word(Thread *self) {
    uint32_t state = self->hash_state; /* Marsaglia's xorshift */
    do {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
    } while (state == WORD_HASHED); /* no object's hash is 0 */
    self->hash_state = state;
    return state | WORD_HASHED;
}

int32_t object_identity_hash(Thread *self, Object *object) {
    if (load_word(object) == 0) lock_word_swap(object, 0, next_hash_word(self));
    uint32_t word = load_word(object);
    if (!(word & WORD_HASHED)) {
        Monitor *monitor = inflate(object);
        uint32_t none = 0;
        __atomic_compare_exchange_n(&monitor->hash_word, &none, next_hash_word(self), false, __ATOMIC_RELAXED,
                                    __ATOMIC_RELAXED);
        word = __atomic_load_n(&monitor->hash_word, __ATOMIC_RELAXED);
    }
    return (int32_t)(word & ~WORD_HASHED);
}

void monitors_deflate_idle(void) {
    size_t kept = 0;
    VECTOR_FOR_EACH (entry, &in_use) {
        Monitor *monitor = *entry;
        if (monitor->users || monitor->lock != UNLOCKED) {
            in_use.items[kept++] = monitor;
        } else {
            monitor_object(monitor)->lock_word = monitor->hash_word;
            VECTOR_PUSH(&spare, monitor);
        }
    }
    in_use.count = kept;
}

void monitors_visit(RootVisitor *visit, void *context) {
    VECTOR_FOR_EACH (monitor, &in_use) visit(&(*monitor)->object, context);
}
