/* Shrinks the sections whose items can be shared. That has to wait for the pools to be sorted, since only then is the
 * width of an index known. Each is rewritten before those that point into it, so equal contents give equal bytes. */
#include "dex/writer_state.h"

typedef struct {
    uint32_t offset, size_bytes;
} PackedItem;

typedef struct {
    Section packed;
    HashTable known; /* of PackedItem */
    Arena arena;
    uint32_t *const *indexes;
} Packer;

typedef struct {
    const Buffer *bytes;
    PackedItem item;
} ItemKey;

static bool is_same_item(const void *entry, const void *key_pointer) {
    const PackedItem *known = entry;
    const ItemKey *key = key_pointer;
    const uint8_t *bytes = key->bytes->items;
    return known->size_bytes == key->item.size_bytes &&
           memcmp(bytes + known->offset, bytes + key->item.offset, known->size_bytes) == 0;
}

static void append_packed(Packer *packer, const Fixup *fixup) {
    Buffer *bytes = &packer->packed.bytes;
    if (fixup->kind == FIXUP_OFFSET) {
        section_add_fixup(&packer->packed, bytes->count, FIXUP_OFFSET, fixup->target, fixup->value);
        buffer_append_u32(bytes, fixup->value + 1); /* for comparing: 0 would be no offset */
        return;
    }
    uint32_t index = packer->indexes[fixup->target][fixup->value];
    if (fixup->kind == FIXUP_INDEX_LEB128 || fixup->kind == FIXUP_INDEX_LEB128_PLUS_ONE) {
        buffer_append_leb128(bytes, index + (fixup->kind == FIXUP_INDEX_LEB128_PLUS_ONE));
        return;
    }
    /* An encoded value, whose size is in the byte before it. */
    uint32_t size_bytes = 1 + (index > UINT8_MAX) + (index > UINT16_MAX);
    uint8_t *start = &bytes->items[bytes->count - 1];
    *start = (uint8_t)((*start & DEX_VALUE_KIND_MASK) | (size_bytes - 1) << DEX_VALUE_KIND_BITS);
    for (uint32_t i = 0; i < size_bytes; i++) buffer_append_u8(bytes, (uint8_t)(index >> 8 * i));
}

/* Keeps what was appended since `offset`, unless an earlier item is the same. Returns where the item is. */
static uint32_t keep_or_share(Packer *packer, uint32_t offset, size_t fixup_count) {
    Section *packed = &packer->packed;
    ItemKey key = {&packed->bytes, {offset, (uint32_t)packed->bytes.count - offset}};
    uint32_t hash = hash_bytes(packed->bytes.items + offset, key.item.size_bytes);
    const PackedItem *known = hash_table_find(&packer->known, hash, is_same_item, &key);
    if (known) {
        packed->bytes.count = offset;
        packed->fixups.count = fixup_count;
        return known->offset;
    }
    hash_table_add(&packer->known, &packer->arena, hash, arena_copy(&packer->arena, &key.item, sizeof key.item));
    packed->item_count++;
    return offset;
}

static int compare_offsets(const void *left, const void *right) {
    return (*(const uint32_t *)left > *(const uint32_t *)right) - (*(const uint32_t *)left < *(const uint32_t *)right);
}

static void redirect_offsets(DexWriter *writer, SectionKind target, const uint32_t *moved_to) {
    const uint32_t *offsets = writer->sections[target].item_offsets.items;
    size_t count = writer->sections[target].item_offsets.count;
    for (Section *section = writer->sections; section < writer->sections + SECTION_COUNT; section++) {
        VECTOR_FOR_EACH (fixup, &section->fixups) {
            if (fixup->kind != FIXUP_OFFSET || fixup->target != target) continue;
            const uint32_t *found = bsearch(&fixup->value, offsets, count, sizeof *offsets, compare_offsets);
            fixup->value = moved_to[found - offsets];
        }
    }
}

static void pack_section(DexWriter *writer, SectionKind kind, uint32_t *const *indexes) {
    Section *section = &writer->sections[kind];
    Packer packer = {.indexes = indexes};
    Buffer *bytes = &packer.packed.bytes;
    uint32_t *moved_to = ARENA_ARRAY(&packer.arena, uint32_t, section->item_count);
    size_t next_fixup = 0;
    for (uint32_t i = 0; i < section->item_count; i++) {
        size_t position = section->item_offsets.items[i];
        size_t end = i + 1 < section->item_count ? section->item_offsets.items[i + 1] : section->bytes.count;
        uint32_t offset = (uint32_t)bytes->count;
        size_t fixup_count = packer.packed.fixups.count;
        for (; next_fixup < section->fixups.count && section->fixups.items[next_fixup].position < end; next_fixup++) {
            const Fixup *fixup = &section->fixups.items[next_fixup];
            buffer_append(bytes, section->bytes.items + position, fixup->position - position);
            append_packed(&packer, fixup);
            position = fixup->position + fixup_size_bytes(fixup->kind);
        }
        buffer_append(bytes, section->bytes.items + position, end - position);
        moved_to[i] = keep_or_share(&packer, offset, fixup_count);
    }
    redirect_offsets(writer, kind, moved_to);
    section_free(section);
    *section = packer.packed;
    arena_free(&packer.arena);
}

void writer_pack(DexWriter *writer, uint32_t *const indexes[DEX_POOL_COUNT]) {
    static const SectionKind kinds[] = {SECTION_DEBUG_INFO, SECTION_ANNOTATIONS, SECTION_ANNOTATION_SETS,
                                        SECTION_ANNOTATION_SET_LISTS};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) pack_section(writer, kinds[i], indexes);
}
