/* The x86-64 assembler. Each expected encoding is one that objdump reads as the instruction beside it. */
#include "arch/x86_64/compiler/assembler.h"
#include "tests/unit/support/unit.h"

static Arena arena;
static Assembler *code;

static void begin(void) {
    arena_free(&arena);
    code = assembler_new(&arena, true);
}

static const char *finish(void) {
    SCOPED_BUFFER(bytes);
    SCOPED_BUFFER(text);
    assembler_finish(code, &bytes);
    VECTOR_FOR_EACH (byte, &bytes) buffer_format(&text, text.count ? " %02x" : "%02x", *byte);
    return arena_format(&arena, "%s", buffer_text(&text));
}

#define ASSERT_ENCODES(expected, statement)   \
    do {                                      \
        begin();                              \
        statement;                            \
        ck_assert_str_eq(finish(), expected); \
    } while (0)

static void skip_bytes(size_t count) {
    while (count--) x86_single(code, X86_TRAP, SIZE_32);
}

START_TEST(every_kind_of_address_is_encoded) {
    ASSERT_ENCODES("8b 01", x86_move(code, SIZE_32, direct(RAX), at(RCX, 0)));
    ASSERT_ENCODES("8b 04 24", x86_move(code, SIZE_32, direct(RAX), at(RSP, 0)));
    ASSERT_ENCODES("41 8b 04 24", x86_move(code, SIZE_32, direct(RAX), at(R12, 0)));
    ASSERT_ENCODES("41 8b 45 00", x86_move(code, SIZE_32, direct(RAX), at(R13, 0)));
    ASSERT_ENCODES("48 8b 45 80", x86_move(code, SIZE_64, direct(RAX), at(RBP, -128)));
    ASSERT_ENCODES("48 8b 85 80 00 00 00", x86_move(code, SIZE_64, direct(RAX), at(RBP, 128)));
    ASSERT_ENCODES("47 89 4c e6 0c", x86_move(code, SIZE_32, at_index(R14, R12, 3, 12), direct(R9)));
    ASSERT_ENCODES("8d 04 8d 01 00 00 00", x86_lea(code, SIZE_32, RAX, at_index(NO_REGISTER, RCX, 2, 1)));
}
END_TEST

START_TEST(byte_registers_get_a_prefix_only_when_they_need_one) {
    ASSERT_ENCODES("88 18", x86_move(code, SIZE_8, at(RAX, 0), direct(RBX)));
    ASSERT_ENCODES("40 88 30", x86_move(code, SIZE_8, at(RAX, 0), direct(RSI)));
    ASSERT_ENCODES("40 0f b6 c7", x86_zero_extend(code, SIZE_8, RAX, direct(RDI)));
    ASSERT_ENCODES("0f b6 f8", x86_zero_extend(code, SIZE_8, RDI, direct(RAX)));
    ASSERT_ENCODES("40 0f 9c c6", x86_set_if(code, CC_LESS, RSI));
    ASSERT_ENCODES("80 38 04", x86_compare(code, SIZE_8, at(RAX, 0), immediate(4)));
}
END_TEST

START_TEST(immediates_take_their_shortest_form) {
    ASSERT_ENCODES("b8 ff ff ff ff", x86_move(code, SIZE_32, direct(RAX), immediate(-1)));
    ASSERT_ENCODES("48 c7 c0 ff ff ff ff", x86_move(code, SIZE_64, direct(RAX), immediate(-1)));
    ASSERT_ENCODES("49 b8 00 00 00 00 01 00 00 00", x86_move_immediate(code, R8, INT64_C(1) << 32));
    ASSERT_ENCODES("66 c7 00 34 12", x86_move(code, SIZE_16, at(RAX, 0), immediate(0x1234)));
    ASSERT_ENCODES("83 c1 7f", x86_alu(code, ALU_ADD, SIZE_32, direct(RCX), immediate(127)));
    ASSERT_ENCODES("81 c1 80 00 00 00", x86_alu(code, ALU_ADD, SIZE_32, direct(RCX), immediate(128)));
    ASSERT_ENCODES("ff c9", x86_alu_without_carry(code, ALU_ADD, SIZE_32, direct(RCX), immediate(-1)));
    ASSERT_ENCODES("48 85 d2", x86_compare(code, SIZE_64, direct(RDX), immediate(0)));
    ASSERT_ENCODES("f6 c1 80", x86_test(code, SIZE_64, direct(RCX), immediate(128)));
    ASSERT_ENCODES("6b c1 1f", x86_multiply_immediate(code, SIZE_32, RAX, direct(RCX), 31));
    ASSERT_ENCODES("48 d1 f8", x86_shift(code, SHIFT_RIGHT, SIZE_64, RAX, immediate(1)));
}
END_TEST

START_TEST(vex_is_short_where_it_can_be) {
    enum { ADD_DOUBLE = PREFIX_F2 | MAP_0F | 0x58, SHIFT_LEFT_BY = PREFIX_66 | MAP_0F38 | 0xf7 };
    ASSERT_ENCODES("c5 73 58 c2", x86_vector(code, ADD_DOUBLE, XMM0 + 8, XMM0 + 1, direct(XMM0 + 2)));
    ASSERT_ENCODES("c4 c1 73 58 c2", x86_vector(code, ADD_DOUBLE, XMM0, XMM0 + 1, direct(XMM0 + 10)));
    ASSERT_ENCODES("c5 fc 10 00", x86_vector(code, MAP_0F | 0x10 | VEX_256, XMM0, NO_REGISTER, at(RAX, 0)));
    ASSERT_ENCODES("c4 e2 b1 f7 c3", x86_encode_vex(code, SHIFT_LEFT_BY | WIDE, RAX, R9, direct(RBX)));
    ASSERT_ENCODES("f2 44 0f 58 c2", x86_encode(code, ADD_DOUBLE, XMM0 + 8, direct(XMM0 + 2)));
}
END_TEST

START_TEST(a_jump_grows_only_when_it_does_not_reach) {
    for (size_t distance = 127; distance <= 128; distance++) {
        begin();
        Label target = label_new(code);
        x86_jump_if(code, CC_EQUAL, target);
        skip_bytes(distance);
        label_bind(code, target);
        const char *expected = distance == 127 ? "74 7f cc" : "0f 84 80 00 00 00 cc";
        ck_assert_mem_eq(finish(), expected, strlen(expected));
    }
}
END_TEST

START_TEST(a_jump_that_grows_makes_another_grow) {
    begin();
    Label near = label_new(code), far = label_new(code);
    x86_jump_if(code, CC_EQUAL, near);
    skip_bytes(125);
    x86_jump(code, far);
    label_bind(code, near);
    skip_bytes(200);
    label_bind(code, far);
    const char *expected = "0f 84 82 00 00 00 cc";
    ck_assert_mem_eq(finish(), expected, strlen(expected));
}
END_TEST

START_TEST(a_jump_to_the_next_instruction_is_dropped) {
    begin();
    Label top = label_new(code), next = label_new(code);
    label_bind(code, top);
    skip_bytes(1);
    x86_jump_if(code, CC_LESS, next);
    x86_jump(code, top);
    label_bind_aligned(code, next, 8);
    ck_assert_str_eq(finish(), "cc 7d fd 0f 1f 44 00 00");
}
END_TEST

START_TEST(a_displacement_counts_from_the_end_of_its_instruction) {
    begin();
    Label data = label_new(code), start = label_new(code);
    assembler_enter(code, SECTION_DATA);
    label_bind(code, data);
    assembler_table_entry(code, start, data);
    assembler_enter(code, SECTION_MAIN);
    label_bind(code, start);
    x86_compare(code, SIZE_32, at_label(data), immediate(5));
    assembler_enter(code, SECTION_COLD);
    skip_bytes(1);
    ck_assert_str_eq(finish(), "83 3d 01 00 00 00 05 cc f8 ff ff ff");
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, every_kind_of_address_is_encoded);
    tcase_add_test(tests, byte_registers_get_a_prefix_only_when_they_need_one);
    tcase_add_test(tests, immediates_take_their_shortest_form);
    tcase_add_test(tests, vex_is_short_where_it_can_be);
    tcase_add_test(tests, a_jump_grows_only_when_it_does_not_reach);
    tcase_add_test(tests, a_jump_that_grows_makes_another_grow);
    tcase_add_test(tests, a_jump_to_the_next_instruction_is_dropped);
    tcase_add_test(tests, a_displacement_counts_from_the_end_of_its_instruction);
}
