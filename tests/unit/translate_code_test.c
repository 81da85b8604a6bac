/* The code that the translator makes, and the bytecode that it refuses. tests/vm/RandomBytecode.java runs its output.
 */
#include "classfile/bytecode.h"
#include "dex/attributes.h"
#include "dex/disassemble.h"
#include "dex/instruction.h"
#include "tests/unit/support/class_builder.h"
#include "tests/unit/support/unit.h"

static Buffer dex_bytes, listing;
static DexFile dex;
static const DexCode *code;

/* Returns the method's instructions, with " | " between them. */
static const char *translate(ClassPlan plan) {
    SCOPED_BUFFER(class_file);
    class_build(&plan, &class_file);
    Error error;
    buffer_free(&dex_bytes);
    bool is_done = translate_class(buffer_bytes(&class_file), &(TranslateOptions){0}, &dex_bytes, &error) &&
                   dex_file_open(buffer_bytes(&dex_bytes), &dex, &error);
    ck_assert_msg(is_done, "%s", error.message);
    DexMembers members = dex_class_members(&dex, dex.class_defs);
    DexMember method = {0};
    ck_assert(dex_members_next_method(&members, &method));
    code = method.code;
    CHECK(code);
    listing.count = 0;
    for (uint32_t pc = 0; pc < code->insns_size && !instruction_is_payload(code->insns + pc);) {
        if (pc) buffer_append_text(&listing, " | ");
        pc += disassemble_instruction(&dex, code, pc, &listing);
    }
    return buffer_text(&listing);
}

#define ASSERT_CODE(expected, ...)                                \
    do {                                                          \
        const char *actual = translate((ClassPlan){__VA_ARGS__}); \
        ck_assert_str_eq(actual, expected);                       \
    } while (0)

static void assert_has(const char *text, const char *part) {
    ck_assert_msg(strstr(text, part), "no '%s' in '%.400s'", part, text);
}

START_TEST(loads_and_stores_cost_no_moves) {
    ASSERT_CODE("add-int/lit8 v0, v1, -1 | return v0", .descriptor = "(I)I",
                .code = BYTES(JVM_ILOAD_0, JVM_ICONST_1, JVM_ISUB, JVM_DUP, JVM_ISTORE_1, JVM_IRETURN));
}
END_TEST

START_TEST(a_value_is_saved_before_its_local_changes) {
    ASSERT_CODE("move v0, v1 | add-int/lit8 v1, v1, 5 | return v0", .descriptor = "(I)I",
                .code = BYTES(JVM_ILOAD_0, JVM_IINC, 0, 5, JVM_IRETURN));
}
END_TEST

START_TEST(a_handler_sees_a_local_as_it_was) {
    const char *text = translate((ClassPlan){.descriptor = "(LT;LT;)LT;",
                                             .code = BYTES(JVM_ALOAD_0, JVM_CHECKCAST, 0, POOL_THIS_CLASS, JVM_ASTORE_1,
                                                           JVM_ALOAD_1, JVM_ARETURN, JVM_ALOAD_1, JVM_ARETURN),
                                             .handlers = BYTES(0, 0, 0, 5, 0, 7, 0, 0)});
    assert_has(text,
               "move-object v0, v1 | check-cast v0, LT; | return-object v0 | move-exception v0 | return-object v2");
    ck_assert_uint_eq(code->tries_size, 1);
}
END_TEST

START_TEST(a_loop_ends_in_its_test) {
    const char *text = translate(
        (ClassPlan){.descriptor = "(I)V",
                    .code = BYTES(JVM_ILOAD_0, JVM_IFLE, 0, 9, JVM_IINC, 0, 0xff, JVM_GOTO, 0xff, 0xf9, JVM_RETURN)});
    assert_has(text, "add-int/lit8 v0, v0, -1 | if-gtz v0");
    ck_assert_ptr_null(strstr(text, "goto"));
}
END_TEST

START_TEST(a_goto_to_itself_takes_the_long_form) {
    assert_has(translate((ClassPlan){.code = BYTES(JVM_GOTO, 0, 0)}), "goto/32");
}
END_TEST

START_TEST(returns_are_narrowed_unless_known_to_fit) {
    ASSERT_CODE("and-int/lit8 v0, v1, 1 | return v0", .descriptor = "(Z)Z", .code = BYTES(JVM_ILOAD_0, JVM_IRETURN));
    ASSERT_CODE("int-to-byte v0, v1 | return v0", .descriptor = "(I)S",
                .code = BYTES(JVM_ILOAD_0, JVM_I2B, JVM_IRETURN));
    ASSERT_CODE("const/4 v0, -1 | int-to-char v0, v0 | return v0", .descriptor = "()C",
                .code = BYTES(JVM_ICONST_M1, JVM_IRETURN));
}
END_TEST

START_TEST(baload_follows_the_type_of_its_array) {
    Bytes nested = BYTES(JVM_ALOAD_0, JVM_ICONST_0, JVM_AALOAD, JVM_ICONST_0, JVM_BALOAD, JVM_IRETURN);
    assert_has(translate((ClassPlan){.descriptor = "([[Z)I", .code = nested}), "aget-boolean");
    assert_has(translate((ClassPlan){.descriptor = "([[B)I", .code = nested}), "aget-byte");
    assert_has(translate((ClassPlan){.descriptor = "([[I)I", .code = nested}), "Bad type on operand stack");
}
END_TEST

START_TEST(an_array_of_constants_is_filled_at_once) {
#define ELEMENT(index) JVM_DUP, JVM_ICONST_0 + (index), JVM_ICONST_3, JVM_BASTORE
    assert_has(translate((ClassPlan){
                   .code = BYTES(JVM_ICONST_4, JVM_NEWARRAY, 4, ELEMENT(0), ELEMENT(1), ELEMENT(2), JVM_RETURN)}),
               "fill-array-data");
    ArrayData data = payload_array_data(code->insns + code->insns_size - 6);
    ck_assert_uint_eq(data.count, 3);
    ck_assert_mem_eq(data.elements, "\1\1\1", 3);
}
END_TEST

START_TEST(the_lock_is_kept_where_the_body_cannot_change_it) {
    ASSERT_CODE("move-object v0, v2 | monitor-enter v0 | const/4 v2, 0 | throw v2 | "
                "move-exception v1 | monitor-exit v0 | throw v1",
                .method_flags = ACC_SYNCHRONIZED,
                .code = BYTES(JVM_ACONST_NULL, JVM_ASTORE_0, JVM_ALOAD_0, JVM_ATHROW));
    ASSERT_CODE("monitor-enter v0 | monitor-exit v0 | return-void", .method_flags = ACC_SYNCHRONIZED,
                .code = BYTES(JVM_RETURN));
}
END_TEST

START_TEST(arguments_that_are_passed_on_are_not_copied) {
    const char *text =
        translate((ClassPlan){.descriptor = "(IIIIII)V",
                              .code = BYTES(JVM_ILOAD_0, JVM_ILOAD_1, JVM_ILOAD_2, JVM_ILOAD_3, JVM_ILOAD, 4, JVM_ILOAD,
                                            5, JVM_INVOKESTATIC, 0, POOL_SIX_INTS_METHOD, JVM_RETURN)});
    assert_has(text, "invoke-static/range");
    ck_assert_ptr_null(strstr(text, "move"));
    ck_assert_uint_eq(code->outs_size, 6);
}
END_TEST

START_TEST(each_jsr_gets_a_copy_of_its_subroutine) {
    const char *text = translate((ClassPlan){.descriptor = "(I)I",
                                             .code = BYTES(JVM_JSR, 0, 8, JVM_JSR, 0, 5, JVM_ILOAD_0, JVM_IRETURN,
                                                           JVM_ASTORE_1, JVM_IINC, 0, 7, JVM_RET, 1)});
    assert_has(text, "add-int/lit8 v2, v2, 7 | goto :0002");
    assert_has(text, "add-int/lit8 v2, v2, 7 | return v2");
}
END_TEST

START_TEST(a_dynamic_constant_is_one_call_site_even_in_a_cycle) {
    assert_has(translate((ClassPlan){
                   .major_version = JAVA_11,
                   .descriptor = "()I",
                   .code = BYTES(JVM_LDC, POOL_DYNAMIC_INT, JVM_LDC, POOL_DYNAMIC_INT, JVM_IADD, JVM_IRETURN)}),
               "invoke-custom");
    ck_assert_uint_eq(dex.call_site_count, 1);
    DexCallSite site = dex_call_site(&dex, 0);
    DexValue argument;
    ck_assert(site.is_constant && dex_call_site_next_argument(&site, &argument));
    ck_assert_int_eq(argument.kind, DEX_VALUE_DYNAMIC_CONSTANT);
}
END_TEST

static void append(Buffer *buffer, Bytes bytes) {
    buffer_append(buffer, bytes.bytes, bytes.size);
}

START_TEST(thousands_of_locals_are_reached_through_scratch) {
    enum { LOCALS = 5000 };
    SCOPED_BUFFER(body);
    for (int i = 1; i < LOCALS; i++) append(&body, BYTES(JVM_ALOAD_0, JVM_WIDE, JVM_ASTORE, i >> 8, i & 0xff));
    for (int i = 1; i < LOCALS; i++)
        append(&body, BYTES(JVM_WIDE, JVM_ALOAD, i >> 8, i & 0xff, JVM_GETFIELD, 0, POOL_INT_FIELD, JVM_POP));
    append(&body, BYTES(JVM_RETURN));
    const char *text =
        translate((ClassPlan){.descriptor = "(LT;)V", .max_locals = LOCALS, .code = buffer_bytes(&body)});
    ck_assert_uint_eq(code->registers_size, LOCALS + 2);
    assert_has(text, "move-object/16 v5000, v5001");
    assert_has(text, "move-object/from16 v0, v5000 | iget v1, v0");
}
END_TEST

START_TEST(subroutines_that_multiply_are_refused) {
    SCOPED_BUFFER(body);
    append(&body, BYTES(JVM_JSR, 0, 4, JVM_RETURN));
    for (int i = 0; i < 40; i++) append(&body, BYTES(JVM_ASTORE, i, JVM_JSR, 0, 8, JVM_JSR, 0, 5, JVM_RET, i));
    append(&body, BYTES(JVM_ASTORE, 40, JVM_RET, 40));
    assert_has(translate((ClassPlan){.max_locals = 41, .code = buffer_bytes(&body)}), "too complex");
}
END_TEST

START_TEST(ill_formed_code_becomes_a_body_that_names_the_fault) {
    const struct {
        const char *cause;
        Bytes code;
    } cases[] = {
        {"Operand stack underflow in method T.m()V at offset 0", BYTES(JVM_POP, JVM_RETURN)},
        {"Operand stack overflow", BYTES(JVM_LCONST_0, JVM_DUP2, JVM_DUP2, JVM_DUP2, JVM_DUP2, JVM_RETURN)},
        {"Bad type on operand stack", BYTES(JVM_FCONST_0, JVM_INEG, JVM_RETURN)},
        {"Bad type on operand stack", BYTES(JVM_LCONST_0, JVM_SWAP, JVM_RETURN)},
        {"Bad type on operand stack", BYTES(JVM_LCONST_0, JVM_POP, JVM_RETURN)},
        {"Bad local variable type", BYTES(JVM_ILOAD_0, JVM_RETURN)},
        {"Bad local variable type",
         BYTES(JVM_LCONST_0, JVM_LSTORE_0, JVM_ICONST_0, JVM_ISTORE_1, JVM_LLOAD_0, JVM_RETURN)},
        {"Bad local variable type", BYTES(JVM_JSR, 0, 3, JVM_ASTORE_0, JVM_ALOAD_0, JVM_RETURN)},
        {"Bad local variable type", BYTES(JVM_ACONST_NULL, JVM_ASTORE_0, JVM_RET, 0)},
        {"Illegal local variable number", BYTES(JVM_LCONST_0, JVM_LSTORE, 7, JVM_RETURN)},
        {"Inconsistent stack height", BYTES(JVM_ICONST_0, JVM_GOTO, 0xff, 0xff)},
        {"Mismatched stack types", BYTES(JVM_ICONST_0, JVM_POP, JVM_FCONST_0, JVM_GOTO, 0xff, 0xfe)},
        {"Illegal target of jump or branch", BYTES(JVM_GOTO, 0, 1, JVM_RETURN)},
        {"Control flow falls through code end", BYTES(JVM_NOP)},
        {"Control flow falls through code end", BYTES(JVM_JSR, 0, 3, JVM_ASTORE_0)},
        {"Method does not expect a return value", BYTES(JVM_ICONST_0, JVM_IRETURN)},
        {"Illegal type at constant pool entry", BYTES(JVM_GETSTATIC, 0, POOL_THIS_CLASS, JVM_RETURN)},
        {"Illegal new instruction", BYTES(JVM_NEW, 0, POOL_BOOLEANS_CLASS, JVM_RETURN)},
        {"Illegal dimension", BYTES(JVM_MULTIANEWARRAY, 0, POOL_BOOLEANS_CLASS, 3, JVM_RETURN)},
        {"Bad instruction", BYTES(0xff)},
        {"Bad instruction", BYTES(JVM_SIPUSH, 0)},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *text = translate((ClassPlan){.code = cases[i].code});
        assert_has(text, cases[i].cause);
        assert_has(text, " | throw v0");
    }
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, loads_and_stores_cost_no_moves);
    tcase_add_test(tests, a_value_is_saved_before_its_local_changes);
    tcase_add_test(tests, a_handler_sees_a_local_as_it_was);
    tcase_add_test(tests, a_loop_ends_in_its_test);
    tcase_add_test(tests, a_goto_to_itself_takes_the_long_form);
    tcase_add_test(tests, returns_are_narrowed_unless_known_to_fit);
    tcase_add_test(tests, baload_follows_the_type_of_its_array);
    tcase_add_test(tests, an_array_of_constants_is_filled_at_once);
    tcase_add_test(tests, the_lock_is_kept_where_the_body_cannot_change_it);
    tcase_add_test(tests, arguments_that_are_passed_on_are_not_copied);
    tcase_add_test(tests, each_jsr_gets_a_copy_of_its_subroutine);
    tcase_add_test(tests, a_dynamic_constant_is_one_call_site_even_in_a_cycle);
    tcase_add_test(tests, thousands_of_locals_are_reached_through_scratch);
    tcase_add_test(tests, subroutines_that_multiply_are_refused);
    tcase_add_test(tests, ill_formed_code_becomes_a_body_that_names_the_fault);
}
