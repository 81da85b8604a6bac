/* Layers of ahead-of-time code, with hand-assembled code for a method of the JDK, in a VM booted from nothing. */
#include "base/file.h"
#include "libcore/system/by_name.h"
#include "runtime/code/space.h"
#include "runtime/invoke.h"
#include "tests/unit/support/booted_vm.h"
#include "tests/unit/support/unit.h"

#include <sys/mman.h>

enum { FROM_CODE = 42 };

static Thread *self;
static Method *method;
static CodeLayerShape shape;
static int descriptor;

static void boot(void) {
    self = boot_test_vm();
    method = boot_method_named(self, "Ljava/lang/Integer;", "signum", "(I)I");
}

static int32_t call(void) {
    return invoke_method(self, method, -5).as_int;
}

static CodeOutcome install(void) {
    static const uint8_t return_constant[] = {0xb8, FROM_CODE, 0, 0, 0, 0xc3};
    Assumption assumption = {ASSUME_NO_SUBCLASS, .class = boot_class_named(self, "Ljava/util/zip/ZipException;")};
    CodeDraft draft = {.method = method,
                       .osr_pc_units = NO_OSR_PC,
                       .is_ahead_of_time = true,
                       .assumptions = &assumption,
                       .assumption_count = 1};
    buffer_append(&draft.instructions, return_constant, sizeof return_constant);
    return code_install(self, &draft, NULL);
}

static void break_the_assumption(void) {
    ck_assert_ptr_nonnull(boot_class_named(self, "Ljava/util/jar/JarException;"));
}

/* Leaves the layer in a file alone, and its metadata in place. */
static void store_layer(void) {
    Error error;
    ck_assert(code_layer_begin(CODE_LAYER_APP, &error));
    ck_assert_int_eq(install(), CODE_INSTALLED);
    ck_assert_int_eq(call(), FROM_CODE);
    Bytes bytes = code_layer_finish(CODE_LAYER_APP, &shape);
    descriptor = memfd_create("layer", 0);
    ck_assert(file_write_all(descriptor, bytes.bytes, bytes.size));
    code_discard();
}

static void map_layer(void) {
    Error error;
    ck_assert_msg(code_layer_map(CODE_LAYER_APP, shape, descriptor, 0, &error), "%s", error.message);
    code_layer_adopt(CODE_LAYER_APP, shape);
}

START_TEST(mapped_code_runs_until_its_assumption_breaks) {
    boot();
    store_layer();
    map_layer();
    ck_assert_int_eq(call(), FROM_CODE);
    ck_assert_ptr_eq(code_space_search(method->entry_point), method_current_code(method));
    ck_assert(method_use_ahead_of_time_code(method, false));
    ck_assert_int_eq(call(), -1);
    ck_assert(method_use_ahead_of_time_code(method, true));
    code_space_detach_from_files();
    ck_assert_int_eq(call(), FROM_CODE);
    break_the_assumption();
    ck_assert_int_eq(call(), -1);
    ck_assert(!method_use_ahead_of_time_code(method, true));
}
END_TEST

START_TEST(an_assumption_that_broke_before_the_mapping_counts) {
    boot();
    store_layer();
    break_the_assumption();
    map_layer();
    ck_assert_int_eq(call(), -1);
}
END_TEST

START_TEST(code_whose_assumption_has_broken_is_not_installed) {
    boot();
    Error error;
    ck_assert(code_layer_begin(CODE_LAYER_BOOT, &error));
    break_the_assumption();
    ck_assert_int_eq(install(), CODE_IS_STALE);
    ck_assert_int_eq(call(), -1);
    ck_assert_uint_eq(code_layer_finish(CODE_LAYER_BOOT, &shape).size, 0);
}
END_TEST

void unit_add_tests(TCase *tests) {
    tcase_add_test(tests, mapped_code_runs_until_its_assumption_breaks);
    tcase_add_test(tests, an_assumption_that_broke_before_the_mapping_counts);
    tcase_add_test(tests, code_whose_assumption_has_broken_is_not_installed);
}
