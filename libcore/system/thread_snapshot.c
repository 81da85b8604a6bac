#include "libcore/system/thread_snapshot.h"

#include "dex/instruction.h"
#include "runtime/monitor.h"
#include "runtime/object.h"
#include "runtime/stack.h"

int64_t thread_snapshot_id(const ThreadSnapshot *thread) {
    return OBJECT_FIELD(int64_t, handle_get(thread->peer), FIELD_THREAD_ID);
}

typedef struct {
    Thread *self;
    Arena *arena;
    SnapshotRequest request;
    ThreadSnapshots threads;
} Survey;

/* The lock_id of the thread that owns a java.util.concurrent lock; 0 if none does, or for any other object. */
static uint32_t synchronizer_owner(const Object *object) {
    if (!object || !class_is_subclass(object_class(object), known_class(CLASS_SYNCHRONIZER))) return 0;
    const Object *peer = object_get_object(object, FIELD_SYNCHRONIZER_OWNER);
    const Thread *owner = peer ? thread_of_peer(peer) : NULL;
    return owner ? owner->lock_id : 0;
}

static void note_synchronizer(Object *object, void *context) {
    Survey *survey = context;
    uint32_t owner = synchronizer_owner(object);
    if (!owner) return;
    VECTOR_FOR_EACH (thread, &survey->threads) {
        if (thread->lock_id == owner) handles_add(survey->self, survey->arena, &thread->synchronizers, object);
    }
}

/* A method keeps each object that it has locked in a register, in order to unlock it. */
static void note_monitor(Ref *slot, void *context) {
    Survey *survey = context;
    ThreadSnapshot *thread = &survey->threads.items[survey->threads.count - 1];
    if (!*slot || monitor_owner(ref_decode_nonnull(*slot)) != thread->lock_id) return;
    VECTOR_FOR_EACH (monitor, &thread->monitors) {
        if (*monitor->slot == *slot) return;
    }
    handles_add(survey->self, survey->arena, &thread->monitors, ref_decode_nonnull(*slot));
}

/* Compiled code needs no root for an object that is a constant. */
static void note_monitors(Survey *survey, Thread *thread) {
    stack_visit_roots(thread, note_monitor, survey);
    for (StackWalk walk = stack_walk_start(thread); stack_walk_next(&walk);) {
        if (walk.frame) continue;
        SiteValues values = site_values(&walk.compiled.site, walk.scope.registers);
        for (SiteValue value; site_values_next(&values, &value);) {
            if (value.type == SITE_REF) note_monitor(&(Ref){compiled_frame_read(&walk.compiled, value).bits}, survey);
        }
    }
}

/* Whether the frame is in a try, as all of a synchronized block is, and has the object in a register that it unlocks.
 */
static bool frame_has_locked(const StackWalk *walk, Ref object) {
    const DexCode *code = walk->method->instructions ? method_code(walk->method) : NULL;
    if (!code || !dex_code_handlers(code, walk->pc_units).has_catch_all) return false;
    const uint16_t *end = walk->method->instructions + code->insns_size;
    for (const uint16_t *at = walk->method->instructions; at < end; at += instruction_size_units(at)) {
        Instruction instruction;
        instruction_decode(at, &instruction);
        if (instruction.opcode == OP_MONITOR_EXIT && stack_walk_register(walk, instruction.a) == object) return true;
    }
    return false;
}

/* A lock that was taken several times counts for the outermost frame. */
static void find_monitor_depths(Arena *arena, const Thread *thread, ThreadSnapshot *snapshot) {
    snapshot->monitor_depths = ARENA_ARRAY(arena, int32_t, snapshot->monitors.count);
    for (size_t i = 0; i < snapshot->monitors.count; i++) {
        snapshot->monitor_depths[i] = -1;
        StackWalk walk = stack_walk_start(thread);
        for (size_t depth = 0; depth < snapshot->frames.count && stack_walk_next(&walk); depth++) {
            if (frame_has_locked(&walk, *snapshot->monitors.items[i].slot))
                snapshot->monitor_depths[i] = (int32_t)depth;
        }
    }
}

/* The world is stopped. */
static void add_thread(Survey *survey, Thread *thread) {
    const Object *peer = ref_decode_nonnull(thread->peer);
    const Method *running = thread->top_frame ? thread->top_frame->method : NULL;
    ThreadSnapshot snapshot = {.peer = handle_new(survey->self, peer),
                               .status = OBJECT_FIELD(int32_t, peer, FIELD_THREAD_STATUS),
                               .is_suspended = thread->status & THREAD_IS_SUSPENDED,
                               .native_id = thread->native_id,
                               .lock_id = thread->lock_id,
                               .awaited = handle_new(survey->self, NULL),
                               .is_in_jni = running && running->kind == METHOD_IS_JNI,
                               .blocked_count = thread->blocked_count,
                               .waited_count = thread->waited_count,
                               .times = contention_times(thread),
                               .allocated_bytes = thread_allocated_bytes(thread)};
    if (thread->awaited) {
        handle_set(snapshot.awaited, monitor_object(thread->awaited));
        snapshot.awaited_owner = monitor_owner(handle_get(snapshot.awaited));
    } else if (snapshot.status == JAVA_THREAD_PARKED || snapshot.status == JAVA_THREAD_PARKED_TIMED) {
        handle_set(snapshot.awaited, object_get_object(peer, FIELD_THREAD_PARK_BLOCKER));
        snapshot.awaited_owner = synchronizer_owner(handle_get(snapshot.awaited));
    }
    StackWalk walk = stack_walk_start(thread);
    while (snapshot.frames.count < survey->request.depth_limit && stack_walk_next(&walk)) {
        VECTOR_PUSH_IN(survey->arena, &snapshot.frames, (BacktraceEntry){metadata_id(walk.method), walk.pc_units});
        if (walk.method->class->layout.is_unloadable) handle_new(survey->self, class_mirror(walk.method->class));
    }
    VECTOR_PUSH_IN(survey->arena, &survey->threads, snapshot);
    if (!survey->request.wants_monitors) return;
    note_monitors(survey, thread);
    find_monitor_depths(survey->arena, thread, &survey->threads.items[survey->threads.count - 1]);
}

static int compare_ids(const void *left, const void *right) {
    int64_t left_id = thread_snapshot_id(left), right_id = thread_snapshot_id(right);
    return (left_id > right_id) - (left_id < right_id);
}

ThreadSnapshots threads_snapshot(Thread *self, Arena *arena, SnapshotRequest request) {
    thread_start_held_back(self); /* a program that looks finds the daemons that `java` has */
    if (request.wants_synchronizers) collect_garbage(self);
    Survey survey = {.self = self, .arena = arena, .request = request};
    world_stop(self);
    for (Thread *thread = world_threads(); thread; thread = thread->next) {
        if (thread->peer && thread_of_peer(ref_decode_nonnull(thread->peer)) == thread) add_thread(&survey, thread);
    }
    if (request.wants_synchronizers) heap_visit_objects(note_synchronizer, &survey);
    world_resume(self);
    if (survey.threads.count) qsort(survey.threads.items, survey.threads.count, sizeof(ThreadSnapshot), compare_ids);
    return survey.threads;
}

const ThreadSnapshot *threads_find_owner(const ThreadSnapshots *threads, const ThreadSnapshot *thread) {
    VECTOR_FOR_EACH (owner, threads) {
        if (owner->lock_id == thread->awaited_owner) return owner;
    }
    return NULL;
}

const ThreadSnapshot *threads_find_peer(const ThreadSnapshots *threads, const Object *peer) {
    VECTOR_FOR_EACH (thread, threads) {
        if (handle_get(thread->peer) == peer) return thread;
    }
    return NULL;
}
