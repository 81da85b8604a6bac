/* Encodes the compiler's descriptions of sites. sites.h gives the format. */
#include "base/memory.h"
#include "runtime/code/sites.h"

typedef struct {
    uint32_t return_offset, place;
} IndexEntry;

typedef struct {
    Bytes bytes;
    uint32_t place;
} Piece;

typedef struct SiteWriter {
    Arena arena;
    VECTOR(IndexEntry) index;
    HashTable known; /* of Pieces */
    Buffer pieces;
    Buffer piece; /* the one being written */
} SiteWriter;

static bool has_bytes(const void *entry, const void *key) {
    const Bytes *own = &((const Piece *)entry)->bytes, *bytes = key;
    return own->size == bytes->size && memcmp(own->bytes, bytes->bytes, own->size) == 0;
}

/* Returns its place. */
static uint32_t end_piece(SiteWriter *writer) {
    Bytes bytes = buffer_bytes(&writer->piece);
    writer->piece.count = 0;
    uint32_t hash = hash_bytes(bytes.bytes, bytes.size);
    Piece *piece = hash_table_find(&writer->known, hash, has_bytes, &bytes);
    if (piece) return piece->place;
    piece = ARENA_NEW(&writer->arena, Piece);
    *piece = (Piece){{arena_copy(&writer->arena, bytes.bytes, bytes.size), bytes.size}, (uint32_t)writer->pieces.count};
    hash_table_add(&writer->known, &writer->arena, hash, piece);
    buffer_append(&writer->pieces, bytes.bytes, bytes.size);
    return piece->place;
}

static void write_value(Buffer *piece, SiteValue value, uint32_t skipped) {
    buffer_append_u8(piece, (uint8_t)(value.kind | value.type << VALUE_TYPE_SHIFT | skipped << VALUE_SKIP_SHIFT));
    if (value.kind == SITE_VALUE_DEAD) return;
    if (value.kind == SITE_VALUE_STACK) {
        CHECK(value.number % SITE_SLOT_BYTES == 0);
        value.number /= SITE_SLOT_BYTES;
    }
    buffer_append_signed_leb128(piece, (int32_t)value.number);
    if (value.kind == SITE_VALUE_CONSTANT && value.type == SITE_WIDE) {
        buffer_append_signed_leb128(piece, (int32_t)(value.number >> 32));
    }
}

/* A dead register is restored as zero, so a zero need not be written. */
static bool is_omitted(SiteValue value) {
    return value.kind == SITE_VALUE_DEAD || (value.kind == SITE_VALUE_CONSTANT && value.number == 0);
}

/* Returns how many it writes. Without a piece, it only counts them. */
static uint32_t write_each_value(Buffer *piece, const SiteValue *values, uint32_t count) {
    uint32_t written = 0;
    for (uint32_t i = 0, skipped = 0; i < count; i++) {
        if (is_omitted(values[i]) && skipped < VALUE_SKIP_LIMIT) {
            skipped++;
            continue;
        }
        if (piece) write_value(piece, values[i], skipped);
        written++;
        skipped = 0;
    }
    return written;
}

static uint32_t write_values(SiteWriter *writer, const SiteValue *values, uint32_t count) {
    while (count && is_omitted(values[count - 1])) count--;
    if (!count) return 0;
    buffer_append_leb128(&writer->piece, write_each_value(NULL, values, count));
    write_each_value(&writer->piece, values, count);
    return end_piece(writer);
}

static uint32_t write_scope(SiteWriter *writer, const SiteFrame *frame, uint32_t caller) {
    uint32_t registers = write_values(writer, frame->registers, frame->method->register_count);
    buffer_append_u32(&writer->piece, (uint32_t)metadata_id(frame->method));
    buffer_append_leb128(&writer->piece, frame->pc_units);
    buffer_append_leb128(&writer->piece, caller);
    buffer_append_leb128(&writer->piece, registers);
    return end_piece(writer);
}

static uint32_t write_objects(SiteWriter *writer, const SiteObject *objects, uint32_t count) {
    if (!count) return 0;
    Buffer *piece = &writer->piece;
    buffer_append_leb128(piece, count);
    for (const SiteObject *object = objects; object < objects + count; object++) {
        buffer_append_u32(piece, (uint32_t)metadata_id(object->class));
        buffer_append_leb128(piece, (uint32_t)object->length);
        buffer_append_leb128(piece, object->lock_count);
        buffer_append_leb128(piece, object->field_count);
        for (uint32_t i = 0; i < object->field_count; i++) {
            const SiteField *field = &object->fields[i];
            buffer_append_leb128(piece, field->offset_bytes << FIELD_OFFSET_SHIFT | field->size_shift);
            write_value(piece, field->value, 0);
        }
    }
    return end_piece(writer);
}

static bool is_covered(const SiteDescription *site) {
    for (const SiteFrame *frame = site->frames; frame < site->frames + site->frame_count; frame++) {
        const DexCode *code = method_code(frame->method);
        if (code->tries_size && dex_code_find_try(code, frame->pc_units)) return true;
    }
    return false;
}

static uint8_t flags_of(const SiteDescription *site) {
    return (site->kind != SITE_CALL ? SITE_SAVES_REGISTERS : 0) | (site->catches ? SITE_CATCHES : 0) |
           (site->resumes_after ? SITE_RESUMES_AFTER : 0) | (site->has_floating_result ? SITE_HAS_FLOATING_RESULT : 0) |
           (is_covered(site) ? SITE_IS_COVERED : 0);
}

void code_draft_add_site(CodeDraft *draft, const SiteDescription *site) {
    if (!draft->sites) {
        draft->sites = memory_allocate(1, sizeof(SiteWriter));
        buffer_append_leb128(&draft->sites->pieces, 0);
    }
    SiteWriter *writer = draft->sites;
    CHECK(site->frame_count > 0);
    CHECK(!writer->index.count || writer->index.items[writer->index.count - 1].return_offset < site->return_offset);
    uint32_t scope = 0;
    for (uint32_t i = site->frame_count; i-- > 0;) scope = write_scope(writer, &site->frames[i], scope);
    uint32_t roots = write_values(writer, site->roots, site->root_count);
    uint32_t objects = write_objects(writer, site->objects, site->object_count);
    buffer_append_u8(&writer->piece, flags_of(site));
    buffer_append_u8(&writer->piece, site->failure);
    buffer_append_leb128(&writer->piece, scope);
    buffer_append_leb128(&writer->piece, roots);
    buffer_append_leb128(&writer->piece, objects);
    IndexEntry entry = {site->return_offset, end_piece(writer)};
    VECTOR_PUSH_IN(&writer->arena, &writer->index, entry);
}

void site_writer_finish(const CodeDraft *draft, Buffer *record) {
    const SiteWriter *writer = draft->sites ? draft->sites : &(const SiteWriter){0};
    Code code = {.method = metadata_id(draft->method),
                 .size_bytes = (uint32_t)draft->instructions.count,
                 .osr_pc_units = draft->osr_pc_units,
                 .site_count = (uint32_t)writer->index.count,
                 .frame_bytes = (uint16_t)draft->frame_bytes,
                 .has_wide_index = MAX(draft->instructions.count, writer->pieces.count) > UINT16_MAX,
                 .is_ahead_of_time = draft->is_ahead_of_time};
    buffer_append(record, &code, sizeof code);
    size_t width_bytes = code.has_wide_index ? sizeof(uint32_t) : sizeof(uint16_t);
    VECTOR_FOR_EACH (entry, &writer->index) buffer_append(record, &entry->return_offset, width_bytes);
    VECTOR_FOR_EACH (entry, &writer->index) buffer_append(record, &entry->place, width_bytes);
    buffer_append(record, writer->pieces.items, writer->pieces.count);
}

void site_writer_free(SiteWriter *writer) {
    if (!writer) return;
    arena_free(&writer->arena);
    buffer_free(&writer->pieces);
    buffer_free(&writer->piece);
    free(writer);
}
