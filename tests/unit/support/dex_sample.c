#include "tests/unit/support/dex_sample.h"

#include "dex/disassemble.h"
#include "dex/instruction.h"

#include <check.h>

#define BYTES(text) ((Bytes){(const uint8_t *)(text), sizeof(text) - 1})

DexClassSpec dex_sample_plain_class(DexWriter *writer, const char *descriptor, const char *superclass) {
    DexClassSpec spec = {.source_file_id = DEX_NO_INDEX, .access_flags = ACC_PUBLIC | ACC_SUPER, .major_version = 61};
    spec.type_id = dex_writer_type(writer, descriptor);
    spec.superclass_id = dex_writer_type(writer, superclass);
    return spec;
}

void dex_sample_add(DexWriter *writer, const DexClassSpec *spec) {
    Error error;
    ck_assert_msg(dex_writer_add_class(writer, spec, &error) == DEX_ADD_DONE, "%s", error.message);
}

DexFile dex_sample_finish(DexWriter *writer, Buffer *bytes) {
    dex_writer_finish(writer, DEX_FINISH_SIGNED, bytes);
    dex_writer_free(writer);
    DexFile file;
    Error error;
    ck_assert_msg(dex_file_open(buffer_bytes(bytes), &file, &error), "%s", error.message);
    return file;
}

/* The full class. */

static uint32_t field(DexWriter *writer, const char *name, const char *type) {
    uint32_t name_id = dex_writer_string(writer, name);
    uint32_t type_id = dex_writer_type(writer, type);
    return dex_writer_field(writer, dex_writer_type(writer, SAMPLE_CLASS), name_id, type_id);
}

static uint32_t method(DexWriter *writer, const char *name, const char *descriptor) {
    uint32_t name_id = dex_writer_string(writer, name);
    uint32_t proto_id = dex_writer_proto(writer, descriptor);
    return dex_writer_method(writer, dex_writer_type(writer, SAMPLE_CLASS), name_id, proto_id);
}

/* A site whose argument is a constant that is defined after it. */
static uint32_t add_call_sites(DexWriter *writer) {
    uint32_t handle = dex_writer_method_handle(writer, DEX_HANDLE_INVOKE_STATIC, method(writer, "boot", "()V"));
    uint32_t constant = dex_writer_new_call_site(writer);
    uint32_t site = dex_writer_new_call_site(writer);
    const DexConstant arguments[] = {{DEX_VALUE_DYNAMIC_CONSTANT, constant}, {DEX_VALUE_INT, (uint64_t)-129}};
    DexCallSiteSpec spec = {handle, dex_writer_string(writer, "go"), 0, false, COUNT_OF(arguments), arguments};
    spec.proto_id = dex_writer_proto(writer, "()V");
    dex_writer_define_call_site(writer, site, &spec);
    spec = (DexCallSiteSpec){handle, spec.name_id, dex_writer_proto(writer, "()J"), true, 1, arguments + 1};
    dex_writer_define_call_site(writer, constant, &spec);
    return site;
}

static const DexCodeSpec *make_code(DexWriter *writer, Arena *arena) {
    Instruction steps[] = {
        {.opcode = OP_CONST_STRING, .index = dex_writer_string(writer, "nul\xc0\x80 \"quoted\"")},
        {.opcode = OP_IGET_WIDE, .b = 2},
        {.opcode = OP_INVOKE_POLYMORPHIC, .argument_count = 2, .arguments = {2, 3}},
        {.opcode = OP_INVOKE_CUSTOM},
        {.opcode = OP_RETURN_VOID},
    };
    steps[1].index = field(writer, "wide", "J");
    steps[2].index = method(writer, "call", "([Ljava/lang/Object;)Ljava/lang/Object;");
    steps[2].proto_index = dex_writer_proto(writer, "(I)V");
    steps[3].index = add_call_sites(writer);
    uint16_t *insns = ARENA_ARRAY(arena, uint16_t, COUNT_OF(steps) * INSTRUCTION_MAX_UNITS);
    DexCodeSpec code = {.registers_size = 4, .ins_size = 2, .outs_size = 2, .temporary_count = 2, .insns = insns};
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        code.insns_size += instruction_encode(&steps[i], insns + code.insns_size);

    uint32_t error_type = dex_writer_type(writer, "Ljava/lang/Error;");
    const DexHandler listed[] = {{error_type, 8}, {DEX_NO_INDEX, 11}, {error_type, 0}};
    const DexHandler *handlers = arena_copy(arena, listed, sizeof listed);
    const DexTrySpec tries[] = {{0, 2, 1, handlers}, {4, 8, 3, handlers}, {8, 11, 1, handlers}};
    static const DexLineSpec lines[] = {{2, 1000}, {4, 3}, {11, 4}};
    DexLocalSpec local = {2, 8, 3, dex_writer_string(writer, "count"), 0};
    local.type_id = dex_writer_type(writer, "I");
    code.tries = arena_copy(arena, tries, sizeof tries);
    code.try_count = COUNT_OF(tries);
    code.lines = lines;
    code.line_count = COUNT_OF(lines);
    code.locals = arena_copy(arena, &local, sizeof local);
    code.local_count = 1;
    return arena_copy(arena, &code, sizeof code);
}

static void set_attributes(DexClassSpec *spec) {
    static const char *const classes[] = {"Lsample/Z;", "Lsample/A;"};
    spec->attributes = (DexClassAttributes){
        .signature = "<T:Ljava/lang/Object;>Ljava/lang/Object;",
        .nest_host = "Lsample/Outer;",
        .nest_members = {classes, 1},
        .is_sealed = true,
        .permitted_subclasses = {classes, 2},
        .is_inner = true,
        .inner_access_flags = ACC_PRIVATE | ACC_STATIC,
        .inner_name = "Inner",
        .declaring_class = "Lsample/Outer;",
        .member_classes = {classes + 1, 1},
        .enclosing_class = "Lsample/Outer;",
        .enclosing_method_name = "make",
        .enclosing_method_descriptor = "(J[I)V",
    };
    static const DexRecordComponent components[] = {
        {"wide", "J", "TT;", {(const uint8_t *)"\x01", 1}, {0}},
        {"other", "[I", NULL, {0}, {(const uint8_t *)"\x02", 1}},
    };
    static const DexPoolEntry pool[] = {
        {3, DEX_VALUE_STRING, 0, "text"},
        {9, DEX_VALUE_FLOAT, 0x3fc00000, NULL},
        {65535, DEX_VALUE_LONG, 1ULL << 63, NULL},
    };
    spec->reflection = (DexClassReflection){BYTES("\x00\xff"), BYTES(""), true, 2, components, 3, pool};
}

void dex_sample_add_full_class(DexWriter *writer) {
    SCOPED_ARENA(arena);
    DexMemberSpec fields[] = {
        {.access_flags = ACC_FINAL, .note_flags = DEX_NOTE_STABLE, .attributes.signature = "TT;"},
        {.access_flags = ACC_STATIC, .has_value = true, .value = {DEX_VALUE_INT, 0x1ff}},
        {.access_flags = ACC_STATIC, .attributes.annotations = BYTES("\x07")},
        {.access_flags = ACC_STATIC,
         .has_value = true,
         .value = {DEX_VALUE_STRING, dex_writer_string(writer, "\xc3\xa9")}},
    };
    fields[0].id = field(writer, "wide", "J");
    fields[1].id = field(writer, "zebra", "B");
    fields[2].id = field(writer, "unset", "D");
    fields[3].id = field(writer, "name", "Ljava/lang/String;");

    static const char *const exceptions[] = {"Ljava/lang/Error;"};
    static const DexParameter parameters[] = {{"first", ACC_FINAL}, {NULL, ACC_SYNTHETIC}};
    DexMemberSpec methods[] = {
        {.access_flags = ACC_PUBLIC | ACC_SYNCHRONIZED,
         .note_flags = DEX_NOTE_HIDDEN,
         .code = make_code(writer, &arena)},
        {.access_flags = ACC_STATIC | ACC_NATIVE | ACC_SYNCHRONIZED, .attributes.exceptions = {exceptions, 1}},
        {.access_flags = ACC_ABSTRACT},
    };
    methods[0].id = method(writer, "run", "(I)V");
    methods[1].id = method(writer, "zap", "()V");
    methods[2].id = method(writer, "run", "(II)V");
    methods[2].attributes = (DexMemberAttributes){
        .type_annotations = BYTES("\x03"),
        .parameter_annotations = BYTES("\x04"),
        .annotation_default = BYTES("\x05"),
        .has_parameters = true,
        .parameter_count = COUNT_OF(parameters),
        .parameters = parameters,
    };

    DexClassSpec spec = dex_sample_plain_class(writer, SAMPLE_CLASS, "Ljava/lang/Object;");
    uint32_t interfaces[2];
    interfaces[0] = dex_writer_type(writer, "Lsample/Y;");
    interfaces[1] = dex_writer_type(writer, "Lsample/B;");
    spec.source_file_id = dex_writer_string(writer, "Outer.java");
    spec.access_flags |= ACC_ABSTRACT;
    spec.minor_version = 65535;
    spec.note_flags = DEX_NOTE_CONTENDED;
    spec.interface_ids = interfaces;
    spec.interface_count = COUNT_OF(interfaces);
    spec.fields = fields;
    spec.field_count = COUNT_OF(fields);
    spec.methods = methods;
    spec.method_count = COUNT_OF(methods);
    spec.interface_method_ids = &methods[1].id;
    spec.interface_method_count = 1;
    set_attributes(&spec);
    dex_sample_add(writer, &spec);
}

/* Describing. Each of these leaves out what is absent. */

static void describe_text(Buffer *text, const char *label, const char *value) {
    if (value) buffer_format(text, "  %s %s\n", label, value);
}

static void describe_list(Buffer *text, const char *label, DexClassList list) {
    for (uint32_t i = 0; i < list.count; i++) describe_text(text, label, list.descriptors[i]);
}

static void describe_bytes(Buffer *text, const char *label, Bytes bytes) {
    if (!bytes.bytes) return;
    buffer_format(text, "  %s [", label);
    for (size_t i = 0; i < bytes.size; i++) buffer_format(text, "%02x", bytes.bytes[i]);
    buffer_append_text(text, "]\n");
}

static void describe_value(const DexFile *file, Buffer *text, const char *label, DexValue value) {
    buffer_format(text, "  %s kind %x ", label, value.kind);
    if (dex_value_pool(value.kind) == DEX_NO_POOL) {
        buffer_format(text, "%lx", value.bits);
    } else {
        disassemble_reference(file, dex_value_pool(value.kind), value.index, text);
    }
    buffer_append_text(text, "\n");
}

static void disassemble_code(const DexFile *file, const DexCode *code, Buffer *text) {
    buffer_format(text, "registers %u, ins %u, outs %u\n", code->registers_size, code->ins_size, code->outs_size);
    for (uint32_t pc = 0, size_units = 1; pc < code->insns_size && size_units; pc += size_units) {
        buffer_format(text, "%04x: ", pc);
        size_units = disassemble_instruction(file, code, pc, text);
        buffer_append_text(text, "\n");
    }
    for (const DexTry *item = dex_code_tries(code); item < dex_code_tries(code) + code->tries_size; item++) {
        DexHandlers handlers = dex_try_handlers(code, item);
        for (DexHandler handler; dex_handlers_next(&handlers, &handler);) {
            const char *type =
                handler.type_index == DEX_NO_INDEX ? "all" : dex_type_descriptor(file, handler.type_index);
            buffer_format(text, "catch %s from :%04x to :%04x at :%04x\n", type, item->start_pc,
                          item->start_pc + item->size_units, handler.pc);
        }
    }
}

static void describe_member(const DexFile *file, DexPool pool, DexMember member, DexMemberNote note,
                            const DexMemberAttributes *attributes, Buffer *text) {
    disassemble_reference(file, pool, member.index, text);
    buffer_format(text, " access %x declared %u notes %x temporaries %u\n", member.access_flags, note.declaration_index,
                  note.flags, note.temporary_count);
    describe_text(text, "signature", attributes->signature);
    describe_list(text, "throws", attributes->exceptions);
    describe_bytes(text, "annotations", attributes->annotations);
    describe_bytes(text, "type annotations", attributes->type_annotations);
    describe_bytes(text, "parameter annotations", attributes->parameter_annotations);
    describe_bytes(text, "default", attributes->annotation_default);
    for (uint32_t i = 0; i < attributes->parameter_count; i++) {
        const DexParameter *parameter = &attributes->parameters[i];
        buffer_format(text, "  parameter %s %x\n", parameter->name ?: "-", parameter->access_flags);
    }
    const DexCode *code = member.code;
    if (!code) return;
    disassemble_code(file, code, text);
    buffer_append_text(text, "  lines and names of the last register:");
    for (uint32_t pc = 0; pc < code->insns_size; pc++) {
        const char *name = dex_code_local_name(file, code, pc, code->registers_size - 1U);
        buffer_format(text, " %d%s", dex_code_line(file, code, pc), name ?: "");
    }
    buffer_append_text(text, "\n  handlers:");
    for (uint32_t pc = 0; pc < code->insns_size; pc++) {
        DexHandlers handlers = dex_code_handlers(code, pc);
        buffer_format(text, " %u", handlers.typed_remaining + handlers.has_catch_all);
    }
    buffer_append_text(text, "\n");
}

static void describe_attributes(DexClassAttributes attributes, const DexClassReflection *reflection, Buffer *text) {
    describe_text(text, "signature", attributes.signature);
    describe_text(text, "nest host", attributes.nest_host);
    describe_list(text, "nest member", attributes.nest_members);
    describe_list(text, "permits", attributes.permitted_subclasses);
    if (attributes.is_inner)
        buffer_format(text, "  inner %s %x\n", attributes.inner_name ?: "-", attributes.inner_access_flags);
    describe_text(text, "declared by", attributes.declaring_class);
    describe_list(text, "member", attributes.member_classes);
    describe_text(text, "enclosed by", attributes.enclosing_class);
    describe_text(text, "in method", attributes.enclosing_method_name);
    describe_text(text, "of type", attributes.enclosing_method_descriptor);
    describe_bytes(text, "annotations", reflection->annotations);
    describe_bytes(text, "type annotations", reflection->type_annotations);
    for (uint32_t i = 0; i < reflection->component_count; i++) {
        const DexRecordComponent *component = &reflection->components[i];
        buffer_format(text, "  component %s %s %s\n", component->name, component->descriptor,
                      component->signature ?: "-");
        describe_bytes(text, "  annotations", component->annotations);
        describe_bytes(text, "  type annotations", component->type_annotations);
    }
    for (uint32_t i = 0; i < reflection->pool_count; i++) {
        const DexPoolEntry *entry = &reflection->pool[i];
        if (entry->text) buffer_format(text, "  pool %u %s\n", entry->index, entry->text);
        if (!entry->text) buffer_format(text, "  pool %u kind %x %lx\n", entry->index, entry->kind, entry->bits);
    }
}

static void describe_class(const DexFile *file, const DexClassDef *class_def, Buffer *text) {
    SCOPED_ARENA(arena);
    DexClassNotes notes = dex_class_notes(file, class_def);
    const DexReflection *reflection = dex_class_reflection(file, class_def, &arena);
    buffer_format(text, "%s version %u.%u access %x notes %x%s%s\n", dex_class_descriptor(file, class_def),
                  notes.major_version, notes.minor_version, notes.access_flags, notes.flags,
                  notes.is_sealed ? " sealed" : "", notes.is_record ? " record" : "");
    describe_text(text, "source", dex_class_source_file(file, class_def));
    DexTypeList interfaces = dex_class_interfaces(file, class_def);
    for (uint32_t i = 0; i < interfaces.count; i++) {
        describe_text(text, "implements", dex_type_descriptor(file, interfaces.type_indexes[i]));
    }
    describe_attributes(dex_class_attributes(file, class_def, &arena), &reflection->of_class, text);
    DexMembers members = dex_class_members(file, class_def);
    DexValues values = dex_class_static_values(file, class_def);
    DexMember member;
    for (uint32_t i = 0; dex_members_next_field(&members, &member); i++) {
        describe_member(file, DEX_FIELDS, member, dex_notes_next_member(&notes), &reflection->fields[i], text);
        DexValue value;
        if (dex_values_next(&values, &value)) describe_value(file, text, "value", value);
    }
    for (uint32_t i = 0; dex_members_next_method(&members, &member); i++) {
        describe_member(file, DEX_METHODS, member, dex_notes_next_member(&notes), &reflection->methods[i], text);
        if (dex_class_method_owner_kind(file, class_def, member.index) == DEX_OWNER_INTERFACE) {
            describe_text(text, "named as", "an interface's");
        }
    }
}

void dex_sample_describe(const DexFile *file, Buffer *text) {
    for (uint32_t i = 0; i < file->class_def_count; i++) describe_class(file, &file->class_defs[i], text);
    for (uint32_t i = 0; i < file->call_site_count; i++) {
        DexCallSite site = dex_call_site(file, i);
        disassemble_reference(file, DEX_CALL_SITES, i, text);
        buffer_append_text(text, " by ");
        disassemble_reference(file, DEX_METHOD_HANDLES, site.bootstrap_handle_index, text);
        buffer_append_text(text, "\n");
        for (DexValue argument; dex_call_site_next_argument(&site, &argument);)
            describe_value(file, text, "argument", argument);
    }
}
