/* Converts the annotations of a file from Android's tools to the class-file bytes that the class library parses,
 * making up a constant pool for them as it goes. */
#include "base/hash_table.h"
#include "dex/attributes_format.h"

struct AnnotationConverter {
    const DexFile *file;
    Arena *arena;
    VECTOR(DexPoolEntry) pool; /* entry N has index N + 1 */
    HashTable known;           /* of copies of those entries */
    Buffer bytes;              /* over the arena */
};

AnnotationConverter *annotation_converter_new(const DexFile *file, Arena *arena) {
    AnnotationConverter *converter = ARENA_NEW(arena, AnnotationConverter);
    *converter = (AnnotationConverter){.file = file, .arena = arena};
    return converter;
}

const DexPoolEntry *annotation_converter_pool(const AnnotationConverter *converter, uint32_t *count) {
    *count = (uint32_t)converter->pool.count;
    return converter->pool.items;
}

static void put_u8(AnnotationConverter *self, uint32_t value) {
    VECTOR_PUSH_IN(self->arena, &self->bytes, (uint8_t)value);
}

static void put_u16(AnnotationConverter *self, uint32_t value) {
    put_u8(self, value >> 8);
    put_u8(self, value);
}

static Bytes take_bytes(AnnotationConverter *self) {
    Bytes bytes = buffer_bytes(&self->bytes);
    self->bytes = (Buffer){0};
    return bytes;
}

static bool is_same_constant(const void *entry, const void *key) {
    const DexPoolEntry *left = entry;
    const DexPoolEntry *right = key;
    return left->kind == right->kind && left->bits == right->bits;
}

/* `bits` is a string's index. A full pool gives index 0, which the library reports as a malformed annotation. */
static void put_constant(AnnotationConverter *self, DexValueKind kind, uint64_t bits) {
    DexPoolEntry wanted = {.index = (uint16_t)(self->pool.count + 1), .kind = kind, .bits = bits};
    DexPoolEntry *entry = hash_table_find(&self->known, hash_word(bits), is_same_constant, &wanted);
    if (!entry && self->pool.count < UINT16_MAX) {
        if (kind == DEX_VALUE_STRING) wanted.text = dex_string(self->file, (uint32_t)bits);
        VECTOR_PUSH_IN(self->arena, &self->pool, wanted);
        entry = arena_copy(self->arena, &wanted, sizeof wanted);
        hash_table_add(&self->known, self->arena, hash_word(bits), entry);
    }
    put_u16(self, entry ? entry->index : 0);
}

static void put_type(AnnotationConverter *self, uint32_t type_index) {
    put_constant(self, DEX_VALUE_STRING, self->file->type_strings[type_index]);
}

static void put_value(AnnotationConverter *self, DexValue value);

static void put_items(AnnotationConverter *self, DexValues items) {
    put_u16(self, items.remaining);
    for (DexValue item; dex_values_next(&items, &item);) {
        if (items.has_names) put_constant(self, DEX_VALUE_STRING, item.name_index);
        put_value(self, item);
    }
}

static void put_annotation(AnnotationConverter *self, DexValue annotation) {
    put_type(self, annotation.index);
    put_items(self, annotation.items);
}

static void put_value(AnnotationConverter *self, DexValue value) {
    /* What no Java annotation can hold gets tag 0, which is malformed. */
    static const char tags[DEX_VALUE_KIND_MASK + 1] = {
        [DEX_VALUE_BYTE] = 'B',       [DEX_VALUE_SHORT] = 'S', [DEX_VALUE_CHAR] = 'C',   [DEX_VALUE_INT] = 'I',
        [DEX_VALUE_LONG] = 'J',       [DEX_VALUE_FLOAT] = 'F', [DEX_VALUE_DOUBLE] = 'D', [DEX_VALUE_BOOLEAN] = 'Z',
        [DEX_VALUE_STRING] = 's',     [DEX_VALUE_TYPE] = 'c',  [DEX_VALUE_ENUM] = 'e',   [DEX_VALUE_ARRAY] = '[',
        [DEX_VALUE_ANNOTATION] = '@',
    };
    put_u8(self, (uint32_t)tags[value.kind]);
    switch (value.kind) {
    case DEX_VALUE_LONG:
    case DEX_VALUE_FLOAT:
    case DEX_VALUE_DOUBLE:
    case DEX_VALUE_STRING: put_constant(self, value.kind, value.bits); break;
    case DEX_VALUE_TYPE: put_type(self, value.index); break;
    case DEX_VALUE_ENUM:
        put_type(self, self->file->fields[value.index].class_index);
        put_constant(self, DEX_VALUE_STRING, self->file->fields[value.index].name_index);
        break;
    case DEX_VALUE_ARRAY: put_items(self, value.items); break;
    case DEX_VALUE_ANNOTATION: put_annotation(self, value); break;
    default: put_constant(self, DEX_VALUE_INT, value.bits);
    }
}

static uint32_t count_visible(AnnotationSet set) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < set.count; i++) count += set.file->bytes[set.offsets[i]] == DEX_VISIBILITY_RUNTIME;
    return count;
}

static void put_set(AnnotationConverter *self, AnnotationSet set) {
    put_u16(self, count_visible(set));
    for (uint32_t i = 0; i < set.count; i++) {
        const uint8_t *item = set.file->bytes + set.offsets[i];
        if (*item == DEX_VISIBILITY_RUNTIME) put_annotation(self, dex_value_annotation_at(item + 1));
    }
}

Bytes annotation_convert_set(AnnotationConverter *converter, AnnotationSet set) {
    if (count_visible(set)) put_set(converter, set);
    return take_bytes(converter);
}

Bytes annotation_convert_parameters(AnnotationConverter *converter, uint32_t offset) {
    const DexOffsetList *sets = (const DexOffsetList *)(converter->file->bytes + offset);
    uint32_t count = MIN(sets->count, UINT8_MAX);
    put_u8(converter, count);
    for (uint32_t i = 0; i < count; i++) put_set(converter, annotation_set_at(converter->file, sets->offsets[i]));
    return take_bytes(converter);
}

Bytes annotation_convert_array(AnnotationConverter *converter, DexValue annotations, DexValue visibilities) {
    VECTOR(DexValue) visible = {0};
    for (DexValue annotation; dex_values_next(&annotations.items, &annotation);) {
        bool is_visible = annotation_next_item(&visibilities.items, DEX_VALUE_BYTE).bits == DEX_VISIBILITY_RUNTIME;
        if (is_visible && annotation.kind == DEX_VALUE_ANNOTATION)
            VECTOR_PUSH_IN(converter->arena, &visible, annotation);
    }
    if (visible.count) put_u16(converter, (uint32_t)visible.count);
    VECTOR_FOR_EACH (annotation, &visible) put_annotation(converter, *annotation);
    return take_bytes(converter);
}

Bytes annotation_convert_value(AnnotationConverter *converter, DexValue value) {
    put_value(converter, value);
    return take_bytes(converter);
}
