/* Reading a jar's manifest as java.util.jar.Manifest does. */
#include "base/buffer.h"
#include "classfile/manifest.h"
#include "tests/unit/support/unit.h"

static Manifest parse(Arena *arena, const char *text) {
    return manifest_parse((Bytes){(const uint8_t *)text, strlen(text)}, arena);
}

START_TEST(line_ends_continuations_and_case_do_not_matter) {
    static const char *const texts[] = {"Main-Class: a.App\n", "main-class: a.App\r\n\r\n", "MAIN-CLASS: a\r .A\r pp\r",
                                        "Main-Class: Earlier\nMain-Class: a.App\n\nName: x\nMain-Class: Other\n"};
    SCOPED_ARENA(arena);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Manifest manifest = parse(&arena, texts[i]);
        ck_assert_pstr_eq(manifest.main_class, "a.App");
        ck_assert(!manifest.is_irregular);
    }
    ck_assert_ptr_null(parse(&arena, "Main-Class: NoLineEnd").main_class);
}
END_TEST

START_TEST(class_path_entries_become_paths) {
    SCOPED_ARENA(arena);
    Manifest manifest = parse(&arena, "Class-Path:  a%20b.jar\tlib/ file:/c.jar fi\n le:///d.jar ../e:f.jar\n");
    ck_assert_str_eq(texts_join(&manifest.class_path, &arena, '|'), "a b.jar|lib/|/c.jar|/d.jar|../e:f.jar");
    ck_assert(!manifest.is_irregular);
}
END_TEST

START_TEST(what_only_the_class_library_can_judge_is_irregular) {
    static const char *const texts[] = {"No colon\n",
                                        "Name:value\n",
                                        " continued\n",
                                        "A: b\n\nNot-Name: c\n",
                                        "Class-Path: jar:a.jar\n",
                                        "Class-Path: a.jar#b\n",
                                        "Class-Path: a%2\n",
                                        "Class-Path: a%00.jar\n",
                                        "Class-Path: //host/a\n"};
    SCOPED_ARENA(arena);
    for (size_t i = 0; i < COUNT_OF(texts); i++) ck_assert_msg(parse(&arena, texts[i]).is_irregular, "%s", texts[i]);
    ck_assert(parse(&arena, arena_format(&arena, "Long: %600d\n", 1)).is_irregular);
}
END_TEST

START_TEST(an_endless_class_path_is_not_listed) {
    SCOPED_ARENA(arena);
    SCOPED_BUFFER(text);
    buffer_append_text(&text, "Class-Path: \n");
    while (text.count < 2 * MANIFEST_CLASS_PATH_LIMIT_BYTES) buffer_append_text(&text, "  library.jar\n");
    Manifest manifest = parse(&arena, buffer_text(&text));
    ck_assert(manifest.is_irregular);
    ck_assert_uint_eq(manifest.class_path.count, 0);
}
END_TEST

START_TEST(only_packages_are_described_outside_the_main_section) {
    SCOPED_ARENA(arena);
    Manifest manifest = parse(&arena, "A: b\n\nName: p/\nSealed: true\nMulti-Release: true\nAdd-Opens: m/p\n");
    ck_assert(manifest.describes_packages && !manifest.is_multi_release && !manifest.instructs_launcher);
    manifest = parse(&arena, "Multi-Release: True\nAdd-Opens: m/p\n");
    ck_assert(!manifest.describes_packages && manifest.is_multi_release && manifest.instructs_launcher);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, line_ends_continuations_and_case_do_not_matter);
    tcase_add_test(tests, class_path_entries_become_paths);
    tcase_add_test(tests, what_only_the_class_library_can_judge_is_irregular);
    tcase_add_test(tests, an_endless_class_path_is_not_listed);
    tcase_add_test(tests, only_packages_are_described_outside_the_main_section);
}
