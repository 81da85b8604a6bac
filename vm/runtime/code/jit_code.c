#include "runtime/code/jit_code.h"

#include "base/memory.h"
#include "runtime/code/dependents.h"
#include "runtime/code/space.h"
#include "runtime/stack.h"

/* A young collection looks for retired code to free once there is this much more of it. */
#define RETIRED_STEP_BYTES (64 * KIB)

typedef struct {
    Ref *roots;
    AssumptionKey *keys;
    uint32_t root_count, key_count;
    bool is_retired;
    bool is_running; /* only during a sweep */
    Code code;
} JitCode;

typedef struct {
    AssumptionKey key;
    uint32_t count;
} AssumptionUse;

typedef VECTOR(JitCode *) JitCodes;

static JitCodes all;
static JitCodes young; /* the code with a young root */
static HashTable uses; /* of AssumptionUses, which spare most new classes a search of all code */
static size_t newly_retired_bytes;

static JitCode *jit_code_of(const Code *code) {
    return (JitCode *)((const uint8_t *)code - offsetof(JitCode, code));
}

/* Slots for roots, in powers of two */

static Arena root_arena = {.is_metadata = true};
static VECTOR(Ref *) spare_roots[32];

static unsigned size_class_of(uint32_t count) {
    return 32 - (unsigned)__builtin_clz((count - 1) | 1);
}

Ref *code_roots_take(uint32_t count) {
    unsigned size_class = size_class_of(count);
    __auto_type spare = &spare_roots[size_class];
    return spare->count ? spare->items[--spare->count] : ARENA_ARRAY(&root_arena, Ref, (size_t)1 << size_class);
}

void code_roots_return(Ref *roots, uint32_t count) {
    if (count) VECTOR_PUSH(&spare_roots[size_class_of(count)], memset(roots, 0, count * sizeof *roots));
}

/* Assumptions */

static bool is_use_of(const void *entry, const void *key) {
    return ((const AssumptionUse *)entry)->key == *(const AssumptionKey *)key;
}

static AssumptionUse *find_use(AssumptionKey key) {
    return hash_table_find(&uses, hash_word((uint32_t)key), is_use_of, &key);
}

static void add_use(AssumptionKey key) {
    AssumptionUse *use = find_use(key);
    if (!use) {
        use = memory_allocate(1, sizeof *use);
        use->key = key;
        hash_table_add(&uses, NULL, hash_word((uint32_t)key), use);
    }
    use->count++;
}

static void remove_use(AssumptionKey key) {
    AssumptionUse *use = find_use(key);
    if (--use->count) return;
    hash_table_remove(&uses, hash_word((uint32_t)key), use);
    free(use);
}

void jit_code_find_dependents(AssumptionKey key, Codes *found) {
    if (!find_use(key)) return;
    VECTOR_FOR_EACH (entry, &all) {
        for (uint32_t i = 0; i < (*entry)->key_count; i++) {
            if ((*entry)->keys[i] == key) VECTOR_PUSH(found, &(*entry)->code);
        }
    }
}

/* Adding and removing */

static bool has_young_root(const JitCode *jit) {
    for (uint32_t i = 0; i < jit->root_count; i++) {
        if (heap_is_young(jit->roots[i])) return true;
    }
    return false;
}

const Code *jit_code_add(const CodeDraft *draft, Bytes record) {
    size_t keys_offset = align_up(offsetof(JitCode, code) + record.size, _Alignof(JitCode));
    JitCode *jit = memory_allocate(1, keys_offset + draft->assumption_count * sizeof(AssumptionKey));
    *jit = (JitCode){.roots = draft->roots,
                     .root_count = draft->root_count,
                     .keys = (AssumptionKey *)((uint8_t *)jit + keys_offset),
                     .key_count = draft->assumption_count};
    memcpy((uint8_t *)jit + offsetof(JitCode, code), record.bytes, record.size);
    if (!code_space_add(JIT_REGION, &jit->code, buffer_bytes(&draft->instructions))) {
        free(jit);
        return NULL;
    }
    for (uint32_t i = 0; i < jit->key_count; i++) {
        jit->keys[i] = assumption_key(draft->assumptions[i]);
        add_use(jit->keys[i]);
    }
    VECTOR_PUSH(&all, jit);
    if (has_young_root(jit)) VECTOR_PUSH(&young, jit);
    return &jit->code;
}

bool jit_code_retire(const Code *code) {
    JitCode *jit = jit_code_of(code);
    if (jit->is_retired) return false;
    jit->is_retired = true;
    newly_retired_bytes += code->size_bytes;
    return true;
}

static bool is_garbage(const JitCode *jit) {
    return jit->is_retired && !jit->is_running;
}

static void free_code(JitCode *jit) {
    for (uint32_t i = 0; i < jit->key_count; i++) remove_use(jit->keys[i]);
    code_roots_return(jit->roots, jit->root_count);
    code_space_remove(&jit->code);
    free(jit);
}

static void free_garbage(void) {
    size_t kept = 0;
    VECTOR_FOR_EACH (entry, &young) {
        if (!is_garbage(*entry)) young.items[kept++] = *entry;
    }
    young.count = kept;
    kept = 0;
    VECTOR_FOR_EACH (entry, &all) {
        if (is_garbage(*entry)) {
            free_code(*entry);
        } else {
            (*entry)->is_running = false;
            all.items[kept++] = *entry;
        }
    }
    all.count = kept;
    newly_retired_bytes = 0;
}

void jit_code_discard(void) {
    VECTOR_FOR_EACH (entry, &all) code_retire_locked(&(*entry)->code);
    free_garbage();
    root_arena = (Arena){.is_metadata = true};
    for (size_t i = 0; i < COUNT_OF(spare_roots); i++) VECTOR_FREE(&spare_roots[i]);
}

/* Collection */

void jit_code_visit_roots(RootSet set, RootVisitor *visit, void *context) {
    if (set == ROOTS_STRONG) return;
    VECTOR_FOR_EACH (entry, set == ROOTS_YOUNG ? &young : &all) {
        for (uint32_t i = 0; i < (*entry)->root_count; i++) visit(&(*entry)->roots[i], context);
    }
}

void jit_code_keep_alive(const Code *code, RootVisitor *visit, void *context) {
    const JitCode *jit = jit_code_of(code);
    for (uint32_t i = 0; i < jit->root_count; i++) visit(&(Ref){jit->roots[i]}, context);
}

static bool names_the_dead(const JitCode *jit, WeakVisitor *find_live, void *context) {
    const ObjectLayout *own = &code_method(&jit->code)->class->layout;
    if (own->is_unloadable && !find_live(own->mirror, context)) return true;
    for (uint32_t i = 0; i < jit->root_count; i++) {
        if (jit->roots[i] && !find_live(jit->roots[i], context)) return true;
    }
    return false;
}

static void note_running_code(void) {
    for (const Thread *thread = world_threads(); thread; thread = thread->next) {
        for (StackWalk walk = stack_walk_start(thread); stack_walk_next_physical(&walk);) {
            if (!walk.frame && !walk.compiled.code->is_ahead_of_time)
                jit_code_of(walk.compiled.code)->is_running = true;
        }
    }
}

void jit_code_sweep(bool young_only, WeakVisitor *find_live, void *context) {
    if (young_only && newly_retired_bytes < RETIRED_STEP_BYTES) return;
    bool has_retired = false;
    VECTOR_FOR_EACH (entry, &all) {
        if (!young_only && names_the_dead(*entry, find_live, context)) code_retire_locked(&(*entry)->code);
        has_retired |= (*entry)->is_retired;
    }
    if (!has_retired) return;
    note_running_code();
    free_garbage();
}

void jit_code_finish_collection(void) {
    size_t kept = 0;
    VECTOR_FOR_EACH (entry, &young) {
        if (has_young_root(*entry)) young.items[kept++] = *entry;
    }
    young.count = kept;
}
