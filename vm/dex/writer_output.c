/* Finishes a file: sorts the pools, lays out the tables and sections, and patches every index and offset. */
#include "dex/mutf8.h"
#include "dex/writer_state.h"

#include <sha1.h>

enum { MAX_MAP_ITEMS = 20 };

typedef struct {
    DexWriter *writer;
    Buffer *output;
    const PoolEntry **sorted[DEX_POOL_COUNT];
    uint32_t *indexes[DEX_POOL_COUNT]; /* by provisional id */
    uint32_t section_offsets[SECTION_COUNT];
    DexMapItem map[MAX_MAP_ITEMS];
    uint32_t map_count;
} Output;

/* Sorting. */

typedef struct {
    uint64_t key;
    const PoolEntry *entry;
} SortItem;

typedef struct {
    const DexWriter *writer;
    DexPool pool;
} PoolOrder;

static int compare_items(const void *left_item, const void *right_item, void *context) {
    const SortItem *left = left_item;
    const SortItem *right = right_item;
    const PoolOrder *order = context;
    if (left->key != right->key) return left->key < right->key ? -1 : 1;
    return writer_compare_entries(order->writer, order->pool, left->entry, right->entry);
}

/* Its first bytes, up to any U+0000, whose bytes would not sort as it does. */
static uint64_t string_key(const char *text) {
    uint64_t key = 0;
    for (int shift = 56; shift >= 0 && *text && (uint8_t)*text != MUTF8_NUL_LEAD; shift -= 8)
        key |= (uint64_t)(uint8_t)*text++ << shift;
    return key;
}

/* A number that orders most entries without looking at them again. It uses the pools that are already sorted. */
static uint64_t sort_key(const Output *self, DexPool pool, const PoolEntry *entry) {
    const uint32_t *strings = self->indexes[DEX_STRINGS];
    const uint32_t *types = self->indexes[DEX_TYPES];
    switch (pool) {
    case DEX_STRINGS: return string_key(entry->bytes);
    case DEX_TYPES: return strings[entry->type.string_id];
    case DEX_PROTOS: {
        TypeIds parameters = writer_type_ids(self->writer, entry->proto.parameters_id);
        uint64_t key = types[entry->proto.return_type_id];
        for (uint32_t i = 0; i < 3; i++) key = key << 16 | (i < parameters.count ? types[parameters.ids[i]] + 1 : 0);
        return key;
    }
    case DEX_FIELDS:
    case DEX_METHODS:
        return (uint64_t)types[entry->member.class_id] << 48 | (uint64_t)strings[entry->member.name_id] << 16 |
               self->indexes[pool == DEX_FIELDS ? DEX_TYPES : DEX_PROTOS][entry->member.type_or_proto_id];
    default: return 0;
    }
}

static uint32_t pool_size(const Output *self, DexPool pool) {
    return (uint32_t)self->writer->pools[pool].entries.count;
}

static void sort_pool(Output *self, DexPool pool) {
    Arena *arena = &self->writer->arena;
    uint32_t count = pool_size(self, pool);
    SortItem *items = ARENA_ARRAY(arena, SortItem, count);
    for (uint32_t id = 0; id < count; id++) {
        const PoolEntry *entry = writer_entry(self->writer, pool, id);
        items[id] = (SortItem){sort_key(self, pool, entry), entry};
    }
    qsort_r(items, count, sizeof *items, compare_items, &(PoolOrder){self->writer, pool});
    self->sorted[pool] = ARENA_ARRAY(arena, const PoolEntry *, count);
    self->indexes[pool] = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t index = 0; index < count; index++) {
        self->sorted[pool][index] = items[index].entry;
        self->indexes[pool][items[index].entry->id] = index;
    }
}

typedef struct {
    const WrittenClass *written;
    uint32_t supertypes_seen;
} ClassVisit;

/* A depth-first walk with a stack of its own, as a hierarchy may be any depth. A cycle is cut where it closes. */
static const WrittenClass **order_supertypes_first(DexWriter *writer) {
    size_t count = writer->classes.count;
    const WrittenClass **ordered = ARENA_ARRAY(&writer->arena, const WrittenClass *, count);
    ClassVisit *stack = ARENA_ARRAY(&writer->arena, ClassVisit, count);
    bool *is_seen = ARENA_ARRAY(&writer->arena, bool, count);
    size_t done = 0;
    size_t depth = 0;
    for (size_t root = 0; done < count;) {
        const WrittenClass *next = NULL;
        if (depth == 0) {
            next = &writer->classes.items[root++];
        } else {
            ClassVisit *visit = &stack[depth - 1];
            TypeIds interfaces = writer_type_ids(writer, visit->written->interfaces_id);
            uint32_t position = visit->supertypes_seen++;
            if (position > interfaces.count) {
                ordered[done++] = stack[--depth].written;
            } else {
                next =
                    writer_find_class(writer, position ? interfaces.ids[position - 1] : visit->written->superclass_id);
            }
        }
        if (!next || is_seen[next - writer->classes.items]) continue;
        is_seen[next - writer->classes.items] = true;
        stack[depth++] = (ClassVisit){next, 0};
    }
    return ordered;
}

/* Layout. */

static uint32_t here(const Output *self) {
    return (uint32_t)self->output->count;
}

static void *at(const Output *self, uint32_t offset) {
    return self->output->items + offset;
}

static DexSection add_to_map(Output *self, DexItemType type, uint32_t count, uint32_t offset) {
    if (!count) return (DexSection){0};
    self->map[self->map_count++] = (DexMapItem){.type = type, .section = {count, offset}};
    return (DexSection){count, offset};
}

/* Leaves room for a table, which is filled once the data has its place. */
static DexSection reserve_table(Output *self, DexItemType type, uint32_t count, size_t item_bytes) {
    DexSection section = add_to_map(self, type, count, here(self));
    buffer_extend(self->output, count * item_bytes);
    return section;
}

static void append_sections(Output *self) {
    static const DexItemType types[SECTION_COUNT] = {
        [SECTION_TYPE_LISTS] = DEX_ITEM_TYPE_LIST,
        [SECTION_DIRECTORIES] = DEX_ITEM_ANNOTATIONS_DIRECTORY,
        [SECTION_ANNOTATION_SETS] = DEX_ITEM_ANNOTATION_SET,
        [SECTION_CODE] = DEX_ITEM_CODE,
        [SECTION_ANNOTATIONS] = DEX_ITEM_ANNOTATION,
        [SECTION_ARRAYS] = DEX_ITEM_ENCODED_ARRAY,
        [SECTION_DEBUG_INFO] = DEX_ITEM_DEBUG_INFO,
        [SECTION_ANNOTATION_SET_LISTS] = DEX_ITEM_ANNOTATION_SET_LIST,
    };
    const Section *sections = self->writer->sections;
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++) {
        if (kind <= SECTION_CODE && sections[kind].item_count) buffer_align(self->output, 4);
        self->section_offsets[kind] = add_to_map(self, types[kind], sections[kind].item_count, here(self)).offset;
        buffer_append(self->output, sections[kind].bytes.items, sections[kind].bytes.count);
    }
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++) {
        VECTOR_FOR_EACH (fixup, &sections[kind].fixups) {
            uint32_t value = fixup->kind == FIXUP_OFFSET ? self->section_offsets[fixup->target] + fixup->value
                                                         : self->indexes[fixup->target][fixup->value];
            fixup_apply(fixup, value, at(self, self->section_offsets[kind]));
        }
    }
}

static uint32_t optional_offset(const Output *self, SectionKind kind, uint32_t offset) {
    return offset == DEX_NO_INDEX ? 0 : self->section_offsets[kind] + offset;
}

static uint32_t optional_index(const Output *self, DexPool pool, uint32_t id) {
    return id == DEX_NO_INDEX ? DEX_NO_INDEX : self->indexes[pool][id];
}

static uint32_t type_list_offset(const Output *self, uint32_t list_id) {
    if (list_id == DEX_NO_INDEX) return 0;
    return self->section_offsets[SECTION_TYPE_LISTS] +
           writer_entry(self->writer, POOL_TYPE_LISTS, list_id)->item.offset;
}

static void append_strings(Output *self, DexSection table) {
    add_to_map(self, DEX_ITEM_STRING_DATA, table.count, here(self));
    for (uint32_t i = 0; i < table.count; i++) {
        const PoolEntry *entry = self->sorted[DEX_STRINGS][i];
        ((uint32_t *)at(self, table.offset))[i] = here(self);
        buffer_append_leb128(self->output, entry->string.utf16_length);
        buffer_append(self->output, entry->bytes, entry->size_bytes + 1);
    }
}

/* Returns its offset, or 0 for a class with no members. */
static uint32_t append_class_data(Output *self, const WrittenClass *written) {
    const uint32_t *counts = written->run_counts;
    if (!(counts[STATIC_FIELDS] | counts[INSTANCE_FIELDS] | counts[DIRECT_METHODS] | counts[VIRTUAL_METHODS])) return 0;
    uint32_t offset = here(self);
    for (MemberRun run = 0; run < MEMBER_RUN_COUNT; run++) buffer_append_leb128(self->output, counts[run]);
    const WrittenMember *member = written->members;
    for (MemberRun run = 0; run < MEMBER_RUN_COUNT; run++) {
        DexPool pool = run < DIRECT_METHODS ? DEX_FIELDS : DEX_METHODS;
        for (uint32_t i = 0, last_index = 0; i < counts[run]; i++, member++) {
            uint32_t index = self->indexes[pool][member->id];
            buffer_append_leb128(self->output, index - last_index);
            buffer_append_leb128(self->output, member->access_flags);
            if (pool == DEX_METHODS) {
                buffer_append_leb128(self->output, optional_offset(self, SECTION_CODE, member->code_offset));
            }
            last_index = index;
        }
    }
    return offset;
}

static void append_classes(Output *self, DexSection table) {
    const WrittenClass **ordered = order_supertypes_first(self->writer);
    uint32_t start = here(self);
    uint32_t class_data_count = 0;
    for (uint32_t i = 0; i < table.count; i++) {
        const WrittenClass *written = ordered[i];
        DexClassDef class_def = {
            .class_index = self->indexes[DEX_TYPES][written->type_id],
            .access_flags = written->access_flags,
            .superclass_index = optional_index(self, DEX_TYPES, written->superclass_id),
            .interfaces_offset = type_list_offset(self, written->interfaces_id),
            .source_file_index = optional_index(self, DEX_STRINGS, written->source_file_id),
            .annotations_offset = optional_offset(self, SECTION_DIRECTORIES, written->directory_offset),
            .class_data_offset = append_class_data(self, written),
            .static_values_offset = optional_offset(self, SECTION_ARRAYS, written->static_values_offset),
        };
        ((DexClassDef *)at(self, table.offset))[i] = class_def;
        class_data_count += class_def.class_data_offset != 0;
    }
    add_to_map(self, DEX_ITEM_CLASS_DATA, class_data_count, start);
}

static void fill_row(const Output *self, DexPool pool, const PoolEntry *entry, void *table, uint32_t index) {
    const uint32_t *strings = self->indexes[DEX_STRINGS];
    const uint32_t *types = self->indexes[DEX_TYPES];
    switch (pool) {
    case DEX_TYPES: ((uint32_t *)table)[index] = strings[entry->type.string_id]; break;
    case DEX_PROTOS:
        ((DexProtoId *)table)[index] = (DexProtoId){strings[entry->proto.shorty_id], types[entry->proto.return_type_id],
                                                    type_list_offset(self, entry->proto.parameters_id)};
        break;
    case DEX_FIELDS:
        ((DexFieldId *)table)[index] = (DexFieldId){
            types[entry->member.class_id], types[entry->member.type_or_proto_id], strings[entry->member.name_id]};
        break;
    case DEX_METHODS:
        ((DexMethodId *)table)[index] =
            (DexMethodId){types[entry->member.class_id], self->indexes[DEX_PROTOS][entry->member.type_or_proto_id],
                          strings[entry->member.name_id]};
        break;
    case DEX_CALL_SITES:
        CHECK(entry->item.offset != DEX_NO_INDEX);
        ((uint32_t *)table)[index] = self->section_offsets[SECTION_ARRAYS] + entry->item.offset;
        break;
    default: {
        DexPool members = dex_method_handle_is_field(entry->method_handle.kind) ? DEX_FIELDS : DEX_METHODS;
        ((DexMethodHandle *)table)[index] = (DexMethodHandle){
            .kind = entry->method_handle.kind, .member_index = self->indexes[members][entry->method_handle.member_id]};
    }
    }
}

static void fill_table(const Output *self, DexPool pool, DexSection table) {
    for (uint32_t i = 0; i < table.count; i++) fill_row(self, pool, self->sorted[pool][i], at(self, table.offset), i);
}

static uint32_t append_map(Output *self) {
    buffer_align(self->output, 4);
    uint32_t offset = add_to_map(self, DEX_ITEM_MAP, 1, here(self)).offset;
    buffer_append_u32(self->output, self->map_count);
    buffer_append(self->output, self->map, self->map_count * sizeof *self->map);
    return offset;
}

static void seal(Buffer *output, DexFinish finish) {
    DexHeader *header = (DexHeader *)output->items;
    if (finish == DEX_FINISH_SIGNED) {
        SHA1_CTX context;
        SHA1Init(&context);
        SHA1Update(&context, (const uint8_t *)&header->file_size, output->count - offsetof(DexHeader, file_size));
        SHA1Final(header->signature, &context);
    }
    if (finish != DEX_FINISH_BARE) header->checksum = dex_file_checksum(buffer_bytes(output));
}

static bool has_space_in_a_name(const DexWriter *writer) {
    for (DexPool pool = DEX_TYPES; pool <= DEX_METHODS; pool++) {
        if (pool == DEX_PROTOS) continue;
        VECTOR_FOR_EACH (entry, &writer->pools[pool].entries) {
            uint32_t name_id = pool == DEX_TYPES ? (*entry)->type.string_id : (*entry)->member.name_id;
            if (strchr(writer_string_text(writer, name_id), ' ')) return true;
        }
    }
    return false;
}

static uint32_t lowest_version(const Output *self) {
    if (has_space_in_a_name(self->writer)) return 40;
    return MAX(self->writer->needed_version, pool_size(self, DEX_METHOD_HANDLES) ? 38U : 35U);
}

void dex_writer_finish(DexWriter *writer, DexFinish finish, Buffer *output) {
    ASSERT(output->count == 0);
    dex_writer_abandon_class(writer);
    Output self = {.writer = writer, .output = output};
    for (DexPool pool = DEX_STRINGS; pool < DEX_POOL_COUNT; pool++) sort_pool(&self, pool);

    DexHeader header = {.magic = "dex\n039", .header_size = sizeof header, .endian_tag = DEX_ENDIAN_TAG};
    if (writer->is_for_export) {
        uint32_t version = lowest_version(&self);
        header.magic[5] = (char)('0' + version / 10);
        header.magic[6] = (char)('0' + version % 10);
        writer_pack(writer, self.indexes);
    }
    reserve_table(&self, DEX_ITEM_HEADER, 1, sizeof header);
    header.strings = reserve_table(&self, DEX_ITEM_STRING_ID, pool_size(&self, DEX_STRINGS), sizeof(uint32_t));
    header.types = reserve_table(&self, DEX_ITEM_TYPE_ID, pool_size(&self, DEX_TYPES), sizeof(uint32_t));
    header.protos = reserve_table(&self, DEX_ITEM_PROTO_ID, pool_size(&self, DEX_PROTOS), sizeof(DexProtoId));
    header.fields = reserve_table(&self, DEX_ITEM_FIELD_ID, pool_size(&self, DEX_FIELDS), sizeof(DexFieldId));
    header.methods = reserve_table(&self, DEX_ITEM_METHOD_ID, pool_size(&self, DEX_METHODS), sizeof(DexMethodId));
    header.class_defs = reserve_table(&self, DEX_ITEM_CLASS_DEF, dex_writer_class_count(writer), sizeof(DexClassDef));
    DexSection call_sites =
        reserve_table(&self, DEX_ITEM_CALL_SITE_ID, pool_size(&self, DEX_CALL_SITES), sizeof(uint32_t));
    DexSection handles =
        reserve_table(&self, DEX_ITEM_METHOD_HANDLE, pool_size(&self, DEX_METHOD_HANDLES), sizeof(DexMethodHandle));

    header.data.offset = here(&self);
    append_sections(&self);
    append_strings(&self, header.strings);
    append_classes(&self, header.class_defs);
    header.map_offset = append_map(&self);
    header.file_size = here(&self);
    header.data.count = header.file_size - header.data.offset;

    fill_table(&self, DEX_TYPES, header.types);
    fill_table(&self, DEX_PROTOS, header.protos);
    fill_table(&self, DEX_FIELDS, header.fields);
    fill_table(&self, DEX_METHODS, header.methods);
    fill_table(&self, DEX_CALL_SITES, call_sites);
    fill_table(&self, DEX_METHOD_HANDLES, handles);
    memcpy(output->items, &header, sizeof header);
    seal(output, finish);
    writer_clear(writer);
}
