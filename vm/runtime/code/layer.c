/* A layer's tables are its bitmap of entries, its dependencies, and then its records, which grow down from the origin.
 */
#include "runtime/code/layer.h"

#include "runtime/code/dependents.h"
#include "runtime/code/space.h"
#include "runtime/loader.h"

#include <sys/mman.h>
#include <unistd.h>

/* The rest is for the dependencies and the bitmap. */
#define RECORD_LIMIT_BYTES (REGION_BYTES / 4)

typedef struct {
    AssumptionKey key;
    uint32_t entry_offset;
} Dependency;

typedef struct {
    const Dependency *items; /* ascending by key */
    size_t count;
} Dependencies;

static Dependencies dependencies[CODE_LAYER_COUNT];

static struct {
    bool is_open;
    CodeLayer layer;
    size_t record_bytes;
    VECTOR(Dependency) dependencies;
} collected;

/* Kept until the app's layer is there. */
static VECTOR(AssumptionKey) broken;
static bool has_app_layer;

static const Code *dependent_of(const Dependency *dependency) {
    return code_of_entry((const void *)(CODE_BASE + dependency->entry_offset));
}

static void find_in(Dependencies table, AssumptionKey key, Codes *found) {
    size_t low = 0;
    for (size_t high = table.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (table.items[middle].key < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < table.count && table.items[low].key == key; low++) VECTOR_PUSH(found, dependent_of(&table.items[low]));
}

void layers_find_dependents(AssumptionKey key, Codes *found) {
    for (size_t layer = 0; layer < CODE_LAYER_COUNT; layer++) find_in(dependencies[layer], key, found);
    VECTOR_FOR_EACH (dependency, &collected.dependencies) {
        if (dependency->key == key) VECTOR_PUSH(found, dependent_of(dependency));
    }
}

void layers_note_broken(AssumptionKey key) {
    if (!has_app_layer) VECTOR_PUSH(&broken, key);
}

/* Collecting */

bool code_layer_begin(CodeLayer layer, Error *error) {
    RUNTIME_LOCK_SCOPE();
    CHECK(!collected.is_open && code_space_used_bytes(layer) == 0);
    if (!code_space_reserve(layer)) return error_set_errno(error, "cannot reserve address space for compiled code");
    collected = (__typeof__(collected)){.is_open = true, .layer = layer};
    return true;
}

const Code *layers_add(const CodeDraft *draft, Bytes record) {
    size_t record_bytes = collected.record_bytes + align_up(record.size, _Alignof(Code));
    size_t dependency_bytes = (collected.dependencies.count + draft->assumption_count) * sizeof(Dependency);
    if (!collected.is_open || record_bytes + dependency_bytes > RECORD_LIMIT_BYTES) return NULL;
    Code *code = memcpy(code_space_origin(collected.layer) - record_bytes, record.bytes, record.size);
    if (!code_space_add(collected.layer, code, buffer_bytes(&draft->instructions))) return NULL;
    collected.record_bytes = record_bytes;
    for (uint32_t i = 0; i < draft->assumption_count; i++) {
        VECTOR_PUSH(&collected.dependencies, (Dependency){assumption_key(draft->assumptions[i]), code->entry_offset});
    }
    return code;
}

static int compare_dependencies(const void *left, const void *right) {
    const Dependency *one = left, *other = right;
    if (one->key != other->key) return one->key < other->key ? -1 : 1;
    return (one->entry_offset > other->entry_offset) - (one->entry_offset < other->entry_offset);
}

static uint8_t *tables_of(CodeLayer layer, CodeLayerShape shape) {
    return code_space_origin(layer) - shape.table_bytes;
}

static Dependency *dependencies_of(CodeLayer layer, CodeLayerShape shape) {
    return (Dependency *)(tables_of(layer, shape) + code_space_bitmap(layer, shape.instruction_bytes).size);
}

Bytes code_layer_finish(CodeLayer layer, CodeLayerShape *shape) {
    RUNTIME_LOCK_SCOPE();
    CHECK(collected.is_open && collected.layer == layer);
    collected.is_open = false;
    *shape = (CodeLayerShape){0};
    if (!collected.record_bytes) return (Bytes){code_space_origin(layer), 0};

    size_t count = collected.dependencies.count, instruction_bytes = code_space_used_bytes(layer);
    Bytes bitmap = code_space_bitmap(layer, instruction_bytes);
    size_t table_bytes = align_up(bitmap.size + count * sizeof(Dependency) + collected.record_bytes, PAGE_BYTES);
    *shape = (CodeLayerShape){(uint32_t)table_bytes, (uint32_t)instruction_bytes, (uint32_t)count};
    memcpy(tables_of(layer, *shape), bitmap.bytes, bitmap.size);
    Dependency *sorted = dependencies_of(layer, *shape);
    if (count) memcpy(sorted, collected.dependencies.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_dependencies);
    VECTOR_FREE(&collected.dependencies);
    dependencies[layer] = (Dependencies){sorted, count};
    return (Bytes){tables_of(layer, *shape), code_layer_bytes(*shape)};
}

/* Mapping */

static void retire_stale_code(CodeLayer layer) {
    Codes stale = {0};
    VECTOR_FOR_EACH (key, &broken) find_in(dependencies[layer], *key, &stale);
    VECTOR_FOR_EACH (code, &stale) code_retire_locked(*code);
    VECTOR_FREE(&stale);
}

/* A cache may lie on a file system that is mounted noexec. */
static bool map_executable(uint8_t *start, size_t size_bytes, int descriptor, off_t offset) {
    int flags = MAP_PRIVATE | MAP_FIXED_NOREPLACE;
    if (mmap(start, size_bytes, PROT_READ | PROT_EXEC, flags, descriptor, offset) != MAP_FAILED) return true;
    return mmap(start, size_bytes, PROT_READ | PROT_WRITE, flags | MAP_ANONYMOUS, -1, 0) != MAP_FAILED &&
           pread(descriptor, start, size_bytes, offset) == (ssize_t)size_bytes &&
           mprotect(start, size_bytes, PROT_READ | PROT_EXEC) == 0;
}

bool code_layer_map(CodeLayer layer, CodeLayerShape shape, int descriptor, size_t offset_bytes, Error *error) {
    if (!shape.instruction_bytes) return true;
    if (MAX(shape.table_bytes, shape.instruction_bytes) > REGION_BYTES / 2) {
        return error_set(error, "the image's compiled code is too large");
    }
    return map_executable(tables_of(layer, shape), code_layer_bytes(shape), descriptor, (off_t)offset_bytes) ||
           error_set_errno(error, "cannot map compiled code");
}

void code_layer_adopt(CodeLayer layer, CodeLayerShape shape) {
    if (!shape.instruction_bytes) return;
    RUNTIME_LOCK_SCOPE();
    code_space_adopt(layer, tables_of(layer, shape), shape.instruction_bytes);
    dependencies[layer] = (Dependencies){dependencies_of(layer, shape), shape.dependency_count};
    retire_stale_code(layer);
    has_app_layer |= layer == CODE_LAYER_APP;
}

void layers_discard(void) {
    memset(dependencies, 0, sizeof dependencies);
    VECTOR_FREE(&collected.dependencies);
    VECTOR_FREE(&broken);
    collected.is_open = has_app_layer = false;
}
