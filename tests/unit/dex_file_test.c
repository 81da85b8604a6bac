/* The DEX writer and the checked reader, against each other, smali and dexdump. */
#include "base/file.h"
#include "base/memory.h"
#include "dex/instruction.h"
#include "tests/unit/support/dex_sample.h"
#include "tests/unit/support/unit.h"

#include <stdio.h>
#include <unistd.h>

#define FILES "tests/unit/dex_files/"
#define OBJECT "Ljava/lang/Object;"

static DexFile write_full_class(Buffer *bytes) {
    DexWriter *writer = dex_writer_new();
    dex_sample_add_full_class(writer);
    return dex_sample_finish(writer, bytes);
}

/* Runs a command with a scratch file, which holds `bytes` before and is read into them after. */
static void run_on_file(const char *command, Buffer *bytes) {
    char path[] = "/tmp/roe-dex-XXXXXX.dex";
    AUTO_CLOSE int descriptor = mkstemps(path, strlen(".dex"));
    AUTO_FREE char *line = memory_format("%s %s >/dev/null", command, path);
    Error error;
    bool has_run = file_write_all(descriptor, bytes->items, bytes->count) && system(line) == 0;
    bytes->count = 0;
    has_run = has_run && file_read(path, bytes, &error);
    unlink(path);
    ck_assert_msg(has_run, "failed: %s", line);
}

static DexFile assemble_android_class(Buffer *bytes) {
    run_on_file("smali assemble --api 28 " FILES "android.smali --output", bytes);
    DexFile file;
    Error error;
    ck_assert_msg(dex_file_open(buffer_bytes(bytes), &file, &error), "%s", error.message);
    return file;
}

static void assert_described_by(const DexFile *file, const char *expected_path) {
    SCOPED_BUFFER(text);
    SCOPED_BUFFER(expected);
    Error error;
    dex_sample_describe(file, &text);
    ck_assert_msg(file_read(expected_path, &expected, &error), "%s", error.message);
    if (strcmp(buffer_text(&text), buffer_text(&expected)) == 0) return;
    fputs(buffer_text(&text), stderr);
    ck_abort_msg("the text above is not that of %s", expected_path);
}

START_TEST(all_that_is_written_reads_back_and_passes_dexdump) {
    SCOPED_BUFFER(bytes);
    DexFile file = write_full_class(&bytes);
    assert_described_by(&file, FILES "written.expected");
    run_on_file("dexdump -c", &bytes);
}
END_TEST

START_TEST(a_file_in_androids_forms_reads_the_same_way) {
    SCOPED_BUFFER(bytes);
    DexFile file = assemble_android_class(&bytes);
    assert_described_by(&file, FILES "android.expected");
}
END_TEST

START_TEST(classes_and_protos_are_found_and_compared) {
    SCOPED_BUFFER(bytes);
    SCOPED_BUFFER(other_bytes);
    SCOPED_ARENA(arena);
    DexFile file = write_full_class(&bytes);
    ck_assert_ptr_eq(dex_find_class(&file, SAMPLE_CLASS), file.class_defs);
    ck_assert_ptr_null(dex_find_class(&file, OBJECT));
    const DexReflection *reflection = dex_class_reflection(&file, file.class_defs, &arena);
    ck_assert_str_eq(dex_reflection_find_pool_entry(reflection, 3)->text, "text");
    ck_assert_ptr_null(dex_reflection_find_pool_entry(reflection, 4));

    DexWriter *writer = dex_writer_new();
    DexClassSpec spec = dex_sample_plain_class(writer, "LOther;", OBJECT);
    dex_writer_proto(writer, "(II)V");
    dex_sample_add(writer, &spec);
    DexFile other = dex_sample_finish(writer, &other_bytes);
    uint32_t match_count = 0;
    for (uint32_t i = 0; i < file.proto_count; i++) {
        bool matches = dex_proto_matches(&file, i, "(II)V");
        ck_assert(dex_proto_equals(&file, i, &other, 0) == matches);
        match_count += matches;
    }
    ck_assert_uint_eq(match_count, 1);
}
END_TEST

START_TEST(abandoned_and_refused_classes_leave_no_trace) {
    SCOPED_BUFFER(expected);
    SCOPED_BUFFER(bytes);
    write_full_class(&expected);
    DexWriter *writer = dex_writer_new();
    Error error;
    dex_writer_proto(writer, "(Lgone;I)V");
    dex_writer_new_call_site(writer);
    dex_writer_abandon_class(writer);

    DexClassSpec spec = dex_sample_plain_class(writer, "LTwice;", OBJECT);
    DexMemberSpec field = {.id = dex_writer_field(writer, spec.type_id, dex_writer_string(writer, "x"), spec.type_id)};
    spec.fields = (DexMemberSpec[]){field, field};
    spec.field_count = 2;
    ck_assert_int_eq(dex_writer_add_class(writer, &spec, &error), DEX_ADD_INVALID);

    dex_sample_add_full_class(writer);
    spec = dex_sample_plain_class(writer, SAMPLE_CLASS, "Lgone;");
    ck_assert_int_eq(dex_writer_add_class(writer, &spec, &error), DEX_ADD_DUPLICATE);
    dex_sample_finish(writer, &bytes);
    ck_assert_uint_eq(bytes.count, expected.count);
    ck_assert(memcmp(bytes.items, expected.items, bytes.count) == 0);
}
END_TEST

START_TEST(supertypes_come_first_and_cycles_end) {
    static const char *const classes[][2] = {{"LC;", "LB;"}, {"LX;", "LY;"},  {"LY;", "LX;"},
                                             {"LB;", "LA;"}, {"LA;", OBJECT}, {"LI;", OBJECT}};
    DexWriter *writer = dex_writer_new();
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        DexClassSpec spec = dex_sample_plain_class(writer, classes[i][0], classes[i][1]);
        spec.interface_ids = (uint32_t[]){dex_writer_type(writer, "LI;")};
        spec.interface_count = i == 0;
        dex_sample_add(writer, &spec);
    }
    SCOPED_BUFFER(bytes);
    SCOPED_BUFFER(order);
    DexFile file = dex_sample_finish(writer, &bytes);
    for (uint32_t i = 0; i < file.class_def_count; i++)
        buffer_append_text(&order, dex_class_descriptor(&file, &file.class_defs[i]));
    ck_assert_str_eq(buffer_text(&order), "LA;LB;LI;LC;LY;LX;");
}
END_TEST

START_TEST(names_that_only_the_jvm_allows_survive) {
    DexWriter *writer = dex_writer_new();
    DexClassSpec spec = dex_sample_plain_class(writer, "Lodd (name)\xc0\x80!;", OBJECT);
    uint32_t name_id = dex_writer_string(writer, "<a+b>");
    spec.fields = &(DexMemberSpec){.id = dex_writer_field(writer, spec.type_id, name_id, spec.type_id)};
    spec.field_count = 1;
    dex_writer_string(writer, "Lodd (name)\x01");
    dex_sample_add(writer, &spec);
    SCOPED_BUFFER(bytes);
    DexFile file = dex_sample_finish(writer, &bytes);
    ck_assert_ptr_nonnull(dex_find_class(&file, "Lodd (name)\xc0\x80!;"));
    ck_assert_str_eq(dex_field_name(&file, 0), "<a+b>");
}
END_TEST

/* Adds a class whose one method loads `count` strings, each its own number, all inside one try. */
static DexAddResult add_strings_class(DexWriter *writer, const char *descriptor, Opcode opcode, uint32_t count) {
    SCOPED_ARENA(arena);
    uint16_t *insns = ARENA_ARRAY(&arena, uint16_t, (count + 1) * INSTRUCTION_MAX_UNITS);
    DexCodeSpec code = {.registers_size = 1, .insns = insns, .try_count = 1};
    for (uint32_t i = 0; i < count; i++) {
        Instruction load = {.opcode = opcode, .index = dex_writer_string(writer, arena_format(&arena, "%u", i))};
        code.insns_size += instruction_encode(&load, insns + code.insns_size);
    }
    code.tries = &(DexTrySpec){0, code.insns_size, 1, &(DexHandler){DEX_NO_INDEX, code.insns_size}};
    insns[code.insns_size++] = OP_RETURN_VOID;
    DexClassSpec spec = dex_sample_plain_class(writer, descriptor, OBJECT);
    uint32_t id =
        dex_writer_method(writer, spec.type_id, dex_writer_string(writer, "load"), dex_writer_proto(writer, "()V"));
    spec.methods = &(DexMemberSpec){.id = id, .access_flags = ACC_STATIC, .code = &code};
    spec.method_count = 1;
    Error error;
    return dex_writer_add_class(writer, &spec, &error);
}

static void assert_loads_strings(DexFile file, uint32_t count) {
    DexMembers members = dex_class_members(&file, file.class_defs);
    DexMember method = {0};
    ck_assert(dex_members_next_method(&members, &method) && method.code);
    for (uint32_t i = 0, pc = 0; i < count; i++, pc += instruction_size_units(method.code->insns + pc)) {
        Instruction load;
        instruction_decode(method.code->insns + pc, &load);
        const DexTry *covering = dex_code_find_try(method.code, pc);
        bool is_whole = covering && covering->start_pc % opcode_info[load.opcode].size_units == 0;
        if (!is_whole || strtoul(dex_string(&file, load.index), NULL, 10) != i) ck_abort_msg("string %u", i);
    }
}

START_TEST(a_full_file_refuses_a_class_that_a_jumbo_file_takes) {
    SCOPED_BUFFER(narrow);
    SCOPED_BUFFER(jumbo);
    DexWriter *writer = dex_writer_new();
    ck_assert_int_eq(add_strings_class(writer, "LFits;", OP_CONST_STRING, 65000), DEX_ADD_DONE);
    ck_assert_int_eq(add_strings_class(writer, "LLarge;", OP_CONST_STRING_JUMBO, 70000), DEX_ADD_FULL);
    assert_loads_strings(dex_sample_finish(writer, &narrow), 65000);
    writer = dex_writer_new();
    ck_assert_int_eq(add_strings_class(writer, "LLarge;", OP_CONST_STRING, 70000), DEX_ADD_FULL);
    ck_assert_int_eq(add_strings_class(writer, "LLarge;", OP_CONST_STRING_JUMBO, 70000), DEX_ADD_DONE);
    assert_loads_strings(dex_sample_finish(writer, &jumbo), 70000);
    run_on_file("dexdump -c", &jumbo);
}
END_TEST

static void fix_checksum(uint8_t *bytes, size_t size_bytes) {
    ((DexHeader *)bytes)->checksum = dex_file_checksum((Bytes){bytes, size_bytes});
}

static void assert_refused(const Buffer *bytes, const char *cause) {
    DexFile file;
    Error error;
    ck_assert(!dex_file_open(buffer_bytes(bytes), &file, &error));
    ck_assert_int_eq(error.kind, ERROR_FORMAT);
    ck_assert_msg(strstr(error.message, cause), "\"%s\" does not say \"%s\"", error.message, cause);
}

/* Changes one byte of a sound file, and then changes it back. */
static void assert_damage_refused(Buffer *bytes, const void *place, uint8_t value, const char *cause) {
    uint8_t *byte = (uint8_t *)place;
    uint8_t original = *byte;
    *byte = value;
    fix_checksum(bytes->items, bytes->count);
    assert_refused(bytes, cause);
    *byte = original;
}

START_TEST(damage_is_refused_by_name) {
    SCOPED_BUFFER(bytes);
    DexFile file = write_full_class(&bytes);
    DexMembers members = dex_class_members(&file, file.class_defs);
    DexMember method = {0};
    while (!method.code) ck_assert(dex_members_next_method(&members, &method));
    assert_damage_refused(&bytes, bytes.items, 'x', "not a DEX file");
    assert_damage_refused(&bytes, bytes.items + 6, '4', "DEX header at 0x0: version \"034\" is not 035 to 041");
    assert_damage_refused(&bytes, dex_string(&file, 0), 'z', "out of order");
    assert_damage_refused(&bytes, dex_string(&file, 0), 0xff, "not modified UTF-8");
    assert_damage_refused(&bytes, &file.class_defs->superclass_index, 200, "type index 200 is out of range");
    assert_damage_refused(&bytes, &method.code->ins_size, 5, "5 arguments do not fit in 4 registers");
    assert_damage_refused(&bytes, &method.code->ins_size, 1, "method run has the wrong number of argument registers");
    assert_damage_refused(&bytes, &dex_code_tries(method.code)->handlers_offset, 2, "list of handlers");
    assert_damage_refused(&bytes, dex_class_static_values(&file, file.class_defs).at, 0x44,
                          "field name cannot hold its value");
    assert_refused(&bytes, "the checksum is");
    bytes.count--;
    assert_refused(&bytes, "the file has");
}
END_TEST

/* Whatever is accepted must be safe to read in full. The copy has no slack, so ASan sees any overrun. */
static void mutate_and_read(const Buffer *original) {
    enum { ROUNDS = 20000 };
    unsigned seed = 1;
    uint32_t accepted_count = 0;
    AUTO_FREE uint8_t *bytes = memory_allocate(original->count, 1);
    SCOPED_BUFFER(text);
    for (int round = 0; round < ROUNDS; round++) {
        memcpy(bytes, original->items, original->count);
        for (int changes = 1 + round % 3; changes; changes--) {
            uint8_t *byte = &bytes[(size_t)rand_r(&seed) % original->count];
            const uint8_t choices[] = {0, 0xff, 0x80, *byte + 1, *byte - 1, *byte + 4, (uint8_t)rand_r(&seed)};
            *byte = choices[(size_t)rand_r(&seed) % sizeof choices];
        }
        fix_checksum(bytes, original->count);
        DexFile file;
        Error error;
        if (!dex_file_open((Bytes){bytes, original->count}, &file, &error)) continue;
        accepted_count++;
        text.count = 0;
        dex_sample_describe(&file, &text);
    }
    ck_assert(accepted_count > ROUNDS / 50 && accepted_count < ROUNDS / 2);
}

START_TEST(mutated_files_are_refused_or_safe_to_read) {
    SCOPED_BUFFER(ours);
    SCOPED_BUFFER(androids);
    write_full_class(&ours);
    mutate_and_read(&ours);
    assemble_android_class(&androids);
    mutate_and_read(&androids);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, all_that_is_written_reads_back_and_passes_dexdump);
    tcase_add_test(tests, a_file_in_androids_forms_reads_the_same_way);
    tcase_add_test(tests, classes_and_protos_are_found_and_compared);
    tcase_add_test(tests, abandoned_and_refused_classes_leave_no_trace);
    tcase_add_test(tests, supertypes_come_first_and_cycles_end);
    tcase_add_test(tests, names_that_only_the_jvm_allows_survive);
    tcase_add_test(tests, a_full_file_refuses_a_class_that_a_jumbo_file_takes);
    tcase_add_test(tests, damage_is_refused_by_name);
    tcase_add_test(tests, mutated_files_are_refused_or_safe_to_read);
}
