/* Every live thread at one instant: its state, the lock that it waits for, and its stack. */
#pragma once

#include "base/vector.h"
#include "runtime/backtrace.h"

typedef struct {
    Handle peer;
    int32_t status; /* a JavaThreadStatus */
    int32_t native_id;
    uint32_t lock_id;
    Handle awaited;         /* the object whose monitor it is entering or waiting on; may hold null */
    uint32_t awaited_owner; /* the lock_id of the thread that holds that monitor, or 0 */
    VECTOR(BacktraceEntry) frames;
} ThreadSnapshot;

typedef VECTOR(ThreadSnapshot) ThreadSnapshots;

/* Oldest first, with up to `depth_limit` frames each. The handles, which also keep the frames' classes loaded, are in
 * the caller's scope. May collect. */
ThreadSnapshots threads_snapshot(Thread *self, Arena *arena, size_t depth_limit);
/* NULL if the java.lang.Thread was not alive. */
const ThreadSnapshot *threads_find_peer(const ThreadSnapshots *threads, const Object *peer);
int64_t thread_snapshot_id(const ThreadSnapshot *thread);
/* Writes a thread dump to standard output. May collect. */
void threads_print(Thread *self);
