/* Appending to a section, and the encodings of what is patched later. */
#include "dex/writer_state.h"

static const uint8_t fixup_sizes[] = {
    [FIXUP_INDEX_16] = 2,
    [FIXUP_INDEX_24] = 3,
    [FIXUP_INDEX_32] = 4,
    [FIXUP_INDEX_LEB128] = 3,
    [FIXUP_INDEX_LEB128_PLUS_ONE] = 3,
    [FIXUP_OFFSET] = 4,
};

uint32_t fixup_size_bytes(FixupKind kind) {
    return fixup_sizes[kind];
}

void section_free(Section *section) {
    buffer_free(&section->bytes);
    VECTOR_FREE(&section->fixups);
    VECTOR_FREE(&section->item_offsets);
}

uint32_t writer_start_item(DexWriter *writer, SectionKind kind) {
    Section *section = &writer->sections[kind];
    if (kind <= SECTION_CODE) buffer_align(&section->bytes, 4);
    section->item_count++;
    if (writer->is_for_export) VECTOR_PUSH(&section->item_offsets, (uint32_t)section->bytes.count);
    return (uint32_t)section->bytes.count;
}

void section_add_fixup(Section *section, size_t position, FixupKind kind, int target, uint32_t value) {
    VECTOR_PUSH(&section->fixups, (Fixup){(uint32_t)position, value, kind, (uint8_t)target});
}

void section_append_fixup(Section *section, FixupKind kind, int target, uint32_t value) {
    section_add_fixup(section, section->bytes.count, kind, target, value);
    buffer_extend(&section->bytes, fixup_sizes[kind]);
}

void section_append_offset(Section *section, SectionKind target, uint32_t offset) {
    if (offset == DEX_NO_INDEX) {
        buffer_append_u32(&section->bytes, 0);
    } else {
        section_append_fixup(section, FIXUP_OFFSET, target, offset);
    }
}

void fixup_apply(const Fixup *fixup, uint32_t final_value, uint8_t *bytes) {
    uint32_t bits = final_value + (fixup->kind == FIXUP_INDEX_LEB128_PLUS_ONE);
    if (fixup->kind == FIXUP_INDEX_LEB128 || fixup->kind == FIXUP_INDEX_LEB128_PLUS_ONE) {
        bits = (bits & 0x7f) | (bits >> 7 & 0x7f) << 8 | bits >> 14 << 16 | 0x8080;
    }
    for (uint32_t i = 0; i < fixup_sizes[fixup->kind]; i++) bytes[fixup->position + i] = (uint8_t)(bits >> 8 * i);
}

static void append_value_start(Section *section, DexValueKind kind, uint32_t argument) {
    buffer_append_u8(&section->bytes, (uint8_t)(kind | argument << DEX_VALUE_KIND_BITS));
}

static void append_number(Section *section, DexValueKind kind, uint64_t bits, uint32_t size_bytes) {
    append_value_start(section, kind, size_bytes - 1);
    uint64_t little = htole64(bits);
    buffer_append(&section->bytes, &little, size_bytes);
}

static void append_signed(Section *section, DexValueKind kind, int64_t value) {
    append_number(section, kind, (uint64_t)value, 8 - (uint32_t)__builtin_clrsbll(value) / 8);
}

static void append_floating(Section *section, DexValueKind kind, uint64_t bits, uint32_t size_bytes) {
    for (; size_bytes > 1 && !(bits & 0xff); size_bytes--) bits >>= 8;
    append_number(section, kind, bits, size_bytes);
}

void section_append_value(Section *section, DexValueKind kind, uint64_t bits) {
    switch (kind) {
    case DEX_VALUE_BYTE: append_signed(section, kind, (int8_t)bits); break;
    case DEX_VALUE_SHORT: append_signed(section, kind, (int16_t)bits); break;
    case DEX_VALUE_INT: append_signed(section, kind, (int32_t)bits); break;
    case DEX_VALUE_LONG: append_signed(section, kind, (int64_t)bits); break;
    case DEX_VALUE_CHAR: append_number(section, kind, bits, 2); break;
    case DEX_VALUE_FLOAT: append_floating(section, kind, bits, 4); break;
    case DEX_VALUE_DOUBLE: append_floating(section, kind, bits, 8); break;
    case DEX_VALUE_BOOLEAN: append_value_start(section, kind, bits & 1); break;
    case DEX_VALUE_NULL:
    case DEX_VALUE_ANNOTATION: append_value_start(section, kind, 0); break;
    case DEX_VALUE_ARRAY:
        append_value_start(section, kind, 0);
        buffer_append_leb128(&section->bytes, (uint32_t)bits);
        break;
    default: {
        /* A call site's index passes for an int. Three bytes keep it positive. */
        bool is_call_site = kind == DEX_VALUE_DYNAMIC_CONSTANT;
        FixupKind width = kind == DEX_VALUE_STRING || is_call_site ? FIXUP_INDEX_24 : FIXUP_INDEX_16;
        append_value_start(section, is_call_site ? DEX_VALUE_INT : kind, fixup_sizes[width] - 1);
        section_append_fixup(section, width, dex_value_pool(kind), (uint32_t)bits);
    }
    }
}
