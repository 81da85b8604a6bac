/* The command line that roevm and roe run share with java. */
#include "base/file.h"
#include "base/java_options.h"
#include "tests/unit/support/unit.h"

#include <sys/mman.h>

static Arena arena;
static JavaOptions options;
static Error error;

/* Words and variables are separated by bars. */
static bool parse(const char *words, const char *variables) {
    Texts environment = {0};
    JavaCommandLine line = {.environment = &environment};
    texts_split(&line.arguments, &arena, words, '|');
    texts_split(&environment, &arena, variables, '|');
    return java_options_parse(&line, &arena, &options, &error);
}

static const char *joined(const Texts *texts) {
    return texts_join(texts, &arena, '|');
}

START_TEST(everything_after_the_app_is_the_apps) {
    ck_assert(parse("-Xmx64m|-Da=b=c|-Dempty|-cp|x.jar::y|Main|-cp|@file|", ""));
    ck_assert_int_eq(options.app_kind, JAVA_APP_MAIN_CLASS);
    ck_assert_str_eq(joined(&options.app_arguments), "-cp|@file|");
    ck_assert_str_eq(joined(&options.class_path), "x.jar|.|y");
    ck_assert_str_eq(options.class_path_text, "x.jar::y");
    ck_assert_str_eq(java_options_find_property(&options, "a"), "b=c");
    ck_assert_str_eq(java_options_find_property(&options, "empty"), "");
    ck_assert_uint_eq(options.maximum_heap_bytes, 64 * MIB);
}
END_TEST

START_TEST(an_app_is_told_by_its_ending) {
    ck_assert(parse("a:b.jar", "CLASSPATH=other") && options.app_kind == JAVA_APP_JAR);
    ck_assert_str_eq(joined(&options.class_path), "a:b.jar");
    ck_assert(parse("-cp|x|-jar|-ea|app", "") && options.app_kind == JAVA_APP_JAR);
    ck_assert_str_eq(options.class_path_text, "app");
    ck_assert(parse("-cp|x|tools.jar", "") && options.app_kind == JAVA_APP_MAIN_CLASS);
    ck_assert(parse("out/A.class", "") && options.app_kind == JAVA_APP_CLASS_FILE);
    ck_assert_str_eq(options.class_path_text, "out");
}
END_TEST

START_TEST(module_options_become_numbered_properties) {
    ck_assert(parse("--add-opens|a/b=C|--add-opens=d/e=F|-p|m:n|-m|app/p.Main|x", ""));
    ck_assert_str_eq(java_options_find_property(&options, "jdk.module.addopens.1"), "d/e=F");
    ck_assert_str_eq(joined(&options.vm_arguments),
                     "--add-opens=a/b=C|--add-opens=d/e=F|--module-path=m:n|-Djdk.module.main=app");
    ck_assert_str_eq(joined(&options.module_path), "m|n");
    ck_assert_uint_eq(options.class_path.count, 0);
}
END_TEST

START_TEST(variables_come_before_the_command_line) {
    ck_assert(parse("-Da=2|Main", "JAVA_TOOL_OPTIONS=-Da=1 '-Db=x y' -ea:p...|CLASSPATH=lib"));
    ck_assert_str_eq(joined(&options.vm_arguments), "-Da=1|-Db=x y|-ea:p...|-Da=2");
    ck_assert_str_eq(java_options_find_property(&options, "a"), "2");
    ck_assert_str_eq(options.assertion_rules.items[0].name, "p");
    ck_assert_str_eq(options.class_path_text, "lib");
}
END_TEST

START_TEST(an_argument_file_may_name_the_app) {
    const char *text = "\xef\xbb\xbf# note\r\n-cp \"a b\\\r\n   c\"\r\n\r\nMain '' \"x\\ty\" @z";
    AUTO_CLOSE int file = memfd_create("arguments", 0);
    ck_assert(file_write_all(file, text, strlen(text)));
    ck_assert(parse(arena_format(&arena, "@/proc/self/fd/%d|last", file), ""));
    ck_assert_str_eq(options.class_path_text, "a bc");
    ck_assert_str_eq(joined(&options.app_arguments), "|x\ty|@z|last");
}
END_TEST

START_TEST(bad_options_are_named) {
    static const char *const cases[][2] = {
        {"--nope|Main", "unknown option --nope"},
        {"-XX:+Nope|Main", "unknown option -XX:+Nope"},
        {"-cp", "-cp needs a value"},
        {"-Xmx1q|Main", "-Xmx1q: expected a number, with k, m or g for a size"},
        {"-Xmx99999999999t|Main", "-Xmx99999999999t: expected a number, with k, m or g for a size"},
        {"-server|-XX:+UseSerialGC", "no app or main class was given"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert(!parse(cases[i][0], ""));
        ck_assert_str_eq(error.message, cases[i][1]);
    }
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, everything_after_the_app_is_the_apps);
    tcase_add_test(tests, an_app_is_told_by_its_ending);
    tcase_add_test(tests, module_options_become_numbered_properties);
    tcase_add_test(tests, variables_come_before_the_command_line);
    tcase_add_test(tests, an_argument_file_may_name_the_app);
    tcase_add_test(tests, bad_options_are_named);
}
