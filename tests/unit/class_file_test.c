/* Reading class files and the JDK's image, whole and damaged. */
#include "base/file.h"
#include "base/memory.h"
#include "base/texts.h"
#include "classfile/bytecode.h"
#include "classfile/jimage.h"
#include "dex/dex_file.h"
#include "tests/unit/support/class_builder.h"
#include "tests/unit/support/unit.h"

static Bytes modules;
static Jimage image;
static Error error;

static void open_image(void) {
    ck_assert_msg(file_map(JDK_PATH "/lib/modules", &modules, &error) && jimage_open(modules, &image, &error), "%s",
                  error.message);
}

static Bytes find_resource(const char *path) {
    JimageResource resource;
    ck_assert_msg(jimage_find(&image, path, &resource), "no %s", path);
    return resource.contents;
}

static bool translates(Bytes class_file, bool enable_preview) {
    SCOPED_BUFFER(dex);
    return translate_class(class_file, &(TranslateOptions){.expected_name = "T", .enable_preview = enable_preview},
                           &dex, &error);
}

static void assert_refused(Bytes class_file, ErrorKind kind, const char *message) {
    ck_assert_msg(!translates(class_file, false), "accepted, despite: %s", message);
    ck_assert_str_eq(error.message, message);
    ck_assert_int_eq(error.kind, kind);
}

START_TEST(the_image_finds_resources_by_path) {
    open_image();
    Bytes name;
    ck_assert(translate_peek_name(find_resource("/java.base/java/lang/Long.class"), &name, &error));
    ck_assert_uint_eq(name.size, strlen("java/lang/Long"));
    ck_assert_mem_eq(name.bytes, "java/lang/Long", name.size);
    JimageResource resource;
    ck_assert(jimage_find(&image, "/java.sql/module-info.class", &resource));
    ck_assert(!jimage_find(&image, "/java.sql/java/lang/Long.class", &resource));
}
END_TEST

START_TEST(faults_have_hotspots_words) {
    const struct {
        ClassPlan plan;
        ErrorKind kind;
        const char *message;
    } cases[] = {
        {{.major_version = 62},
         ERROR_VERSION,
         "T has been compiled by a more recent version of the Java Runtime (class file version 62.0), this version of "
         "the Java Runtime only recognizes class file versions up to 61.0"},
        {{.major_version = 44},
         ERROR_VERSION,
         "T (class file version 44.0) was compiled with an invalid major version"},
        {{.major_version = 61, .minor_version = 65535},
         ERROR_VERSION,
         "Preview features are not enabled for T (class file version 61.65535). Try running with '--enable-preview'"},
        {{.name = "a.b"}, ERROR_FORMAT, "Illegal method name \"a.b\" in class T"},
        {{.name = "\xc1\x81"}, ERROR_FORMAT, "Illegal UTF8 string in constant pool in class file T"},
        {{.descriptor = "(V)V"}, ERROR_FORMAT, "Method \"m\" in class T has illegal signature \"(V)V\""},
        {{.descriptor = "(JJJJJ)V"}, ERROR_FORMAT, "Arguments can't fit into locals in class file T"},
        {{.method_flags = ACC_PUBLIC | ACC_PRIVATE}, ERROR_FORMAT, "Method m in class T has illegal modifiers: 0x3"},
        {{.method_flags = ACC_NATIVE}, ERROR_FORMAT, "Code attribute in native or abstract methods in class file T"},
        {{.handlers = BYTES(0, 0, 0, 2, 0, 0, 0, 0)}, ERROR_FORMAT, "Illegal exception table range in class file T"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SCOPED_BUFFER(file);
        ClassPlan plan = cases[i].plan;
        plan.code = BYTES(JVM_RETURN);
        class_build(&plan, &file);
        assert_refused(buffer_bytes(&file), cases[i].kind, cases[i].message);
    }
    open_image();
    assert_refused(find_resource("/java.sql/module-info.class"), ERROR_NO_CLASS,
                   "T is not a class because access_flag ACC_MODULE is set");
    assert_refused(BYTES(0, 0, 0, 1, 0, 0, 0, 0), ERROR_FORMAT, "Incompatible magic value 1 in class file T");
}
END_TEST

START_TEST(some_versions_allow_more) {
    SCOPED_BUFFER(preview);
    class_build(&(ClassPlan){.major_version = 61, .minor_version = 65535, .code = BYTES(JVM_RETURN)}, &preview);
    ck_assert(translates(buffer_bytes(&preview), true));
    SCOPED_BUFFER(overlong);
    class_build(&(ClassPlan){.major_version = 45, .name = "\xc1\x81", .code = BYTES(JVM_RETURN)}, &overlong);
    ck_assert(translates(buffer_bytes(&overlong), false));
}
END_TEST

START_TEST(a_file_of_the_wrong_length_is_refused) {
    open_image();
    Bytes whole = find_resource("/java.base/java/util/Optional.class");
    for (size_t size = 0; size < whole.size; size++) {
        assert_refused((Bytes){whole.bytes, size}, ERROR_FORMAT, "Truncated class file");
    }
    assert_refused((Bytes){whole.bytes, whole.size + 1}, ERROR_FORMAT,
                   "Extra bytes at the end of class file java/util/Optional");
}
END_TEST

START_TEST(a_set_rolls_over_and_refuses_duplicates) {
    open_image();
    Multidex *multidex = multidex_new();
    uint32_t added = 0;
    for (uint32_t i = 0; i < image.resource_count; i++) {
        JimageResource resource;
        ck_assert(jimage_resource(&image, i, &resource));
        if (!text_after(resource.folder, "sun/util/resources/cldr") || !text_equals(resource.extension, "class"))
            continue;
        ck_assert(multidex_add_class(multidex, resource.contents, &(TranslateOptions){0}, &error));
        if (added++ % 100 == 0)
            ck_assert(!multidex_add_class(multidex, resource.contents, &(TranslateOptions){0}, &error));
    }
    CLEANUP(dex_buffers_free) DexBuffers files = {0};
    multidex_finish(multidex, &files);
    multidex_free(multidex);
    ck_assert_uint_gt(files.count, 1);
    VECTOR_FOR_EACH (file, &files) {
        DexFile dex;
        ck_assert_msg(dex_file_open(buffer_bytes(file), &dex, &error), "%s", error.message);
        added -= dex.class_def_count;
    }
    ck_assert_uint_eq(added, 0);
}
END_TEST

/* Damage may be harmless. What is accepted must be sound DEX, and nothing may crash. */
START_TEST(damaged_classes_are_refused_or_give_sound_dex) {
    enum { ROUNDS = 20000, LARGEST_BYTES = 6000 };
    open_image();
    unsigned seed = 1;
    int accepted = 0;
    for (int round = 0; round < ROUNDS;) {
        JimageResource resource;
        ck_assert(jimage_resource(&image, rand_r(&seed) % image.resource_count, &resource));
        size_t size = resource.contents.size;
        if (!text_equals(resource.extension, "class") || size > LARGEST_BYTES) continue;
        AUTO_FREE uint8_t *bytes = memcpy(memory_allocate(1, size), resource.contents.bytes, size);
        if (round++ % 4 == 0) bytes[7] = JAVA_1_1 + rand_r(&seed) % 17;
        for (int count = 1 + rand_r(&seed) % 2; count > 0; count--) {
            /* Mostly after the constant pool, where the code is. */
            size_t at = size - 1 - rand_r(&seed) % (round % 3 ? size / 2 : size);
            bytes[at] = round % 2 ? rand_r(&seed) : bytes[at] ^ 1 << rand_r(&seed) % 8;
        }
        SCOPED_BUFFER(output);
        Bytes name;
        DexFile dex;
        bool has_name = translate_peek_name((Bytes){bytes, size}, &name, &error);
        if (!translate_class((Bytes){bytes, size}, &(TranslateOptions){0}, &output, &error)) continue;
        ck_assert(has_name);
        ck_assert_msg(dex_file_open(buffer_bytes(&output), &dex, &error), "round %d: %s", round, error.message);
        accepted++;
    }
    ck_assert_int_gt(accepted, ROUNDS / 10);
    ck_assert_int_lt(accepted, ROUNDS * 9 / 10);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, the_image_finds_resources_by_path);
    tcase_add_test(tests, faults_have_hotspots_words);
    tcase_add_test(tests, some_versions_allow_more);
    tcase_add_test(tests, a_file_of_the_wrong_length_is_refused);
    tcase_add_test(tests, a_set_rolls_over_and_refuses_duplicates);
    tcase_add_test(tests, damaged_classes_are_refused_or_give_sound_dex);
}
