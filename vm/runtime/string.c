/* A String holds a byte[] of Latin-1 if every character fits, and otherwise of UTF-16, as the class library expects. */
#include "runtime/string.h"

#include "base/memory.h"
#include "dex/mutf8.h"
#include "runtime/link_log.h"
#include "runtime/loader.h"
#include "runtime/object.h"

enum { CODER_LATIN1, CODER_UTF16 };

typedef struct {
    Bytes value;
    uint8_t coder;
} StringContents;

static StringContents contents_of(const Object *string) {
    const Array *value = (const Array *)object_get_object(string, FIELD_STRING_VALUE);
    return (StringContents){{value->elements, (size_t)value->length},
                            OBJECT_FIELD(uint8_t, string, FIELD_STRING_CODER)};
}

static StringContents contents_from_utf16(Arena *arena, const uint16_t *units, size_t count) {
    uint16_t all_bits = 0;
    for (size_t i = 0; i < count; i++) all_bits |= units[i];
    if (all_bits > UINT8_MAX) return (StringContents){{(const uint8_t *)units, count * sizeof *units}, CODER_UTF16};
    uint8_t *latin1 = ARENA_ARRAY(arena, uint8_t, count);
    for (size_t i = 0; i < count; i++) latin1[i] = (uint8_t)units[i];
    return (StringContents){{latin1, count}, CODER_LATIN1};
}

static StringContents contents_from_utf8(Arena *arena, const char *text) {
    size_t size_bytes = strlen(text);
    if (mutf8_is_ascii(text, size_bytes)) return (StringContents){{(const uint8_t *)text, size_bytes}, CODER_LATIN1};
    uint16_t *units = ARENA_ARRAY(arena, uint16_t, size_bytes);
    return contents_from_utf16(arena, units, mutf8_to_utf16(text, size_bytes, units));
}

static Object *string_new(Thread *self, StringContents contents) {
    HANDLE_SCOPE(self);
    Handle value = handle_new(self, array_from_bytes(self, contents.value));
    const Class *class = known_class(CLASS_STRING);
    Object *string = handle_get(value) ? object_allocate(self, class, class->layout.instance_bytes) : NULL;
    if (!string) return NULL;
    object_set_object(string, FIELD_STRING_VALUE, handle_get(value));
    OBJECT_FIELD(uint8_t, string, FIELD_STRING_CODER) = contents.coder;
    return string;
}

Object *string_from_utf8(Thread *self, const char *text) {
    SCOPED_ARENA(arena);
    return string_new(self, contents_from_utf8(&arena, text));
}

Object *string_from_utf16(Thread *self, const uint16_t *units, size_t count) {
    SCOPED_ARENA(arena);
    return string_new(self, contents_from_utf16(&arena, units, count));
}

Object *string_array_new(Thread *self, const char *const *texts, size_t count,
                         Object *(*decode)(Thread *, const char *)) {
    HANDLE_SCOPE(self);
    Handle array = handle_new(self, array_new_of(self, known_class(CLASS_STRING), (int32_t)count));
    for (size_t i = 0; i < count && handle_get(array); i++) {
        Object *string = decode(self, texts[i]);
        if (!string) return NULL;
        array_set_object(handle_get(array), (int32_t)i, string);
    }
    return handle_get(array);
}

Object *string_array_from_utf8(Thread *self, const char *const *texts, size_t count) {
    return string_array_new(self, texts, count, string_from_utf8);
}

int32_t string_length(const Object *string) {
    StringContents contents = contents_of(string);
    return (int32_t)(contents.value.size >> contents.coder);
}

void string_copy_utf16(const Object *string, int32_t start, int32_t count, uint16_t *units) {
    StringContents contents = contents_of(string);
    const uint16_t *wide = (const uint16_t *)contents.value.bytes;
    for (int32_t i = 0; i < count; i++) units[i] = contents.coder ? wide[start + i] : contents.value.bytes[start + i];
}

char *string_to_utf8(Arena *arena, const Object *string) {
    if (!string) return NULL;
    StringContents contents = contents_of(string);
    size_t length = contents.value.size >> contents.coder;
    if (contents.coder == CODER_LATIN1) {
        char *text = ARENA_ARRAY(arena, char, mutf8_size_of_latin1(contents.value.bytes, length) + 1);
        mutf8_from_latin1(contents.value.bytes, length, text);
        return text;
    }
    const uint16_t *units = (const uint16_t *)contents.value.bytes;
    char *text = ARENA_ARRAY(arena, char, mutf8_size_of_utf16(units, length) + 1);
    mutf8_from_utf16(units, length, text);
    return text;
}

/* Interning. The entries are references, held weakly, under the runtime lock. There are several tables, so that a child
 * writes nothing to the images' and a minor collection sweeps only the young one. */

static HashTable young_strings, old_strings;

static Ref entry_ref(const void *entry) {
    return (Ref)(uintptr_t)entry;
}

static void *ref_entry(Ref ref) {
    return (void *)(uintptr_t)ref;
}

static uint32_t hash_contents(const StringContents *contents) {
    return hash_bytes(contents->value.bytes, contents->value.size);
}

static bool has_contents(const void *entry, const void *key) {
    StringContents own = contents_of(ref_decode(entry_ref(entry)));
    const StringContents *wanted = key;
    return own.coder == wanted->coder && own.value.size == wanted->value.size &&
           memcmp(own.value.bytes, wanted->value.bytes, own.value.size) == 0;
}

static void add_interned(uint32_t hash, Ref string) {
    hash_table_add(heap_is_young(string) ? &young_strings : &old_strings, NULL, hash, ref_entry(string));
}

/* If there is no such string, `candidate` becomes it, unless that is NULL. */
static Object *find_interned(const StringContents *contents, Object *candidate) {
    uint32_t hash = hash_contents(contents);
    const HashTable *const tables[] = {&VM->image_strings, &VM->app_image_strings, &old_strings, &young_strings};
    RUNTIME_LOCK_SCOPE();
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const void *entry = hash_table_find(tables[i], hash, has_contents, contents);
        if (entry) return ref_decode(entry_ref(entry));
    }
    if (candidate) add_interned(hash, ref_encode(candidate));
    return candidate;
}

Object *string_intern(Object *string) {
    StringContents contents = contents_of(string);
    Object *known = find_interned(&contents, NULL);
    if (known) return known;
    link_log_interning(hash_contents(&contents));
    return find_interned(&contents, string);
}

Object *string_share_utf8(Thread *self, const char *text) {
    SCOPED_ARENA(arena);
    StringContents contents = contents_from_utf8(&arena, text);
    Object *string = find_interned(&contents, NULL);
    return string ? string : string_new(self, contents);
}

Object *string_intern_utf8(Thread *self, const char *text) {
    SCOPED_ARENA(arena);
    StringContents contents = contents_from_utf8(&arena, text);
    Object *string = find_interned(&contents, NULL);
    if (string) return string;
    string = string_new(self, contents);
    return string ? find_interned(&contents, string) : NULL;
}

uint32_t interned_strings_hash(const char *text) {
    SCOPED_ARENA(arena);
    StringContents contents = contents_from_utf8(&arena, text);
    return hash_contents(&contents);
}

void interned_strings_visit_hashes(void (*visit)(uint32_t hash)) {
    HASH_TABLE_FOR_EACH (bucket, &young_strings) visit(bucket->hash);
    HASH_TABLE_FOR_EACH (bucket, &old_strings) visit(bucket->hash);
}

static void sweep_table(HashTable *table, WeakVisitor *visit, void *context) {
    HashTable swept = *table;
    *table = (HashTable){0};
    hash_table_reserve(table, NULL, swept.count);
    HASH_TABLE_FOR_EACH (bucket, &swept) {
        Ref string = visit(entry_ref(bucket->entry), context);
        if (string) hash_table_add(table, NULL, bucket->hash, ref_entry(string));
    }
    hash_table_free(&swept);
}

void interned_strings_sweep(bool young_only, WeakVisitor *visit, void *context) {
    sweep_table(&young_strings, visit, context);
    if (!young_only) sweep_table(&old_strings, visit, context);
}

void interned_strings_finish_collection(void) {
    HashTable survivors = young_strings;
    young_strings = (HashTable){0};
    hash_table_reserve(&old_strings, NULL, old_strings.count + survivors.count);
    hash_table_reserve(&young_strings, NULL, survivors.count);
    HASH_TABLE_FOR_EACH (bucket, &survivors) add_interned(bucket->hash, entry_ref(bucket->entry));
    hash_table_free(&survivors);
}

/* Or a launch would write to a shared page for each string that it hashes. */
static void hash_string(Object *string) {
    SCOPED_ARENA(arena);
    int32_t length = string_length(string);
    uint16_t *units = ARENA_ARRAY(&arena, uint16_t, (size_t)length);
    string_copy_utf16(string, 0, length, units);
    uint32_t hash = 0;
    for (int32_t i = 0; i < length; i++) hash = 31 * hash + units[i];
    OBJECT_FIELD(uint32_t, string, FIELD_STRING_HASH) = hash;
}

void interned_strings_freeze(HashTable *table) {
    CHECK(young_strings.count == 0);
    Arena *arena = &VM->boot_loader->group->records;
    hash_table_reserve(table, arena, old_strings.count);
    HASH_TABLE_FOR_EACH (bucket, &old_strings) {
        hash_table_add(table, arena, bucket->hash, bucket->entry);
        hash_string(ref_decode(entry_ref(bucket->entry)));
    }
    hash_table_free(&old_strings);
}

static bool tables_overlap(const HashTable *own, const HashTable *other) {
    HASH_TABLE_FOR_EACH (bucket, own) {
        StringContents contents = contents_of(ref_decode(entry_ref(bucket->entry)));
        if (hash_table_find(other, bucket->hash, has_contents, &contents)) return true;
    }
    return false;
}

bool interned_strings_overlap(const HashTable *table) {
    return tables_overlap(&young_strings, table) || tables_overlap(&old_strings, table);
}

void interned_strings_discard(void) {
    hash_table_free(&young_strings);
    hash_table_free(&old_strings);
}
