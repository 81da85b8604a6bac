/* Every live thread at one instant: its state, the lock that it waits for, and its stack. */
#pragma once

#include "libcore/system/handles.h"
#include "runtime/backtrace.h"
#include "runtime/contention.h"

typedef struct {
    size_t depth_limit;
    bool wants_monitors;
    bool wants_synchronizers; /* this takes a collection and a walk over the heap */
} SnapshotRequest;

typedef struct {
    Handle peer;
    int32_t status; /* a JavaThreadStatus */
    int32_t native_id;
    uint32_t lock_id;
    Handle awaited;         /* the object whose monitor it is entering or waiting on, or its park blocker, or null */
    uint32_t awaited_owner; /* the lock_id of the thread that holds that, or 0 */
    bool is_in_jni, is_suspended;
    uint64_t blocked_count, waited_count, allocated_bytes;
    ContentionTimes times;
    Handles monitors, synchronizers; /* those that it holds */
    int32_t *monitor_depths;         /* for each, the place in `frames` of the one that took it, or -1 */
    VECTOR(BacktraceEntry) frames;
} ThreadSnapshot;

typedef VECTOR(ThreadSnapshot) ThreadSnapshots;

/* Oldest first. The handles, which also keep the frames' classes loaded, are in
 * the caller's scope. May collect. */
ThreadSnapshots threads_snapshot(Thread *self, Arena *arena, SnapshotRequest request);
/* NULL if the java.lang.Thread was not alive. */
const ThreadSnapshot *threads_find_peer(const ThreadSnapshots *threads, const Object *peer);
/* The thread that holds what `thread` waits for, or NULL. */
const ThreadSnapshot *threads_find_owner(const ThreadSnapshots *threads, const ThreadSnapshot *thread);
int64_t thread_snapshot_id(const ThreadSnapshot *thread);
