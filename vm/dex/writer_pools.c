/* Interning, and the order in which DEX wants each pool. */
#include "dex/descriptor.h"
#include "dex/mutf8.h"
#include "dex/writer_state.h"

static inline bool has_bytes(const void *entry, const void *key) {
    const PoolEntry *candidate = entry;
    const Bytes *wanted = key;
    return candidate->size_bytes == wanted->size && memcmp(candidate->bytes, wanted->bytes, wanted->size) == 0;
}

static inline bool has_parts(const void *entry, const void *key) {
    const PoolEntry *candidate = entry;
    return memcmp(candidate->parts, key, sizeof candidate->parts) == 0;
}

static PoolEntry *add_entry(DexWriter *writer, int pool_kind, uint32_t hash) {
    WriterPool *pool = &writer->pools[pool_kind];
    PoolEntry *entry = ARENA_NEW(&writer->arena, PoolEntry);
    entry->id = (uint32_t)pool->entries.count;
    entry->hash = hash;
    VECTOR_PUSH_IN(&writer->arena, &pool->entries, entry);
    hash_table_add(&pool->table, &writer->arena, hash, entry);
    return entry;
}

/* A new entry's parts are the caller's to fill. */
static PoolEntry *intern_bytes(DexWriter *writer, int pool, const void *bytes, size_t size_bytes, bool *is_new) {
    uint32_t hash = hash_bytes(bytes, size_bytes);
    PoolEntry *entry = hash_table_find(&writer->pools[pool].table, hash, has_bytes, &(Bytes){bytes, size_bytes});
    *is_new = !entry;
    if (entry) return entry;
    entry = add_entry(writer, pool, hash);
    entry->bytes = arena_copy_text(&writer->arena, bytes, size_bytes);
    entry->size_bytes = (uint32_t)size_bytes;
    return entry;
}

static uint32_t intern_parts(DexWriter *writer, DexPool pool, uint32_t first, uint32_t second, uint32_t third) {
    const uint32_t parts[] = {first, second, third};
    uint32_t hash = hash_bytes(parts, sizeof parts);
    PoolEntry *entry = hash_table_find(&writer->pools[pool].table, hash, has_parts, parts);
    if (!entry) {
        entry = add_entry(writer, pool, hash);
        memcpy(entry->parts, parts, sizeof parts);
    }
    return entry->id;
}

uint32_t writer_string_of_bytes(DexWriter *writer, const char *text, size_t size_bytes) {
    bool is_new;
    PoolEntry *entry = intern_bytes(writer, DEX_STRINGS, text, size_bytes, &is_new);
    if (is_new) {
        ASSERT(mutf8_is_valid(text, size_bytes));
        entry->string.utf16_length = (uint32_t)mutf8_utf16_length(text, size_bytes);
        entry->string.has_nul = entry->string.utf16_length != size_bytes && memchr(text, MUTF8_NUL_LEAD, size_bytes);
    }
    return entry->id;
}

static uint32_t intern_type(DexWriter *writer, const char *descriptor, size_t size_bytes) {
    return intern_parts(writer, DEX_TYPES, writer_string_of_bytes(writer, descriptor, size_bytes), 0, 0);
}

uint32_t dex_writer_string(DexWriter *writer, const char *text) {
    return writer_string_of_bytes(writer, text, strlen(text));
}

uint32_t dex_writer_type(DexWriter *writer, const char *descriptor) {
    return intern_type(writer, descriptor, strlen(descriptor));
}

uint32_t writer_type_list(DexWriter *writer, TypeIds types) {
    if (!types.count) return DEX_NO_INDEX;
    bool is_new;
    PoolEntry *entry = intern_bytes(writer, POOL_TYPE_LISTS, types.ids, types.count * sizeof *types.ids, &is_new);
    if (is_new) {
        Section *section = &writer->sections[SECTION_TYPE_LISTS];
        entry->item.offset = writer_start_item(writer, SECTION_TYPE_LISTS);
        buffer_append_u32(&section->bytes, types.count);
        for (uint32_t i = 0; i < types.count; i++)
            section_append_fixup(section, FIXUP_INDEX_16, DEX_TYPES, types.ids[i]);
    }
    return entry->id;
}

uint32_t dex_writer_proto(DexWriter *writer, const char *descriptor) {
    bool is_new;
    PoolEntry *entry = intern_bytes(writer, DEX_PROTOS, descriptor, strlen(descriptor), &is_new);
    if (!is_new) return entry->id;
    VECTOR(uint32_t) parameters = {0};
    Buffer shorty = {0};
    VECTOR_PUSH_IN(&writer->arena, &shorty, 'V');
    const char *at = descriptor + 1;
    while (*at != ')') {
        const char *end = descriptor_skip_type(at);
        CHECK(end);
        VECTOR_PUSH_IN(&writer->arena, &parameters, intern_type(writer, at, (size_t)(end - at)));
        VECTOR_PUSH_IN(&writer->arena, &shorty, (uint8_t)descriptor_shorty(*at));
        at = end;
    }
    shorty.items[0] = (uint8_t)descriptor_shorty(at[1]);
    entry->proto.shorty_id = writer_string_of_bytes(writer, (const char *)shorty.items, shorty.count);
    entry->proto.return_type_id = dex_writer_type(writer, at + 1);
    entry->proto.parameters_id = writer_type_list(writer, (TypeIds){parameters.items, (uint32_t)parameters.count});
    return entry->id;
}

uint32_t dex_writer_field(DexWriter *writer, uint32_t class_type_id, uint32_t name_id, uint32_t type_id) {
    return intern_parts(writer, DEX_FIELDS, class_type_id, name_id, type_id);
}

uint32_t dex_writer_method(DexWriter *writer, uint32_t class_type_id, uint32_t name_id, uint32_t proto_id) {
    return intern_parts(writer, DEX_METHODS, class_type_id, name_id, proto_id);
}

uint32_t dex_writer_method_handle(DexWriter *writer, DexMethodHandleKind kind, uint32_t member_id) {
    return intern_parts(writer, DEX_METHOD_HANDLES, kind, member_id, 0);
}

uint32_t dex_writer_new_call_site(DexWriter *writer) {
    PoolEntry *entry = add_entry(writer, DEX_CALL_SITES, hash_word(writer->pools[DEX_CALL_SITES].entries.count));
    entry->item.offset = DEX_NO_INDEX;
    return entry->id;
}

void dex_writer_define_call_site(DexWriter *writer, uint32_t call_site_id, const DexCallSiteSpec *site) {
    PoolEntry *entry = writer->pools[DEX_CALL_SITES].entries.items[call_site_id];
    entry->item.offset = writer_start_item(writer, SECTION_ARRAYS);
    section_append_call_site(&writer->sections[SECTION_ARRAYS], site);
}

static int compare_numbers(uint32_t left, uint32_t right) {
    return (left > right) - (left < right);
}

static int compare_ids(const DexWriter *writer, DexPool pool, uint32_t left, uint32_t right) {
    if (left == right) return 0;
    return writer_compare_entries(writer, pool, writer_entry(writer, pool, left), writer_entry(writer, pool, right));
}

static int compare_protos(const DexWriter *writer, const PoolEntry *left, const PoolEntry *right) {
    int order = compare_ids(writer, DEX_TYPES, left->proto.return_type_id, right->proto.return_type_id);
    if (order) return order;
    TypeIds ours = writer_type_ids(writer, left->proto.parameters_id);
    TypeIds theirs = writer_type_ids(writer, right->proto.parameters_id);
    for (uint32_t i = 0; !order && i < ours.count && i < theirs.count; i++) {
        order = compare_ids(writer, DEX_TYPES, ours.ids[i], theirs.ids[i]);
    }
    return order ? order : compare_numbers(ours.count, theirs.count);
}

static int compare_members(const DexWriter *writer, DexPool pool, const PoolEntry *left, const PoolEntry *right) {
    int order = compare_ids(writer, DEX_TYPES, left->member.class_id, right->member.class_id);
    if (!order) order = compare_ids(writer, DEX_STRINGS, left->member.name_id, right->member.name_id);
    if (order) return order;
    return compare_ids(writer, pool == DEX_FIELDS ? DEX_TYPES : DEX_PROTOS, left->member.type_or_proto_id,
                       right->member.type_or_proto_id);
}

int writer_compare_entries(const DexWriter *writer, DexPool pool, const PoolEntry *left, const PoolEntry *right) {
    switch (pool) {
    case DEX_STRINGS:
        return (left->string.has_nul || right->string.has_nul ? mutf8_compare : strcmp)(left->bytes, right->bytes);
    case DEX_TYPES: return compare_ids(writer, DEX_STRINGS, left->type.string_id, right->type.string_id);
    case DEX_PROTOS: return compare_protos(writer, left, right);
    case DEX_FIELDS:
    case DEX_METHODS: return compare_members(writer, pool, left, right);
    case DEX_CALL_SITES: return compare_numbers(left->item.offset, right->item.offset);
    default: return compare_numbers(left->id, right->id);
    }
}
