/* Adds a class to the writer, whole or not at all. */
#include "base/memory.h"
#include "dex/writer_state.h"

DexWriter *dex_writer_new(void) {
    return memory_allocate(1, sizeof(DexWriter));
}

DexWriter *dex_writer_new_for_export(void) {
    DexWriter *writer = dex_writer_new();
    writer->is_for_export = true;
    return writer;
}

void writer_clear(DexWriter *writer) {
    for (Section *section = writer->sections; section < writer->sections + SECTION_COUNT; section++)
        section_free(section);
    arena_free(&writer->arena);
    *writer = (DexWriter){.is_for_export = writer->is_for_export};
}

void dex_writer_free(DexWriter *writer) {
    if (writer) writer_clear(writer);
    free(writer);
}

uint32_t dex_writer_class_count(const DexWriter *writer) {
    return (uint32_t)writer->classes.count;
}

static void keep_class(DexWriter *writer, const WrittenClass *written) {
    VECTOR_PUSH_IN(&writer->arena, &writer->classes, *written);
    while (writer->class_numbers.count <= written->type_id) VECTOR_PUSH_IN(&writer->arena, &writer->class_numbers, 0);
    writer->class_numbers.items[written->type_id] = (uint32_t)writer->classes.count;
    for (WriterPool *pool = writer->pools; pool < writer->pools + WRITER_POOL_COUNT; pool++) {
        pool->kept_count = pool->entries.count;
    }
    for (Section *section = writer->sections; section < writer->sections + SECTION_COUNT; section++) {
        section->kept.size_bytes = section->bytes.count;
        section->kept.fixup_count = section->fixups.count;
        section->kept.item_count = section->item_count;
    }
    writer->kept_has_narrow_strings = writer->has_narrow_strings;
}

void dex_writer_abandon_class(DexWriter *writer) {
    for (WriterPool *pool = writer->pools; pool < writer->pools + WRITER_POOL_COUNT; pool++) {
        while (pool->entries.count > pool->kept_count) {
            const PoolEntry *entry = pool->entries.items[--pool->entries.count];
            hash_table_remove(&pool->table, entry->hash, entry);
        }
    }
    for (Section *section = writer->sections; section < writer->sections + SECTION_COUNT; section++) {
        section->bytes.count = section->kept.size_bytes;
        section->fixups.count = section->kept.fixup_count;
        section->item_count = section->kept.item_count;
        section->item_offsets.count = MIN(section->item_offsets.count, section->item_count);
    }
    writer->has_narrow_strings = writer->kept_has_narrow_strings;
}

/* Members. */

static const char *member_name(const DexWriter *writer, DexPool pool, const DexMemberSpec *member) {
    return writer_string_text(writer, writer_entry(writer, pool, member->id)->member.name_id);
}

static uint32_t member_flags(const DexWriter *writer, DexPool pool, const DexMemberSpec *member) {
    uint32_t flags = member->access_flags;
    if (pool == DEX_FIELDS) return flags;
    if (*member_name(writer, pool, member) == '<') flags |= ACC_CONSTRUCTOR;
    if ((flags & (ACC_SYNCHRONIZED | ACC_NATIVE)) == ACC_SYNCHRONIZED) {
        flags = (flags & ~(uint32_t)ACC_SYNCHRONIZED) | ACC_DECLARED_SYNCHRONIZED;
    }
    return flags;
}

static MemberRun member_run(DexPool pool, uint32_t flags) {
    if (pool == DEX_FIELDS) return flags & ACC_STATIC ? STATIC_FIELDS : INSTANCE_FIELDS;
    return flags & (ACC_STATIC | ACC_PRIVATE | ACC_CONSTRUCTOR) ? DIRECT_METHODS : VIRTUAL_METHODS;
}

typedef struct {
    DexWriter *writer;
    WrittenClass written;
    WrittenMember *written_members;
    ClassMembers members;
    uint32_t member_count; /* added so far */
    Error *error;
} ClassWriter;

typedef struct {
    const DexWriter *writer;
    DexPool pool;
} MemberOrder;

static int compare_members(const void *left, const void *right, void *context) {
    const MemberOrder *order = context;
    const PoolEntry *ours = writer_entry(order->writer, order->pool, (*(const DexMemberSpec *const *)left)->id);
    const PoolEntry *theirs = writer_entry(order->writer, order->pool, (*(const DexMemberSpec *const *)right)->id);
    return writer_compare_entries(order->writer, order->pool, ours, theirs);
}

static bool add_member(ClassWriter *self, DexPool pool, const DexMemberSpec *member, uint32_t flags) {
    WrittenMember *written = &self->written_members[self->member_count];
    *written = (WrittenMember){member->id, flags, DEX_NO_INDEX};
    self->members.in_member_order[self->member_count++] = member;
    self->written.run_counts[member_run(pool, flags)]++;
    if (!member->code || writer_add_code(self->writer, member, &written->code_offset)) return true;
    return error_set_kind(self->error, ERROR_FORMAT, "method %s has more exception handlers than DEX can hold",
                          member_name(self->writer, pool, member));
}

/* The pools are not sorted yet, but comparing what the ids stand for gives the order that they will have. */
static bool add_members(ClassWriter *self, DexPool pool, const DexMemberSpec *declared, uint32_t count) {
    const DexMemberSpec **sorted = self->members.by_index + self->member_count;
    for (uint32_t i = 0; i < count; i++) sorted[i] = &declared[i];
    qsort_r(sorted, count, sizeof *sorted, compare_members, &(MemberOrder){self->writer, pool});
    for (uint32_t i = 1; i < count; i++) {
        if (sorted[i]->id != sorted[i - 1]->id) continue;
        return error_set_kind(self->error, ERROR_FORMAT, "Duplicate %s name \"%s\"",
                              pool == DEX_FIELDS ? "field" : "method", member_name(self->writer, pool, sorted[i]));
    }
    MemberRun first_run = member_run(pool, ACC_STATIC);
    for (MemberRun run = first_run; run <= first_run + 1; run++) {
        for (uint32_t i = 0; i < count; i++) {
            uint32_t flags = member_flags(self->writer, pool, sorted[i]);
            if (member_run(pool, flags) == run && !add_member(self, pool, sorted[i], flags)) return false;
        }
    }
    return true;
}

static uint32_t add_static_values(DexWriter *writer, const DexMemberSpec *const *fields, uint32_t count) {
    while (count && !fields[count - 1]->has_value) count--;
    if (!count) return DEX_NO_INDEX;
    Section *section = &writer->sections[SECTION_ARRAYS];
    uint32_t offset = writer_start_item(writer, SECTION_ARRAYS);
    buffer_append_leb128(&section->bytes, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t type_id = writer_entry(writer, DEX_FIELDS, fields[i]->id)->member.type_or_proto_id;
        DexValueKind kind = dex_value_kind_of_type(*writer_type_text(writer, type_id));
        if (kind == DEX_VALUE_NULL && fields[i]->has_value) kind = fields[i]->value.kind;
        section_append_value(section, kind, fields[i]->has_value ? fields[i]->value.bits : 0);
    }
    return offset;
}

/* Classes. */

static bool has_room(const DexWriter *writer, Error *error) {
    for (DexPool pool = DEX_STRINGS; pool < DEX_POOL_COUNT; pool++) {
        size_t limit = pool == DEX_STRINGS && !writer->has_narrow_strings ? FIXUP_MAX_IDS : DEX_MAX_IDS;
        if (writer->pools[pool].entries.count <= limit) continue;
        return error_set_kind(error, ERROR_FORMAT, "more than %zu %ss in one DEX file", limit, dex_pool_name(pool));
    }
    /* Far below what 32-bit offsets reach, which leaves room for the strings and tables. */
    size_t size_bytes = 0;
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++) size_bytes += writer->sections[kind].bytes.count;
    return size_bytes < GIB || error_set_kind(error, ERROR_FORMAT, "more than 1 GiB of code in one DEX file");
}

/* Before version 037 an interface had no code but its initialiser, so nothing could call any directly. */
static bool uses_code_of_interfaces(const DexWriter *writer, const DexClassSpec *spec) {
    for (uint32_t i = 0; spec->access_flags & ACC_INTERFACE && i < spec->method_count; i++) {
        if (spec->methods[i].code && *member_name(writer, DEX_METHODS, &spec->methods[i]) != '<') return true;
    }
    return spec->interface_method_count > 0;
}

static DexAddResult add_class(DexWriter *writer, const DexClassSpec *spec, Error *error) {
    if (writer_find_class(writer, spec->type_id)) {
        error_set_kind(error, ERROR_FORMAT, "%s is defined twice", writer_type_text(writer, spec->type_id));
        return DEX_ADD_DUPLICATE;
    }
    size_t member_count = (size_t)spec->field_count + spec->method_count;
    AUTO_FREE const DexMemberSpec **orders = memory_allocate(2 * member_count + 1, sizeof *orders);
    ClassWriter self = {
        .writer = writer,
        .written_members = ARENA_ARRAY(&writer->arena, WrittenMember, member_count),
        .members = {orders, orders + member_count},
        .error = error,
    };
    if (!add_members(&self, DEX_FIELDS, spec->fields, spec->field_count) ||
        !add_members(&self, DEX_METHODS, spec->methods, spec->method_count)) {
        return DEX_ADD_INVALID;
    }
    WrittenClass *written = &self.written;
    written->type_id = spec->type_id;
    written->access_flags = spec->access_flags & ~(uint32_t)ACC_SUPER;
    written->superclass_id = spec->superclass_id;
    written->interfaces_id = writer_type_list(writer, (TypeIds){spec->interface_ids, spec->interface_count});
    written->source_file_id = spec->source_file_id;
    written->members = self.written_members;
    written->static_values_offset =
        add_static_values(writer, self.members.in_member_order, written->run_counts[STATIC_FIELDS]);
    written->directory_offset = writer_add_attributes(writer, spec, &self.members);
    if (!has_room(writer, error)) return DEX_ADD_FULL;
    if (uses_code_of_interfaces(writer, spec)) writer->needed_version = MAX(writer->needed_version, 37);
    keep_class(writer, written);
    return DEX_ADD_DONE;
}

DexAddResult dex_writer_add_class(DexWriter *writer, const DexClassSpec *spec, Error *error) {
    DexAddResult result = add_class(writer, spec, error);
    if (result != DEX_ADD_DONE) dex_writer_abandon_class(writer);
    return result;
}
