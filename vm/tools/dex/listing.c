#include "tools/dex/listing.h"

#include "dex/attributes_format.h"
#include "dex/debug_info.h"
#include "dex/disassemble.h"
#include "dex/instruction.h"
#include "dex/mutf8.h"

#include <stdio.h>

/* Text goes out a line at a time, since one long string may be named any number of times. */
typedef struct {
    const DexFile *dex;
    const DexAnnotationsDirectory *directory; /* NULL if there are no annotations to print */
    Buffer line;
} Listing;

/* Escapes what is not UTF-8, or could drive a terminal: surrogates and control characters. */
static void flush(Listing *self) {
    const uint8_t *at = (const uint8_t *)buffer_text(&self->line);
    while (*at) {
        size_t size_bytes = *at == 0xed && at[1] >= 0xa0                             ? 3
                            : (*at == MUTF8_NUL_LEAD || *at == 0xc2) && at[1] < 0xa0 ? 2
                                                                                     : *at < ' ' || *at == 0x7f;
        uint16_t units[3];
        if (size_bytes && mutf8_to_utf16((const char *)at, size_bytes, units) == 1) {
            printf("\\u%04x", units[0]);
            at += size_bytes;
        } else {
            putchar_unlocked(*at++);
        }
    }
    self->line.count = 0;
}

static void end_line(Listing *self) {
    flush(self);
    putchar_unlocked('\n');
}

typedef enum { OF_CLASS = 1, OF_FIELD = 2, OF_METHOD = 4, OF_ANY = 7 } FlagOwner;

static void append_flags(Listing *self, uint32_t flags, FlagOwner owner) {
    static const struct {
        uint32_t flag;
        FlagOwner owners;
        const char *name;
    } names[] = {
        {ACC_PUBLIC, OF_ANY, "public"},
        {ACC_PRIVATE, OF_ANY, "private"},
        {ACC_PROTECTED, OF_ANY, "protected"},
        {ACC_STATIC, OF_ANY, "static"},
        {ACC_FINAL, OF_ANY, "final"},
        {ACC_SYNCHRONIZED, OF_METHOD, "synchronized"},
        {ACC_VOLATILE, OF_FIELD, "volatile"},
        {ACC_BRIDGE, OF_METHOD, "bridge"},
        {ACC_TRANSIENT, OF_FIELD, "transient"},
        {ACC_VARARGS, OF_METHOD, "varargs"},
        {ACC_NATIVE, OF_METHOD, "native"},
        {ACC_INTERFACE, OF_CLASS, "interface"},
        {ACC_ABSTRACT, OF_ANY, "abstract"},
        {ACC_STRICT, OF_METHOD, "strictfp"},
        {ACC_SYNTHETIC, OF_ANY, "synthetic"},
        {ACC_ANNOTATION, OF_CLASS, "annotation"},
        {ACC_ENUM, OF_ANY, "enum"},
        {ACC_CONSTRUCTOR, OF_METHOD, "constructor"},
        {ACC_DECLARED_SYNCHRONIZED, OF_METHOD, "declared-synchronized"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (flags & names[i].flag && owner & names[i].owners) buffer_format(&self->line, "%s ", names[i].name);
    }
}

/* Values and annotations. */

static void append_value(Listing *self, DexValue value) {
    Buffer *line = &self->line;
    switch (value.kind) {
    case DEX_VALUE_NULL: buffer_append_text(line, "null"); break;
    case DEX_VALUE_BOOLEAN: buffer_append_text(line, value.bits ? "true" : "false"); break;
    case DEX_VALUE_FLOAT: buffer_format(line, "%.9gf", value.as_float); break;
    case DEX_VALUE_DOUBLE: buffer_format(line, "%.17g", value.as_double); break;
    case DEX_VALUE_BYTE ... DEX_VALUE_LONG: buffer_format(line, "%ld", value.integer); break;
    case DEX_VALUE_ARRAY:
    case DEX_VALUE_ANNOTATION: {
        bool is_array = value.kind == DEX_VALUE_ARRAY;
        buffer_format(line, is_array ? "%s{" : "%s(", is_array ? "" : dex_type_descriptor(self->dex, value.index));
        for (DexValue item; dex_values_next(&value.items, &item);) {
            if (!is_array) buffer_format(line, "%s = ", dex_string(self->dex, item.name_index));
            append_value(self, item);
            if (value.items.remaining) buffer_append_text(line, ", ");
            flush(self);
        }
        buffer_append_text(line, is_array ? "}" : ")");
        break;
    }
    default: disassemble_reference(self->dex, dex_value_pool(value.kind), value.index, line);
    }
}

static void print_annotations(Listing *self, const char *start, uint32_t set_offset) {
    static const char *const visibilities[] = {"build", "runtime", "system"};
    AnnotationSet set = annotation_set_at(self->dex, set_offset);
    for (uint32_t i = 0; i < set.count; i++) {
        const uint8_t *item = self->dex->bytes + set.offsets[i];
        buffer_format(&self->line, "%s.annotation %s ", start, visibilities[*item]);
        append_value(self, dex_value_annotation_at(item + 1));
        end_line(self);
    }
}

typedef enum { RUN_OF_FIELDS, RUN_OF_METHODS, RUN_OF_PARAMETERS } DirectoryRun;

static uint32_t find_annotations(const Listing *self, DirectoryRun run, uint32_t member_index) {
    const DexAnnotationsDirectory *directory = self->directory;
    if (!directory) return 0;
    const uint32_t counts[] = {directory->field_count, directory->method_count, directory->parameter_count};
    const DexMemberAnnotations *first = directory->members;
    for (DirectoryRun before = 0; before < run; before++) first += counts[before];
    return annotation_directory_find(first, counts[run], member_index);
}

static void print_method_annotations(Listing *self, uint32_t method_index) {
    print_annotations(self, "    ", find_annotations(self, RUN_OF_METHODS, method_index));
    uint32_t offset = find_annotations(self, RUN_OF_PARAMETERS, method_index);
    const DexOffsetList *sets = (const void *)(self->dex->bytes + offset);
    for (uint32_t i = 0; offset && i < sets->count; i++) {
        char start[sizeof "    .param 4294967295 "];
        snprintf(start, sizeof start, "    .param %u ", i);
        print_annotations(self, start, sets->offsets[i]);
    }
}

/* Code. */

static void print_handlers(Listing *self, const DexCode *code) {
    for (const DexTry *item = dex_code_tries(code); item < dex_code_tries(code) + code->tries_size; item++) {
        DexHandlers handlers = dex_try_handlers(code, item);
        for (DexHandler handler; dex_handlers_next(&handlers, &handler); end_line(self)) {
            if (handler.type_index == DEX_NO_INDEX) {
                buffer_append_text(&self->line, "    .catchall");
            } else {
                buffer_format(&self->line, "    .catch %s", dex_type_descriptor(self->dex, handler.type_index));
            }
            buffer_format(&self->line, " {:%04x .. :%04x} :%04x", item->start_pc, item->start_pc + item->size_units,
                          handler.pc);
        }
    }
}

static void print_debug_entry(Listing *self, const DexDebugEntry *entry) {
    if (entry->kind == DEX_DEBUG_ENTRY_LINE) {
        buffer_format(&self->line, "    .line %d", entry->line);
    } else if (entry->kind == DEX_DEBUG_ENTRY_START) {
        buffer_format(&self->line, "    .local v%u", entry->register_number);
        if (entry->name_index != DEX_NO_INDEX)
            buffer_format(&self->line, ", %s", dex_string(self->dex, entry->name_index));
        if (entry->type_index != DEX_NO_INDEX)
            buffer_format(&self->line, ":%s", dex_type_descriptor(self->dex, entry->type_index));
    } else {
        buffer_format(&self->line, "    .%s local v%u", entry->kind == DEX_DEBUG_ENTRY_END ? "end" : "restart",
                      entry->register_number);
    }
    end_line(self);
}

static void print_code(Listing *self, const DexCode *code) {
    buffer_format(&self->line, "    .registers %u  # %u for arguments", code->registers_size, code->ins_size);
    end_line(self);
    DexDebugInfo debug = dex_debug_info(self->dex, code);
    const uint8_t *names = debug.parameter_names;
    for (uint32_t i = 0; i < debug.parameter_count; i++) {
        uint32_t name_index = leb128_read(&names) - 1;
        if (name_index == DEX_NO_INDEX) continue;
        buffer_format(&self->line, "    .param %u, %s", i, dex_string(self->dex, name_index));
        end_line(self);
    }
    DexDebugEntry entry;
    bool has_entry = dex_debug_info_next(&debug, &entry);
    for (uint32_t pc = 0, size_units = 1; pc < code->insns_size && size_units; pc += size_units) {
        for (; has_entry && entry.pc <= pc; has_entry = dex_debug_info_next(&debug, &entry))
            print_debug_entry(self, &entry);
        buffer_format(&self->line, "    %04x: ", pc);
        size_units = disassemble_instruction(self->dex, code, pc, &self->line);
        end_line(self);
    }
    print_handlers(self, code);
}

/* Classes. */

static void print_members(Listing *self, const DexClassDef *class_def, bool is_full) {
    const DexFile *dex = self->dex;
    DexMembers members = dex_class_members(dex, class_def);
    DexValues values = dex_class_static_values(dex, class_def);
    for (DexMember field; dex_members_next_field(&members, &field);) {
        buffer_append_text(&self->line, ".field ");
        append_flags(self, field.access_flags, OF_FIELD);
        buffer_format(&self->line, "%s:%s", dex_field_name(dex, field.index), dex_field_descriptor(dex, field.index));
        DexValue value;
        if (dex_values_next(&values, &value)) {
            buffer_append_text(&self->line, " = ");
            append_value(self, value);
        }
        end_line(self);
        print_annotations(self, "    ", find_annotations(self, RUN_OF_FIELDS, field.index));
    }
    for (DexMember method; dex_members_next_method(&members, &method);) {
        if (is_full) end_line(self);
        buffer_append_text(&self->line, ".method ");
        append_flags(self, method.access_flags, OF_METHOD);
        buffer_append_text(&self->line, dex_method_name(dex, method.index));
        disassemble_reference(dex, DEX_PROTOS, dex->methods[method.index].proto_index, &self->line);
        end_line(self);
        print_method_annotations(self, method.index);
        if (is_full && method.code) print_code(self, method.code);
    }
}

static void print_reference(Listing *self, const char *directive, DexPool pool, uint32_t index) {
    if (index == DEX_NO_INDEX) return;
    buffer_format(&self->line, "%s ", directive);
    disassemble_reference(self->dex, pool, index, &self->line);
    end_line(self);
}

void listing_print_class(const DexFile *dex, const DexClassDef *class_def, bool is_full) {
    Listing self = {.dex = dex};
    if (is_full && class_def->annotations_offset)
        self.directory = (const void *)(dex->bytes + class_def->annotations_offset);
    end_line(&self);
    buffer_append_text(&self.line, ".class ");
    append_flags(&self, class_def->access_flags, OF_CLASS);
    buffer_append_text(&self.line, dex_class_descriptor(dex, class_def));
    end_line(&self);
    print_reference(&self, ".super", DEX_TYPES, class_def->superclass_index);
    DexTypeList interfaces = dex_class_interfaces(dex, class_def);
    for (uint32_t i = 0; i < interfaces.count; i++)
        print_reference(&self, ".implements", DEX_TYPES, interfaces.type_indexes[i]);
    print_reference(&self, ".source", DEX_STRINGS, class_def->source_file_index);
    if (self.directory) print_annotations(&self, "", self.directory->class_set_offset);
    print_members(&self, class_def, is_full);
    buffer_free(&self.line);
}

void listing_print_summary(const char *name, const DexFile *dex) {
    printf("# %s: DEX %03u, %u bytes; classes %u, methods %u, fields %u, types %u, strings %u, call sites %u\n", name,
           dex->version, dex->size_bytes, dex->class_def_count, dex->method_count, dex->field_count, dex->type_count,
           dex->string_count, dex->call_site_count);
}
