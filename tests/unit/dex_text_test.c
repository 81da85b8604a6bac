/* The parts of vm/dex that need no file: instructions, modified UTF-8, descriptors and LEB128. */
#include "dex/descriptor.h"
#include "dex/instruction.h"
#include "dex/leb128.h"
#include "dex/mutf8.h"
#include "tests/unit/support/unit.h"

START_TEST(every_opcode_encodes_what_it_decoded) {
    unsigned seed = 1;
    for (Opcode opcode = 0; opcode <= OP_CONST_METHOD_TYPE; opcode++) {
        const OpcodeInfo *info = &opcode_info[opcode];
        for (int round = 0; info->text && round < 100; round++) {
            uint16_t units[INSTRUCTION_MAX_UNITS];
            for (size_t i = 0; i < COUNT_OF(units); i++) units[i] = (uint16_t)rand_r(&seed);
            units[0] = (uint16_t)((units[0] & 0xff00) | opcode);
            if (info->format == FORMAT_F35C || info->format == FORMAT_F45CC) units[0] = (units[0] & 0x0fff) | 0x5000;
            if (info->format == FORMAT_F10X || info->format == FORMAT_F20T || info->format == FORMAT_F30T ||
                info->format == FORMAT_F32X) {
                units[0] &= 0xff;
            }
            Instruction instruction;
            uint16_t again[INSTRUCTION_MAX_UNITS];
            instruction_decode(units, &instruction);
            ck_assert_msg(instruction_fits(&instruction), "%s", info->text);
            ck_assert_uint_eq(instruction_encode(&instruction, again), info->size_units);
            ck_assert_mem_eq(again, units, info->size_units * sizeof *units);
        }
    }
}
END_TEST

START_TEST(operands_too_large_do_not_fit) {
    static const Instruction too_large[] = {
        {.opcode = OP_MOVE, .b = 16},
        {.opcode = OP_ADD_INT, .c = 256},
        {.opcode = OP_CONST_4, .literal = 8},
        {.opcode = OP_CONST_HIGH16, .literal = 0x18000},
        {.opcode = OP_ADD_INT_LIT8, .literal = -129},
        {.opcode = OP_GOTO, .offset = 128},
        {.opcode = OP_IF_EQ, .offset = -32769},
        {.opcode = OP_INVOKE_STATIC, .argument_count = 6},
        {.opcode = OP_INVOKE_STATIC, .argument_count = 1, .arguments = {16}},
        {.opcode = OP_INVOKE_STATIC_RANGE, .argument_count = 256},
    };
    for (size_t i = 0; i < COUNT_OF(too_large); i++) ck_assert_msg(!instruction_fits(&too_large[i]), "case %zu", i);
}
END_TEST

START_TEST(cut_instructions_and_payloads_have_no_size) {
    static const uint16_t wide[] = {OP_CONST_WIDE, 0, 0, 0, 0};
    static const uint16_t huge_array[] = {PAYLOAD_ARRAY_DATA, 8, 0, 0x4000};
    static const uint16_t unused[] = {0x3e};
    ck_assert_uint_eq(instruction_checked_size(wide, 5), 5);
    ck_assert_uint_eq(instruction_checked_size(wide, 4), 0);
    ck_assert_uint_eq(instruction_checked_size(huge_array, UINT32_MAX), 0);
    ck_assert_uint_eq(instruction_checked_size(unused, 1), 0);
}
END_TEST

START_TEST(every_unit_survives_modified_utf8_and_sorts_in_order) {
    char previous[4] = "";
    for (uint32_t value = 0; value <= UINT16_MAX; value++) {
        uint16_t unit = (uint16_t)value;
        uint16_t again = 0;
        char text[4];
        size_t size = mutf8_from_utf16(&unit, 1, text);
        bool holds = size == strlen(text) && size == mutf8_size_of_utf16(&unit, 1) && mutf8_is_valid(text, size) &&
                     mutf8_utf16_length(text, size) == 1 && mutf8_to_utf16(text, size, &again) == 1 && again == unit &&
                     mutf8_compare(previous, text) < 0;
        if (!holds) ck_abort_msg("unit %u", value);
        memcpy(previous, text, sizeof text);
    }
}
END_TEST

START_TEST(malformed_text_is_invalid_but_decodes) {
    static const char *const malformed[] = {"\x80",     "\xc1\x81",         "\xe0\x80\x80",
                                            "\xe2\x82", "\xf0\x9f\x98\x80", "\xc3("};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        uint16_t units[4];
        size_t size = strlen(malformed[i]);
        ck_assert(!mutf8_is_valid(malformed[i], size));
        ck_assert_uint_eq(mutf8_to_utf16(malformed[i], size, units), mutf8_utf16_length(malformed[i], size));
    }
    ck_assert(!mutf8_is_valid("", 1));
}
END_TEST

START_TEST(descriptors_follow_the_rules_of_the_jvm) {
    static const char *const bad_types[] = {"", "V", "[V", "L;", "La//b;", "La.b;", "La/;", "La", "II", "["};
    for (size_t i = 0; i < COUNT_OF(bad_types); i++)
        ck_assert_msg(!descriptor_is_field_type(bad_types[i]), "%s", bad_types[i]);
    ck_assert(descriptor_is_field_type("[[Lodd name (x)/<y>;"));
    ck_assert(descriptor_is_method("(La)b;[J)V"));
    ck_assert(!descriptor_is_method("(V)V") && !descriptor_is_method("(I") && !descriptor_is_method("()"));
    ck_assert(descriptor_is_field_name("<x>") && !descriptor_is_method_name("<x>") &&
              descriptor_is_method_name("<init>"));
    ck_assert_uint_eq(descriptor_shorty_words("JDLI"), 4);
}
END_TEST

START_TEST(descriptors_convert_to_and_from_names) {
    SCOPED_ARENA(arena);
    ck_assert_str_eq(descriptor_from_class_name(&arena, "a.B"), "La/B;");
    ck_assert_str_eq(descriptor_from_class_name(&arena, "[La.B;"), "[La/B;");
    ck_assert_str_eq(descriptor_to_class_name(&arena, "[La/B;"), "[La.B;");
    ck_assert_str_eq(descriptor_to_class_name(&arena, "Z"), "boolean");
    ck_assert_str_eq(descriptor_to_internal_name(&arena, "La/B;"), "a/B");
    ck_assert_str_eq(descriptor_to_type_name(&arena, "[[La/B;I)V"), "a.B[][]");
}
END_TEST

START_TEST(leb128_keeps_its_extremes_and_refuses_a_sixth_byte) {
    static const int32_t values[] = {0, -1, 63, 64, -64, -65, 127, 128, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        SCOPED_BUFFER(buffer);
        buffer_append_signed_leb128(&buffer, values[i]);
        buffer_append_leb128(&buffer, (uint32_t)values[i]);
        Reader reader = reader_over(buffer_bytes(&buffer));
        ck_assert_int_eq(reader_signed_leb128(&reader), values[i]);
        ck_assert_uint_eq(reader_leb128(&reader), (uint32_t)values[i]);
    }
    Reader reader = reader_over((Bytes){(const uint8_t *)"\x81\x80\x80\x80\x80", 6});
    ck_assert_uint_eq(reader_leb128(&reader), 0);
    ck_assert(reader.failed);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, every_opcode_encodes_what_it_decoded);
    tcase_add_test(tests, operands_too_large_do_not_fit);
    tcase_add_test(tests, cut_instructions_and_payloads_have_no_size);
    tcase_add_test(tests, every_unit_survives_modified_utf8_and_sorts_in_order);
    tcase_add_test(tests, malformed_text_is_invalid_but_decodes);
    tcase_add_test(tests, descriptors_follow_the_rules_of_the_jvm);
    tcase_add_test(tests, descriptors_convert_to_and_from_names);
    tcase_add_test(tests, leb128_keeps_its_extremes_and_refuses_a_sixth_byte);
}
