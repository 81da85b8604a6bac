/* Checks each item of the data sections by itself: that it parses, and that its indexes and offsets lead somewhere.
 * A check need not notice a short read: reads then give 0, and check_section reports it. */
#include "dex/checker.h"
#include "dex/mutf8.h"

enum { MAX_VALUE_DEPTH = 64 };

static bool read_index(Checker *self, Reader *reader, DexPool pool) {
    return checker_index(self, pool, reader_leb128(reader));
}

static bool read_optional_index(Checker *self, Reader *reader, DexPool pool) {
    return checker_optional_index(self, pool, reader_leb128(reader) - 1);
}

/* `*last` starts at -1. */
static bool check_ascends(Checker *self, int64_t *last, uint32_t index) {
    if (index <= *last) return checker_fail(self, "index %u is out of order", index);
    *last = index;
    return true;
}

static bool check_string(Checker *self, Reader *reader) {
    uint32_t utf16_length = reader_leb128(reader);
    const char *text = (const char *)reader->bytes + reader->position;
    size_t size_bytes = strnlen(text, reader_remaining(reader));
    if (!reader_take(reader, size_bytes + 1)) return false;
    if (!mutf8_is_valid(text, size_bytes)) return checker_fail(self, "not modified UTF-8");
    return mutf8_utf16_length(text, size_bytes) == utf16_length ||
           checker_fail(self, "its length is not %u", utf16_length);
}

static bool check_type_list(Checker *self, Reader *reader) {
    for (uint32_t count = reader_u32(reader); count && !reader->failed; count--) {
        if (!checker_index(self, DEX_TYPES, reader_u16(reader))) return false;
    }
    return true;
}

static bool check_debug_info(Checker *self, Reader *reader) {
    reader_leb128(reader);
    for (uint32_t count = reader_leb128(reader); count && !reader->failed; count--) {
        if (!read_optional_index(self, reader, DEX_STRINGS)) return false;
    }
    for (uint8_t opcode; (opcode = reader_u8(reader)) != DEX_DEBUG_END;) {
        /* Each of these starts with a distance or a register. */
        if (opcode <= DEX_DEBUG_RESTART_LOCAL) reader_leb128(reader);
        bool is_extended = opcode == DEX_DEBUG_START_LOCAL_EXTENDED;
        if (opcode == DEX_DEBUG_START_LOCAL || is_extended) {
            if (!read_optional_index(self, reader, DEX_STRINGS) || !read_optional_index(self, reader, DEX_TYPES))
                return false;
        }
        if ((opcode == DEX_DEBUG_SET_FILE || is_extended) && !read_optional_index(self, reader, DEX_STRINGS))
            return false;
    }
    return true;
}

/* Values. */

static bool check_value(Checker *self, Reader *reader, uint32_t depth);

static bool check_values(Checker *self, Reader *reader, bool has_names, uint32_t depth) {
    if (depth > MAX_VALUE_DEPTH) return checker_fail(self, "values nest more than %d deep", MAX_VALUE_DEPTH);
    int64_t last_name = -1;
    for (uint32_t count = reader_leb128(reader); count && !reader->failed; count--) {
        if (has_names) {
            uint32_t name = reader_leb128(reader);
            if (!checker_index(self, DEX_STRINGS, name) || !check_ascends(self, &last_name, name)) return false;
        }
        if (!check_value(self, reader, depth + 1)) return false;
    }
    return true;
}

static bool check_value(Checker *self, Reader *reader, uint32_t depth) {
    /* The bound on the three bits above a kind, or 0 for no kind. */
    static const uint8_t bounds[DEX_VALUE_KIND_MASK + 1] = {
        [DEX_VALUE_BYTE] = 1,          [DEX_VALUE_SHORT] = 2,   [DEX_VALUE_CHAR] = 2,   [DEX_VALUE_INT] = 4,
        [DEX_VALUE_LONG] = 8,          [DEX_VALUE_FLOAT] = 4,   [DEX_VALUE_DOUBLE] = 8, [DEX_VALUE_METHOD_TYPE] = 4,
        [DEX_VALUE_METHOD_HANDLE] = 4, [DEX_VALUE_STRING] = 4,  [DEX_VALUE_TYPE] = 4,   [DEX_VALUE_FIELD] = 4,
        [DEX_VALUE_METHOD] = 4,        [DEX_VALUE_ENUM] = 4,    [DEX_VALUE_ARRAY] = 1,  [DEX_VALUE_ANNOTATION] = 1,
        [DEX_VALUE_NULL] = 1,          [DEX_VALUE_BOOLEAN] = 2,
    };
    uint8_t first = reader_u8(reader);
    DexValueKind kind = first & DEX_VALUE_KIND_MASK;
    uint32_t argument = first >> DEX_VALUE_KIND_BITS;
    if (argument >= bounds[kind]) return checker_fail(self, "no value starts with 0x%02x", first);
    if (kind == DEX_VALUE_NULL || kind == DEX_VALUE_BOOLEAN) return true;
    if (kind == DEX_VALUE_ARRAY) return check_values(self, reader, false, depth);
    if (kind == DEX_VALUE_ANNOTATION)
        return read_index(self, reader, DEX_TYPES) && check_values(self, reader, true, depth);
    uint64_t bits = 0;
    for (uint32_t i = 0; i <= argument; i++) bits |= (uint64_t)reader_u8(reader) << 8 * i;
    return dex_value_pool(kind) == DEX_NO_POOL || checker_index(self, dex_value_pool(kind), bits);
}

static bool check_array(Checker *self, Reader *reader) {
    return check_values(self, reader, false, 0);
}

/* Annotations. */

static bool check_annotation(Checker *self, Reader *reader) {
    uint8_t visibility = reader_u8(reader);
    if (visibility > DEX_VISIBILITY_SYSTEM) return checker_fail(self, "visibility %u", visibility);
    return read_index(self, reader, DEX_TYPES) && check_values(self, reader, true, 0);
}

static bool check_annotation_set(Checker *self, Reader *reader) {
    int64_t last_type = -1;
    for (uint32_t count = reader_u32(reader); count; count--) {
        uint32_t offset = reader_u32(reader);
        if (!checker_offset(self, MARK_ANNOTATION, offset)) return false;
        if (!check_ascends(self, &last_type, dex_value_annotation_at(reader->bytes + offset + 1).index)) return false;
    }
    return true;
}

static bool check_annotation_set_list(Checker *self, Reader *reader) {
    for (uint32_t count = reader_u32(reader); count && !reader->failed; count--) {
        if (!checker_optional_offset(self, MARK_ANNOTATION_SET, reader_u32(reader))) return false;
    }
    return true;
}

static bool check_directory_run(Checker *self, Reader *reader, uint32_t count, DexPool pool, Mark kind) {
    for (int64_t last = -1; count; count--) {
        uint32_t index = reader_u32(reader);
        if (!checker_index(self, pool, index) || !check_ascends(self, &last, index)) return false;
        if (!checker_offset(self, kind, reader_u32(reader))) return false;
    }
    return true;
}

static bool check_directory(Checker *self, Reader *reader) {
    const DexAnnotationsDirectory *directory = (const void *)reader_take(reader, sizeof *directory);
    return directory && checker_optional_offset(self, MARK_ANNOTATION_SET, directory->class_set_offset) &&
           check_directory_run(self, reader, directory->field_count, DEX_FIELDS, MARK_ANNOTATION_SET) &&
           check_directory_run(self, reader, directory->method_count, DEX_METHODS, MARK_ANNOTATION_SET) &&
           check_directory_run(self, reader, directory->parameter_count, DEX_METHODS, MARK_ANNOTATION_SET_LIST);
}

/* Code. */

static bool check_handlers(Checker *self, Reader *reader, const DexCode *code) {
    size_t start = reader->position;
    int64_t count = reader_signed_leb128(reader);
    int64_t typed_count = llabs(count);
    for (int64_t i = 0; i < typed_count + (count <= 0) && !reader->failed; i++) {
        if (i < typed_count && !read_index(self, reader, DEX_TYPES)) return false;
        uint32_t pc = reader_leb128(reader);
        if (pc >= code->insns_size) return checker_fail(self, "a handler at pc %u is past the end", pc);
    }
    if (!reader->failed) self->marks[start] = MARK_HANDLERS;
    return !reader->failed;
}

static bool check_tries(Checker *self, Reader *reader, const DexCode *code) {
    reader_seek(reader, align_up(reader->position, 4));
    const DexTry *tries = (const DexTry *)reader_take(reader, code->tries_size * sizeof *tries);
    size_t lists_offset = reader->position;
    for (uint32_t count = reader_leb128(reader); count; count--) {
        if (!check_handlers(self, reader, code)) return false;
    }
    if (reader->failed) return false;
    uint64_t end_pc = 0;
    for (const DexTry *item = tries; item < tries + code->tries_size; item++) {
        bool is_in_order = item->start_pc >= end_pc;
        end_pc = (uint64_t)item->start_pc + item->size_units;
        if (!is_in_order || end_pc > code->insns_size) {
            return checker_fail(self, "the try at pc %u overlaps another or runs past the end", item->start_pc);
        }
        size_t offset = lists_offset + item->handlers_offset;
        if (offset >= reader->position || self->marks[offset] != MARK_HANDLERS) {
            return checker_fail(self, "the try at pc %u does not lead to a list of handlers", item->start_pc);
        }
    }
    return true;
}

static bool check_code(Checker *self, Reader *reader) {
    const DexCode *code = (const DexCode *)reader_take(reader, sizeof *code);
    if (!code || !reader_take(reader, code->insns_size * sizeof *code->insns)) return false;
    if (!code->insns_size) return checker_fail(self, "no instructions");
    if (code->ins_size > code->registers_size) {
        return checker_fail(self, "%u arguments do not fit in %u registers", code->ins_size, code->registers_size);
    }
    return checker_optional_offset(self, MARK_DEBUG_INFO, code->debug_info_offset) &&
           (!code->tries_size || check_tries(self, reader, code));
}

static bool check_class_data(Checker *self, Reader *reader) {
    static const DexPool pools[] = {DEX_FIELDS, DEX_FIELDS, DEX_METHODS, DEX_METHODS};
    uint32_t counts[COUNT_OF(pools)];
    for (size_t run = 0; run < COUNT_OF(pools); run++) counts[run] = reader_leb128(reader);
    for (size_t run = 0; run < COUNT_OF(pools); run++) {
        uint64_t index = 0;
        for (int64_t last = -1; counts[run]; counts[run]--) {
            index += reader_leb128(reader);
            if (!checker_index(self, pools[run], index) || !check_ascends(self, &last, (uint32_t)index)) return false;
            reader_leb128(reader);
            if (pools[run] == DEX_METHODS && !checker_optional_offset(self, MARK_CODE, reader_leb128(reader)))
                return false;
        }
    }
    return true;
}

/* Sections. */

typedef struct {
    DexItemType type;
    Mark mark;
    uint32_t alignment;
    const char *name;
    bool (*check)(Checker *self, Reader *reader);
} SectionRule;

/* An item refers only to items of the rules above its own. */
static const SectionRule rules[] = {
    {DEX_ITEM_STRING_DATA, MARK_STRING, 1, "string", check_string},
    {DEX_ITEM_TYPE_LIST, MARK_TYPE_LIST, 4, "type list", check_type_list},
    {DEX_ITEM_DEBUG_INFO, MARK_DEBUG_INFO, 1, "debug info", check_debug_info},
    {DEX_ITEM_ENCODED_ARRAY, MARK_ARRAY, 1, "array", check_array},
    {DEX_ITEM_ANNOTATION, MARK_ANNOTATION, 1, "annotation", check_annotation},
    {DEX_ITEM_ANNOTATION_SET, MARK_ANNOTATION_SET, 4, "annotation set", check_annotation_set},
    {DEX_ITEM_ANNOTATION_SET_LIST, MARK_ANNOTATION_SET_LIST, 4, "annotation set list", check_annotation_set_list},
    {DEX_ITEM_ANNOTATIONS_DIRECTORY, MARK_DIRECTORY, 4, "annotations directory", check_directory},
    {DEX_ITEM_CODE, MARK_CODE, 4, "code", check_code},
    {DEX_ITEM_CLASS_DATA, MARK_CLASS_DATA, 1, "class data", check_class_data},
};

static bool check_section(Checker *self, const SectionRule *rule, DexSection section, uint32_t end_offset) {
    Reader reader = reader_over((Bytes){self->file->bytes, end_offset});
    reader_seek(&reader, section.offset);
    self->item_name = rule->name;
    for (uint32_t i = 0; i < section.count; i++) {
        self->item_offset = align_up(reader.position, rule->alignment);
        reader_seek(&reader, self->item_offset);
        bool is_sound = rule->check(self, &reader);
        if (reader.failed) return checker_fail(self, "it runs past the end of its section");
        if (!is_sound) return false;
        self->marks[self->item_offset] = rule->mark;
    }
    return true;
}

bool check_items(Checker *self, const DexMap *map) {
    for (const SectionRule *rule = rules; rule < rules + COUNT_OF(rules); rule++) {
        const DexMapItem *item = checker_find_section(map, rule->type);
        if (!item) continue;
        uint32_t end_offset = item + 1 < map->items + map->count ? item[1].section.offset : self->file->size_bytes;
        if (!check_section(self, rule, item->section, end_offset)) return false;
    }
    return true;
}
