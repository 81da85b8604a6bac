/* When to collect, and the runtime's answers to the collector's questions (gc/embedder.h). */
#include "runtime/code/jit_code.h"
#include "runtime/collector_thread.h"
#include "runtime/exception.h"
#include "runtime/futex.h"
#include "runtime/loader.h"
#include "runtime/monitor.h"
#include "runtime/object.h"
#include "runtime/stack.h"
#include "runtime/string.h"
#include "runtime/thread_internal.h"
#include "runtime/upcalls.h"

/* A soft reference lives this long after its last use for each free MiB, as on HotSpot. */
enum { SOFT_MILLISECONDS_PER_FREE_MIB = 1000 };

#define METADATA_GROWTH_BYTES (16 * MIB)
#define NATIVE_GROWTH_BYTES (32 * MIB)

static uint32_t collection_count;
static uint32_t reference_batches; /* futex: collections that left references pending */

static void prepare_collection(void) {
    for (Thread *thread = world_threads(); thread; thread = thread->next) heap_retire_buffer(&thread->allocation);
    monitors_deflate_idle();
}

static void finish_collection(void) {
    __atomic_fetch_add(&collection_count, 1, __ATOMIC_RELAXED);
    collector_thread_notify();
    if (!VM->pending_references) return;
    thread_start_held_back_locked();
    futex_announce(&reference_batches);
}

void collect_with(Thread *self, void (*collect)(CollectionCause cause), CollectionCause cause) {
    world_stop(self);
    prepare_collection();
    collect(cause);
    finish_collection();
    world_resume(self);
}

static void collect_fully(CollectionCause cause) {
    (void)cause;
    heap_collect_fully(false);
}

void collect_garbage(Thread *self) {
    collect_with(self, collect_fully, CAUSE_EXPLICIT);
}

/* Memory outside the heap is freed some time after the collection that found it dead. So its growth is measured from
 * `floor_bytes`, the least that was in use since it last caused one. Threads may race: this is only an estimate. */
static size_t growth_above(size_t *floor_bytes, size_t used_bytes) {
    size_t least_bytes = MIN(__atomic_load_n(floor_bytes, __ATOMIC_RELAXED), used_bytes);
    __atomic_store_n(floor_bytes, least_bytes, __ATOMIC_RELAXED);
    return used_bytes - least_bytes;
}

/* A partial collection takes time in step with the heap, so a large heap waits for more. */
static bool is_worth_partial_collection(size_t *floor_bytes, size_t used_bytes, size_t least_growth_bytes) {
    size_t growth_bytes = growth_above(floor_bytes, used_bytes);
    if (growth_bytes < least_growth_bytes) return false;
    if (growth_bytes < (used_bytes - growth_bytes + heap_statistics().used_bytes) / 2) return false;
    __atomic_store_n(floor_bytes, used_bytes, __ATOMIC_RELAXED);
    return true;
}

void collect_for_metadata(Thread *self) {
    static size_t floor_bytes = SIZE_MAX;
    if (is_worth_partial_collection(&floor_bytes, metadata_space_live_bytes(), METADATA_GROWTH_BYTES)) {
        collect_with(self, heap_collect_partially, CAUSE_METADATA);
    }
}

static struct { size_t used_bytes, sticky_floor_bytes, partial_floor_bytes; } native;

void note_native_allocation(Thread *self, size_t size_bytes) {
    size_t used_bytes = __atomic_add_fetch(&native.used_bytes, size_bytes, __ATOMIC_RELAXED);
    size_t growth_bytes = growth_above(&native.sticky_floor_bytes, used_bytes);
    if (growth_bytes < MIB) return;
    size_t step_bytes = MIN(NATIVE_GROWTH_BYTES, heap_statistics().maximum_bytes / 16);
    if (growth_bytes < step_bytes) return;
    __atomic_store_n(&native.sticky_floor_bytes, used_bytes, __ATOMIC_RELAXED);
    bool is_partial = is_worth_partial_collection(&native.partial_floor_bytes, used_bytes, 3 * step_bytes);
    collect_with(self, is_partial ? heap_collect_partially : heap_collect_nursery, CAUSE_NATIVE_ALLOCATION);
}

void note_native_free(size_t size_bytes) {
    size_t used_bytes = __atomic_load_n(&native.used_bytes, __ATOMIC_RELAXED), left_bytes = 0;
    do {
        left_bytes = used_bytes - MIN(size_bytes, used_bytes); /* a library may have allocated the block */
    } while (!__atomic_compare_exchange_n(&native.used_bytes, &used_bytes, left_bytes, true, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED));
    growth_above(&native.sticky_floor_bytes, left_bytes);
    growth_above(&native.partial_floor_bytes, left_bytes);
}

void await_pending_references(Thread *self) {
    for (;;) {
        uint32_t seen = __atomic_load_n(&reference_batches, __ATOMIC_SEQ_CST);
        if (VM->pending_references) return;
        thread_wait_on(self, &reference_batches, seen, FOREVER);
    }
}

/* No other collection can start before the caller's next safepoint, so it may write the header after this returns. */
static NO_INLINE Object *collect_and_allocate(Thread *self, LayoutKind kind, size_t size_bytes, bool may_overdraw) {
    uint32_t seen = __atomic_load_n(&collection_count, __ATOMIC_RELAXED);
    world_stop(self);
    Object *object = seen == collection_count ? NULL : heap_allocate(&self->allocation, kind, size_bytes);
    if (!object) {
        prepare_collection();
        object = heap_collect_and_allocate(&self->allocation, kind, size_bytes);
        if (!object && may_overdraw) object = heap_overdraw(&self->allocation, size_bytes);
        finish_collection();
    }
    world_resume(self);
    if (!object) throw_out_of_memory(self);
    return object;
}

static ALWAYS_INLINE Object *allocate(Thread *self, const Class *class, size_t size_bytes, bool may_overdraw) {
    Object *object = heap_allocate(&self->allocation, class->layout.kind, size_bytes);
    if (UNLIKELY(!object)) object = collect_and_allocate(self, class->layout.kind, size_bytes, may_overdraw);
    if (LIKELY(object)) object->layout = metadata_id(class);
    return object;
}

Object *object_allocate(Thread *self, const Class *class, size_t size_bytes) {
    return allocate(self, class, size_bytes, false);
}

Object *object_allocate_surely(Thread *self, const Class *class, size_t size_bytes) {
    return allocate(self, class, size_bytes, true);
}

Bytes vm_freeze(Thread *self, const Ref *hot, size_t hot_count) {
    CHECK(world_threads() == self && !self->next && !self->top_frame);
    prepare_collection();
    jit_code_discard();
    Bytes heap = heap_freeze_image(hot, hot_count);
    groups_freeze();
    interned_strings_freeze(&VM->image_strings);
    loader_freeze(VM->boot_loader);
    loader_freeze(VM->platform_loader);
    loader_freeze(VM->app_loader);
    return heap;
}

void vm_pack_zygote_space(Thread *self) {
    CHECK(world_threads() == self && !self->next && !self->top_frame);
    prepare_collection();
    heap_pack_zygote_space();
}

void vm_discard(Thread *self) {
    CHECK(world_threads() == self && !self->next && !self->top_frame);
    prepare_collection();
    self->exception = 0;
    thread_drop_peer(self);
    code_discard();
    groups_freeze();
    interned_strings_discard();
    stack_forget_reference_maps();
    heap_discard();
    metadata_space_discard();
}

static void visit_thread(Thread *thread, RootVisitor *visit, void *context) {
    visit(&thread->exception, context);
    visit(&thread->sent_exception, context);
    visit(&thread->peer, context);
    handle_stack_visit(&thread->handles, visit, context);
    stack_visit_roots(thread, visit, context);
}

void embedder_visit_roots(RootSet set, RootVisitor *visit, void *context) {
    for (Thread *thread = world_threads(); thread; thread = thread->next) {
        visit_thread(thread, visit, context);
        if (set == ROOTS_STRONG) stack_keep_running_code_alive(thread, visit, context);
    }
    visit(&VM->main_thread, context);
    visit(&VM->main_thread_group, context);
    visit(&VM->held_back_threads, context);
    visit(&VM->pending_references, context);
    for (size_t i = 0; i < PREALLOCATED_ERROR_COUNT; i++) visit(&VM->out_of_memory_errors[i], context);
    monitors_visit(visit, context);
    jni_visit_roots(visit, context);
    groups_visit_roots(set, visit, context);
    jit_code_visit_roots(set, visit, context);
}

bool embedder_visit_live_loaders(WeakVisitor *find_live, RootVisitor *visit, void *context) {
    return groups_visit_live(find_live, visit, context);
}

void embedder_sweep_weak(bool young_only, WeakVisitor *visit, void *context) {
    interned_strings_sweep(young_only, visit, context);
    jni_sweep_weak(visit, context);
    jit_code_sweep(young_only, visit, context);
    if (!young_only) groups_set_dead_aside();
}

static int64_t *soft_reference_clock(void) {
    return &OBJECT_FIELD(int64_t, class_mirror(known_class(CLASS_SOFT_REFERENCE)), FIELD_SOFT_REFERENCE_CLOCK);
}

void embedder_collection_finished(bool young_only) {
    interned_strings_finish_collection();
    jit_code_finish_collection();
    if (groups_finish_collection(young_only)) stack_forget_reference_maps();
    if (young_only || !VM->is_bootstrapped) return;
    /* Only a marking judges soft references, so only that need write to the clock's shared page. The clock
     * advances by this process's own time, so that an image's references do not age while it lies on disk. */
    static int64_t last_ms;
    int64_t now_ms = monotonic_now_ns() / (NANOSECONDS_PER_SECOND / 1000);
    if (last_ms) *soft_reference_clock() += now_ms - last_ms;
    last_ms = now_ms;
}

Ref *embedder_pending_references(void) {
    return &VM->pending_references;
}

uint32_t embedder_reference_next_offset(void) {
    return VM->known_field_offsets[FIELD_REFERENCE_NEXT];
}

bool embedder_keeps_soft_reference(const Object *reference, size_t free_bytes) {
    int64_t timestamp = OBJECT_FIELD(int64_t, reference, FIELD_SOFT_REFERENCE_TIMESTAMP);
    return *soft_reference_clock() - timestamp <= (int64_t)(free_bytes / MIB) * SOFT_MILLISECONDS_PER_FREE_MIB;
}
