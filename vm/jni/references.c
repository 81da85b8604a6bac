#include "jni/references.h"

#include "base/memory.h"
#include "jni/environment.h"
#include "runtime/upcalls.h"

#include <pthread.h>

/* Locals */

/* HotSpot's limit on what PushLocalFrame and EnsureLocalCapacity may ask for. Locals themselves have none. */
enum { LOCAL_CAPACITY_LIMIT = 65536 };

JniThread *jni_thread(Thread *self) {
    if (UNLIKELY(!self->jni_locals)) {
        JniThread *state = memory_allocate(1, sizeof *state);
        VECTOR_PUSH(&state->frames, (LocalFrame){0});
        self->jni_locals = state;
        self->jni_functions = jni_functions();
    }
    return self->jni_locals;
}

void jni_thread_free(Thread *self) {
    JniThread *state = self->jni_locals;
    VECTOR_FREE(&state->frames);
    VECTOR_FREE(&state->holes);
    VECTOR_FREE(&state->monitors);
    free(state);
    self->jni_locals = NULL;
}

size_t jni_frame_open(Thread *self, Class *caller) {
    JniThread *state = jni_thread(self);
    VECTOR_PUSH(&state->frames,
                (LocalFrame){.handles = self->handles, .first_hole = state->holes.count, .caller = caller});
    return state->frames.count - 1;
}

void jni_frame_close(Thread *self, size_t depth) {
    JniThread *state = jni_thread(self);
    self->handles = state->frames.items[depth].handles;
    state->holes.count = state->frames.items[depth].first_hole;
    state->frames.count = depth;
}

jobject jni_local_new(Thread *self, const Object *object) {
    if (!object) return NULL;
    JniThread *state = jni_thread(self);
    if (state->holes.count == jni_frame(self)->first_hole) return (jobject)handle_new(self, object).slot;
    Ref *slot = state->holes.items[--state->holes.count];
    *slot = ref_encode(object);
    return (jobject)slot;
}

void jni_local_delete(Thread *self, jobject reference) {
    Ref *slot = (Ref *)reference;
    if (!slot || jni_reference_kind(reference) != REFERENCE_LOCAL || !*slot) return;
    *slot = 0;
    JniThread *state = jni_thread(self);
    VECTOR_PUSH(&state->holes, slot);
}

static bool slot_is_in_use(HandleStack stack, const Ref *slot) {
    if (slot >= stack.block->slots && slot < stack.top) return true;
    for (const HandleBlock *block = stack.block->previous; block; block = block->previous) {
        if (slot >= block->slots && slot < block->slots + HANDLE_BLOCK_SLOTS) return true;
    }
    return false;
}

static jint ensure_local_capacity(JNIEnv *env, jint capacity) {
    (void)env;
    return capacity >= 0 && capacity <= LOCAL_CAPACITY_LIMIT ? JNI_OK : JNI_ERR;
}

static jint push_local_frame(JNIEnv *env, jint capacity) {
    if (ensure_local_capacity(env, capacity) != JNI_OK) return JNI_ERR;
    JNI_ENTER_LEAF(env);
    jni_frame_open(self, jni_frame(self)->caller);
    jni_frame(self)->is_pushed = true;
    return JNI_OK;
}

static jobject pop_local_frame(JNIEnv *env, jobject result) {
    JNI_ENTER_LEAF(env);
    const Object *object = jni_decode(result);
    JniThread *state = jni_thread(self);
    if (jni_frame(self)->is_pushed) {
        size_t hole_count = state->holes.count;
        jni_frame_close(self, state->frames.count - 1);
        /* Locals of outer frames that this one deleted are still there to be reused. */
        for (size_t i = state->holes.count; i < hole_count; i++) {
            Ref *hole = state->holes.items[i];
            if (slot_is_in_use(self->handles, hole)) state->holes.items[state->holes.count++] = hole;
        }
    }
    return jni_local_new(self, object);
}

/* Globals. Only runnable threads change the tables, so the collector needs no lock. */

enum { GLOBAL_BLOCK_SLOTS = 64 };

typedef struct {
    VECTOR(Ref *) blocks;
    VECTOR(Ref *) free_slots; /* each holds 0 */
} GlobalTable;

static GlobalTable strong_table, weak_table;
static pthread_mutex_t globals_lock = PTHREAD_MUTEX_INITIALIZER;

static GlobalTable *table_of(ReferenceKind kind) {
    return kind == REFERENCE_WEAK ? &weak_table : &strong_table;
}

jobject jni_global_new(const Object *object, ReferenceKind kind) {
    if (!object) return NULL;
    GlobalTable *table = table_of(kind);
    pthread_mutex_lock(&globals_lock);
    if (!table->free_slots.count) {
        Ref *block = memory_allocate(GLOBAL_BLOCK_SLOTS, sizeof(Ref));
        VECTOR_PUSH(&table->blocks, block);
        for (size_t i = 0; i < GLOBAL_BLOCK_SLOTS; i++) VECTOR_PUSH(&table->free_slots, &block[i]);
    }
    Ref *slot = table->free_slots.items[--table->free_slots.count];
    pthread_mutex_unlock(&globals_lock);
    *slot = ref_encode(object);
    return (jobject)((uintptr_t)slot | kind);
}

void jni_global_delete(jobject reference) {
    ReferenceKind kind = jni_reference_kind(reference);
    Ref *slot = jni_reference_slot(reference);
    if (kind == REFERENCE_LOCAL || (kind == REFERENCE_GLOBAL && !*slot)) return;
    *slot = 0;
    GlobalTable *table = table_of(kind);
    pthread_mutex_lock(&globals_lock);
    VECTOR_PUSH(&table->free_slots, slot);
    pthread_mutex_unlock(&globals_lock);
}

static bool table_has_slot(const GlobalTable *table, const Ref *slot) {
    bool is_found = false;
    pthread_mutex_lock(&globals_lock);
    VECTOR_FOR_EACH (block, &table->blocks) is_found |= slot >= *block && slot < *block + GLOBAL_BLOCK_SLOTS;
    /* A weak reference whose object has died holds 0, as a deleted one does. */
    if (is_found && !*slot) {
        VECTOR_FOR_EACH (free_slot, &table->free_slots) is_found &= *free_slot != slot;
    }
    pthread_mutex_unlock(&globals_lock);
    return is_found;
}

bool jni_reference_is_valid(Thread *self, jobject reference) {
    ReferenceKind kind = jni_reference_kind(reference);
    const Ref *slot = jni_reference_slot(reference);
    if (kind == REFERENCE_LOCAL) return slot_is_in_use(self->handles, slot) && *slot;
    return kind != REFERENCE_KIND_MASK && table_has_slot(table_of(kind), slot);
}

static void clear_table(GlobalTable *table) {
    VECTOR_FOR_EACH (block, &table->blocks) free(*block);
    VECTOR_FREE(&table->blocks);
    VECTOR_FREE(&table->free_slots);
}

void jni_globals_clear(void) {
    clear_table(&strong_table);
    clear_table(&weak_table);
}

void jni_visit_roots(RootVisitor *visit, void *context) {
    VECTOR_FOR_EACH (block, &strong_table.blocks) {
        for (Ref *slot = *block; slot < *block + GLOBAL_BLOCK_SLOTS; slot++) {
            if (*slot) visit(slot, context);
        }
    }
}

void jni_sweep_weak(WeakVisitor *visit, void *context) {
    VECTOR_FOR_EACH (block, &weak_table.blocks) {
        for (Ref *slot = *block; slot < *block + GLOBAL_BLOCK_SLOTS; slot++) {
            if (*slot) *slot = visit(*slot, context);
        }
    }
}

/* The table's functions */

static jobject new_local_reference(JNIEnv *env, jobject reference) {
    JNI_ENTER_LEAF(env);
    return jni_local_new(self, jni_decode(reference));
}

static void delete_local_reference(JNIEnv *env, jobject reference) {
    JNI_ENTER_LEAF(env);
    jni_local_delete(self, reference);
}

static jobject new_global_reference(JNIEnv *env, jobject reference) {
    JNI_ENTER_LEAF(env);
    return jni_global_new(jni_decode(reference), REFERENCE_GLOBAL);
}

static jweak new_weak_reference(JNIEnv *env, jobject reference) {
    JNI_ENTER_LEAF(env);
    return jni_global_new(jni_decode(reference), REFERENCE_WEAK);
}

static void delete_global_reference(JNIEnv *env, jobject reference) {
    JNI_ENTER_LEAF(env);
    jni_global_delete(reference);
}

static jboolean is_same_object(JNIEnv *env, jobject first, jobject second) {
    JNI_ENTER_LEAF(env);
    return jni_decode(first) == jni_decode(second);
}

static jobjectRefType get_reference_type(JNIEnv *env, jobject reference) {
    (void)env;
    static const jobjectRefType types[REFERENCE_KIND_MASK + 1] = {[REFERENCE_LOCAL] = JNILocalRefType,
                                                                  [REFERENCE_GLOBAL] = JNIGlobalRefType,
                                                                  [REFERENCE_WEAK] = JNIWeakGlobalRefType};
    return reference ? types[jni_reference_kind(reference)] : JNIInvalidRefType;
}

void jni_add_reference_functions(JniFunctions *table) {
    table->EnsureLocalCapacity = ensure_local_capacity;
    table->PushLocalFrame = push_local_frame;
    table->PopLocalFrame = pop_local_frame;
    table->NewLocalRef = new_local_reference;
    table->DeleteLocalRef = delete_local_reference;
    table->NewGlobalRef = new_global_reference;
    table->DeleteGlobalRef = delete_global_reference;
    table->NewWeakGlobalRef = new_weak_reference;
    table->DeleteWeakGlobalRef = delete_global_reference;
    table->IsSameObject = is_same_object;
    table->GetObjectRefType = get_reference_type;
}
